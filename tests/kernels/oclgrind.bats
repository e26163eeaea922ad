# The kernels on small cases, under Oclgrind's checks for races and bounds. It reports in its log,
# and not in its exit status.
load ../support

simulate() {
  needs_program oclgrind
  C_ACC_BACKEND=opencl C_ACC_CACHE_DIR=$PWD/cache \
    succeeds oclgrind --data-races --check-api --log findings "$@"
}

# [SUITE=PROGRAM] is_clean GROUP[:PATTERN]...
is_clean() {
  simulate "$BUILD_DIR/tests/${SUITE:-conformance}" opencl "$@"
  prints_line 'PASSED +\] [1-9]'
  prints_no_line 'PASSED +\] 0 '
  succeeds head -40 findings
  prints_no_line .
}

@test "a race and a stray write are found" {
  simulate "$BUILD_DIR/tests/faulty_kernel"
  succeeds cat findings
  prints 'data race'
  prints 'Invalid write'
}

@test "each family is clean" {
  is_clean families 'modes:short_deterministic_*'
}

@test "transposes and norms are clean" {
  is_clean 'blocks:small_*' 'blocks:norms_*'
}

@test "the portable language is clean" {
  is_clean 'kernels:barriers_*' 'kernels:a_grid_*' primitives
}

@test "the algebra is clean" {
  SUITE=bsm/bsm_suite TEST_SCALE=0 is_clean 'algebra:each_kernel_*'
}

@test "matrices and whole products are clean" {
  OCLGRIND_COMPUTE_UNITS=3 SUITE=bsm/bsm_suite TEST_SCALE=0 \
    is_clean paths 'transfers:repeated_*' 'refusals:the_first_bad_*'
}
