# The static build, with its plugins linked in.
load ../support
load clients

@test "static libraries serve clients that need no file of the prefix" {
  # A static program cannot start without the drivers that it links, and OpenCL's loader is none.
  local toolkit=none
  if has_backend opencl; then toolkit=opencl; fi
  build_c_acc build -DBUILD_SHARED_LIBS=OFF -DUSE_ACCEL=$toolkit -DC_ACC_BUILD_PROGRAMS=OFF
  install_and_move build
  rm -r build
  serves_find_package "$PWD/moved"
  serves_pkg_config "$PWD/moved"

  # Neither our internal names nor libxsmm's dgemm_ can clash with a client's.
  succeeds nm --extern-only --defined-only moved/lib*/libc_{bsm,smm,acc,acc_backend_*}.a
  prints_only '^$|:$| c_(acc|smm|bsm)_[a-z_]+$'

  rm -r moved
  multiplies ./client
  C_ACC_BACKEND=cuda refuses 'there is no libc_acc_backend_cuda.so built in' ./client
  C_ACC_PLUGIN_PATH=$BUILD_DIR/tests multiplies ./client test
  if has_device opencl; then
    multiplies ./client opencl
  fi
}
