# Examples built as a user builds them: from a copy, against an installed c_acc.
load ../support

export C_ACC_BACKEND=host

builds() {
  succeeds cmake --install "$BUILD_DIR" --prefix "$PWD/prefix"
  cp -r "$SOURCE_DIR/examples" copy
  succeeds cmake -S "copy/$1" -B build -DCMAKE_PREFIX_PATH="$PWD/prefix"
  succeeds cmake --build build
}

@test "block_sparse" {
  builds block_sparse
  succeeds build/block_sparse 5,13 10
  prints 'the product is correct'

  sed -i 's/COMPONENTS smm/COMPONENTS nonsense/' copy/block_sparse/CMakeLists.txt
  refuses 'no library c_acc::nonsense' cmake build
}

@test "distributed" {
  [[ -e $BUILD_DIR/lib/libc_bsm_mpi.so ]] || skip "c_acc has no shared libc_bsm_mpi"
  builds distributed
  succeeds build/distributed
  prints 'on 1 ranks'
}
