# examples/whole_product, run and built as a user would.
load ../support

is_right_on() {
  needs_backend "$1"
  has_device "$1" || skip "the $1 backend has no device here"
  C_ACC_BACKEND=$1 succeeds "${2:-$BUILD_DIR/bin/whole_product}"
  prints_line "^whole product on .* \($1\)$"
  prints 'A has 4600 rows and 46960 blocks'
  prints 'the result is right'
}

@test "it is right on the host" { is_right_on host; }
@test "it is right on CUDA" { is_right_on cuda; }
@test "it is right on HIP" { is_right_on hip; }

@test "it is right on OpenCL" {
  if C_ACC_BACKEND=opencl "$BUILD_DIR/bin/c_acc" info 2>&1 | grep -A1 '(selected)' | grep -q '^ *CPU,'; then
    skip "OpenCL's device is a CPU, for which the kernels take long to compile"
  fi
  is_right_on opencl
}

@test "it notices a wrong product" {
  C_ACC_BACKEND=host SPOIL=values refuses 'the result is WRONG' "$BUILD_DIR/tests/spoiled_whole_product"
}

@test "a copy of its folder builds against an installed c_acc" {
  succeeds cmake --install "$BUILD_DIR" --prefix "$PWD/prefix"
  cp -r "$SOURCE_DIR/examples/whole_product" copy
  succeeds cmake -S copy -B build -DCMAKE_PREFIX_PATH="$PWD/prefix"
  succeeds cmake --build build
  is_right_on host build/whole_product
}
