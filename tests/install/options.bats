# The choice of plugins, and builds without what is optional. Each test configures one folder again
# and again, so that little is compiled twice.
load ../support
load clients

builds_with() {
  build_c_acc build -DC_ACC_BUILD_FORTRAN=OFF -DC_ACC_BUILD_PROGRAMS=OFF "$@"
}

has_only_plugins() {
  printf 'build/lib/libc_acc_backend_%s.so\n' "$@" | sort | diff - <(ls build/lib/*_backend_*)
}

# The suite of this build, on the other one's libraries.
passes() {
  export LD_LIBRARY_PATH=$PWD/build/lib
  succeeds ldd "$BUILD_DIR/tests/conformance"
  prints_line "libc_smm\.so\.[0-9]+ => $PWD/build/lib/"
  succeeds "$BUILD_DIR/tests/conformance" host "$@"
  unset LD_LIBRARY_PATH
}

whole_products_pass() {
  LD_LIBRARY_PATH=$PWD/build/lib succeeds ldd "$BUILD_DIR/tests/bsm/bsm_suite"
  prints_line "libc_bsm\.so\.[0-9]+ => $PWD/build/lib/"
  LD_LIBRARY_PATH=$PWD/build/lib TEST_SCALE=0 \
    succeeds "$BUILD_DIR/tests/bsm/bsm_suite" host 'property:products_*' concurrency
}

@test "each choice of toolkits passes, and so do builds without libxsmm or OpenMP" {
  local all=${BACKENDS#host} choice plugins
  for choice in "${all# }" $all NONE; do
    [[ $choice ]] || continue
    builds_with -DUSE_ACCEL="${choice// /;}"
    read -ra plugins <<<"host ${choice#NONE}"
    has_only_plugins "${plugins[@]}"
    passes lifecycle families
  done

  builds_with -DC_ACC_USE_LIBXSMM=OFF
  prints 'libxsmm: no (needs C_ACC_USE_LIBXSMM and libxsmm-dev)'
  stays_silent_and_returns build/lib/libc_smm.so
  stays_silent_and_returns build/lib/libc_bsm.so
  TEST_WITHOUT_LIBXSMM=1 passes families threads
  whole_products_pass
  builds_with -DC_ACC_USE_LIBXSMM=ON -DC_ACC_USE_OPENMP=OFF
  prints 'OpenMP: no (needs C_ACC_USE_OPENMP'
  passes families threads
  whole_products_pass
  for library in build/lib/libc_{smm,bsm}.so; do
    succeeds linked_by "$library"
    prints_no_line omp
  done
}

@test "a shared libxsmm outside the system's folders is found at run time" {
  local archive
  archive=$(sed -n 's/^LIBXSMM_LIBRARY:FILEPATH=//p' "$BUILD_DIR/CMakeCache.txt")
  [[ $archive == *.a ]] || skip "there is no static libxsmm to make a shared one of"
  mkdir site
  succeeds cc -shared -o site/libxsmm.so -Wl,--whole-archive "$archive" -Wl,--no-whole-archive \
    "${archive%.a}noblas.a" -lm -ldl -pthread
  builds_with -DUSE_ACCEL=none -DC_ACC_USE_MPI=OFF -DLIBXSMM_LIBRARY="$PWD/site/libxsmm.so"
  install_and_move build
  for library in moved/lib*/libc_{smm,bsm}.so; do
    succeeds ldd "$library"
    prints "libxsmm.so => $PWD/site/libxsmm.so"
  done
  passes families
}

@test "with nothing but a C compiler it builds, and says how to get the rest" {
  if command -v clang; then export CC=clang; fi
  build_c_acc build -DC_ACC_BUILD_TESTS=ON -DCMAKE_FIND_ROOT_PATH="$PWD/nothing" \
    -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY}=ONLY -DCMAKE_Fortran_COMPILER=NOTFOUND \
    -DCMAKE_DISABLE_FIND_PACKAGE_{CUDAToolkit,OpenMP}=ON
  prints 'cuda plugin: no (install the CUDA toolkit'
  prints 'hip plugin: no (install libamdhip64-dev'
  prints 'opencl plugin: no (install ocl-icd-opencl-dev)'
  prints 'tests: no (install libcmocka-dev)'
  prints_line 'Fortran modules: no \(.*gfortran'
  prints_no_line ': yes$'
  has_only_plugins host
  TEST_WITHOUT_LIBXSMM=1 passes families blocks
  succeeds build/bin/c_acc bench --shapes 5 --entries 100 --stacks 1
  touch water.stacks.xz
  refuses 'built without liblzma; use: xzcat water.stacks.xz' build/bin/c_acc bench water.stacks.xz

  refuses 'USE_ACCEL names cuda, which was not found' cmake build -DUSE_ACCEL=CUDA
  refuses "USE_ACCEL names 'metal'; use auto, none, or a list" cmake build -DUSE_ACCEL=metal
}
