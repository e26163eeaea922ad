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

@test "conjugate_gradient, in C and in Fortran from one kernel source" {
  builds conjugate_gradient
  for program in build/cg_{c,fortran}; do
    [[ $program == *_c || -e $BUILD_DIR/bin/cg_fortran ]] || skip "C passed, but there is no Fortran"
    succeeds "$program" 5
    prints_line '^iteration 100: residual +[0-9.]+[eE]?-[0-9]{2,3}$'
  done
}

@test "legendre" {
  builds legendre
  succeeds build/legendre 21 3
  prints 'the coefficients are right'
  refuses 'usage: legendre' build/legendre 0 3
}

@test "jacobi gives one field on any number of ranks" {
  [[ -e $BUILD_DIR/bin/jacobi ]] || skip "there is no MPI for Fortran"
  builds jacobi
  for ranks in 1 3 8; do
    C_ACC_CHECK_MEMORY=2 succeeds "$MPIEXEC" -n $ranks build/jacobi 13
    prints 'has decayed to 0.280947531'
  done
}
