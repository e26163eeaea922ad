# The binding for DBCSR, against the DBCSR that is installed.
load ../support

here=$BUILD_DIR/tests/cp2k
lib=$BUILD_DIR/lib
export C_ACC_BACKEND=host C_ACC_STATISTICS=1 OMP_NUM_THREADS=2

# Only what the suite asks for on purpose is handed back.
takes_nearly_all() {
  prints_line '^c_acc: DBCSR: c_bsm took [1-9][0-9]+ products'
  prints '1 because the result has a NaN'
  prints '1 because C is an operand too'
  output=$(grep -E 'because|itself|fails' <<<"$output")
  prints_only 'because (the result has a NaN|C is an operand too|a matrix is Hermitian or anti-Hermitian)'
}

@test "products and conversions are DBCSR's" {
  succeeds "$here/dbcsr_suite" "${TEST_SEEDS:-400}"
  takes_nearly_all
  C_ACC_BACKEND='test' succeeds "$here/dbcsr_suite" 60
  takes_nearly_all
}

@test "products and conversions are DBCSR's on several ranks" {
  [[ -e $lib/libc_bsm_mpi.so ]] || skip "c_acc has no MPI"
  for ranks in 2 4; do
    OMP_NUM_THREADS=1 succeeds "$MPIEXEC" -n $ranks "$here/dbcsr_suite" 60
    takes_nearly_all
  done
}

@test "what is handed back keeps all its arguments" {
  C_ACC_MIN_FLOPS=inf succeeds "$here/dbcsr_suite" 60
  prints 'DBCSR took 62 products'
}

@test "products and conversions are DBCSR's on a GPU" {
  for backend in cuda hip; do
    if has_backend $backend && has_device $backend; then
      C_ACC_BACKEND=$backend succeeds "$here/dbcsr_suite" 100
      takes_nearly_all
      return
    fi
  done
  skip "there is no GPU"
}

@test "a preloaded library takes over dbcsr_multiply, if DBCSR fits" {
  [[ -e $lib/libc_acc_dbcsr_preload.so ]] || skip "it needs gfortran"
  local preload=$lib/libc_acc_dbcsr_preload.so
  C_ACC_CHECK=1 succeeds env LD_PRELOAD="$preload" "$here/dbcsr_suite_shared" 60
  # The suite's calls of dbcsr_multiply arrive too, and each call is counted once.
  prints_line 'c_bsm took (1[01][0-9]|120) products'
  prints '2 because the result has a NaN'
  prints_line '1[0-9][0-9] products were checked, and 0 differ'

  # The table of a dbcsr_type with another size.
  cc -shared -xc - -o other.so <<<'long __dbcsr_api_MOD___vtab_dbcsr_api_Dbcsr_type[8] = {0, 1};'
  succeeds env LD_PRELOAD="$preload $PWD/other.so" "$here/dbcsr_suite_shared" 20
  prints 'c_acc was built against another DBCSR'
  prints '1 because the result has a NaN'

  succeeds env LD_PRELOAD="$preload" true
  prints_no_line .
}

@test "the benchmark compares both results" {
  succeeds "$here/time_dbcsr" 5,2:3:1.5 "$SOURCE_DIR/tests/program/small.product"
  prints 'c_bsm took 8 products'
  prints_line '^geometric mean of the speedups: [0-9]'
}
