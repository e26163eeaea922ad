# c_acc info and the help, above all on machines where no GPU can be used.
load ../support

c_acc=$BUILD_DIR/bin/c_acc

# passed_over BACKEND REASON. Like `succeeds`, it replaces $output.
passed_over() {
  succeeds "$c_acc" info
  prints_line '^host: in use$'
  prints_line "^$1: passed over: .*($2)"
  C_ACC_BACKEND=$1 refuses "backend $1 cannot be used" "$c_acc" info
  prints_line "$2"
}

@test "info shows the backend in use first, with its devices" {
  C_ACC_BACKEND="test" C_ACC_DEVICE=2 succeeds "$c_acc" info
  [[ $output == "test: in use"* ]]
  prints_line '^  device 2 \(selected\): test device$'
  prints_line '^  device 3: test device$'
  prints_line '^host: usable, with C_ACC_BACKEND=host$'
}

@test "with all devices hidden, auto takes the host" {
  hide_gpus
  for backend in cuda hip opencl; do
    if has_device $backend; then fail "$backend still has a device"; fi
    succeeds "$c_acc" info
    prints_line '^host: in use$'
    if has_backend $backend; then passed_over $backend .; else prints "$backend: not installed"; fi
  done
}

@test "the HIP plugin loads, and sees no device" {
  needs_backend hip
  hide_gpus
  passed_over hip 'hipErrorNoDevice|hipErrorInvalidDevice'
}

@test "the OpenCL plugin loads, and sees no platform" {
  needs_backend opencl
  hide_gpus
  passed_over opencl 'finds no platform'
}

@test "CUDA's stub driver is passed over" {
  needs_backend cuda
  [[ -e $CUDA_STUB ]] || skip "there is no CUDA toolkit with a stub driver"
  hide_gpus
  ln -s "$CUDA_STUB" libcuda.so.1
  LD_LIBRARY_PATH=$PWD passed_over cuda 'stub'
  if LD_LIBRARY_PATH=$PWD has_device cuda; then fail "the stub has a device"; fi
}

@test "the installation starts where no vendor's library loads" {
  [[ $BACKENDS != host ]] || skip "no vendor's plugin was built"
  for backend in ${BACKENDS#host}; do
    linked_by "$BUILD_DIR/lib/libc_acc_backend_$backend.so" | grep -E '^lib(cu|nv|amd|hip|OpenCL)'
  done | xargs touch
  for backend in ${BACKENDS#host}; do
    LD_LIBRARY_PATH=$PWD passed_over "$backend" 'its plugin does not load'
  done
}

@test "a plugin in the working directory is not loaded" {
  cp "$BUILD_DIR/tests/libc_acc_backend_test.so" .
  C_ACC_PLUGIN_PATH=: C_ACC_BACKEND="test" refuses 'C_ACC_BACKEND is "test"' "$c_acc" info
}

@test "help needs no backend" {
  export C_ACC_BACKEND=absent
  succeeds "$c_acc" --version
  prints_only '^c_acc [0-9]+\.[0-9]+\.[0-9]+$'
  succeeds "$c_acc" --help
  prints_line '^  info '
  prints_line '^  bench '
  while read -r command; do
    succeeds "$c_acc" "$command" --help
    prints "usage: c_acc $command"
  done < <(awk '/^  [a-z]/ { print $1 }' <<<"$output")
}

@test "a wrong command line is named" {
  refuses 'usage: c_acc COMMAND' "$c_acc"
  refuses 'there is no command "infos"' "$c_acc" infos
  refuses 'info takes no argument' "$c_acc" info cuda
  C_ACC_BACKEND=host C_ACC_DEVICE=9 refuses 'C_ACC_DEVICE is 9' "$c_acc" info
}

@test "output that cannot be written is an error" {
  refuses 'cannot write to standard output' bash -c "'$c_acc' --help >/dev/full"
}
