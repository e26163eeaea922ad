# The c_acc program, the example and the Python package under a launcher.
load ../support

c_acc=$BUILD_DIR/bin/c_acc
data=$SOURCE_DIR/tests/bsm/data
export C_ACC_BACKEND=host OMP_NUM_THREADS=1

@test "density and multiply give what one process gives" {
  local density=("$c_acc" density "$data"/h2o2-{H,S}.mtx.xz --electrons 16)
  succeeds "${density[@]}"
  local energy
  energy=$(grep -o '^band energy ..........' <<<"$output")
  succeeds "$MPIEXEC" -n 3 "${density[@]}" -o p.mtx
  prints "$energy"
  [[ $(grep -c 'band energy' <<<"$output") == 1 ]]
  succeeds "$MPIEXEC" -n 2 "${density[@]}" --alone
  [[ $(grep -c 'band energy' <<<"$output") == 2 ]]

  succeeds "$c_acc" multiply p.mtx p.mtx -o alone.mtx
  local counts
  counts=$(grep -E '^(blocks|flops)' <<<"$output")
  succeeds "$MPIEXEC" -n 3 "$c_acc" multiply p.mtx p.mtx -o together.mtx
  prints "$counts"
}

@test "an error is printed once, and ends all ranks" {
  for arguments in 'absent.mtx --electrons 2' "$data/h2o2-H.mtx.xz --electrons 2 -o absent/p.mtx"; do
    # shellcheck disable=SC2086
    run timeout 20 "$MPIEXEC" -n 3 "$c_acc" density $arguments
    ((status == 1))
    [[ $(grep -c '^c_acc: .*absent' <<<"$output") == 1 ]]
  done
}

@test "the bench checks a liquid in any numbering, and sends a part of what Cannon's scheme does" {
  succeeds "$MPIEXEC" -n 4 "$c_acc" bench --liquid 6:10:2.5 --liquid 2:20:2.5:s --runs 1 --csv
  prints_line '^6:10:2.5,59173,430814592,1.70418019824'
  awk -F, '/^2:20/ { is_small = $10 > 0 && $10 < $11 / 2 } END { exit !is_small }' <<<"$output"
}

@test "the example finds the exact energy" {
  succeeds "$MPIEXEC" -n 4 "$BUILD_DIR/bin/distributed"
  prints_line '^band energy .* on 4 ranks'
}

@test "the Python package takes a communicator of mpi4py" {
  "$PYTHON" -c 'import mpi4py' || skip "install python3-mpi4py"
  PYTHONPATH=$SOURCE_DIR/bindings/python C_ACC_LIBRARY_DIR=$BUILD_DIR/lib OPENBLAS_NUM_THREADS=1 \
    succeeds "$MPIEXEC" -n 3 "$PYTHON" -B -m mpi4py "$BATS_TEST_DIRNAME/from_python.py" "$data/h2o2-H.mtx.xz"
}
