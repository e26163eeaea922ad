# c_acc bench and its kin, on small workloads. No test looks at how fast anything is.
load ../support

c_acc=$BUILD_DIR/bin/c_acc
rate='[0-9]+\.[0-9]'
export C_ACC_BACKEND=host

bench() {
  "$c_acc" bench --entries 200 --stacks 2 "$@"
}

@test "the table has a row for each workload, and a column for each peer" {
  succeeds bench --shapes 5,13x5x4 --peer "$BUILD_DIR/lib/libc_acc_dbcsr.so" product random mixed
  prints_line "\(host\); ceilings: [0-9]+ GFLOP/s, [0-9]+ GB/s$"
  prints_line '^workload +c_smm +roof +%_of_roof +libc_acc_dbcsr.so +speedup$'
  for workload in {product,random,mixed}' '{5x5x5,13x5x4}; do
    prints_line "^$workload( +${rate}[0-9]?){5}$"
  done
  prints_line '^geometric mean of 6 speedups: '
}

@test "the CSV holds nothing but a heading and rows whose figures agree" {
  bench --csv --shapes 23 --type complex-float --peer "$BUILD_DIR/lib/libc_acc_dbcsr.so" >out.csv
  succeeds cat out.csv
  prints_line '^workload,c_smm,roof,%_of_roof,libc_acc_dbcsr.so,speedup,flops/byte$'
  prints_line '^product 23x23x23(,[0-9.]+){6}$'
  # Each figure is rounded to its last digit.
  awk -F, 'function is_ratio(ratio, above, below, step) {
             return (ratio + step) * (below + 0.05) >= above - 0.05 &&
                    (ratio - step) * (below - 0.05) <= above + 0.05
           }
           END { exit !(NR == 2 && is_ratio($4 / 100, $2, $3, 0.0005) && is_ratio($6, $2, $5, 0.005)) }' out.csv
}

@test "the installed peers are checked and timed by default" {
  succeeds bench --csv --shapes 9
  [[ $output == *speedup* ]] || skip "neither a BLAS nor libxsmm is installed"
  prints_line '^workload,c_smm,roof,%_of_roof(,blas)?(,libxsmm)?,speedup,'
  prints_line '^product 9x9x9(,[0-9.]+){6,7}$'
}

@test "a peer with a wrong result is not timed" {
  echo 'int libsmm_acc_process(void) { return 0; }' >idle.c
  cc -shared -fPIC idle.c -o idle.so -Wl,--no-as-needed,-rpath,"$BUILD_DIR/lib" \
    "$BUILD_DIR/lib/libc_acc_dbcsr.so"
  refuses 'idle.so gives a wrong result on product 5x5x5' bench --shapes 5 --peer ./idle.so
}

@test "a peer may call DBCSR's timers" {
  cat >timed.c <<'END'
void c_dbcsr_timeset(const char **name, const int *length, int *handle), c_dbcsr_timestop(const int *handle);
int libsmm_acc_init(void) {
  int handle = 0;
  c_dbcsr_timeset(&(const char *){"init"}, &(int){4}, &handle);
  c_dbcsr_timestop(&handle);
  return 0;
}
END
  cc -shared -fPIC timed.c -o timed.so -Wl,--no-as-needed,-rpath,"$BUILD_DIR/lib" \
    "$BUILD_DIR/lib/libc_acc_dbcsr.so"
  succeeds bench --shapes 5 --peer ./timed.so --callers 3
  prints_line "^product 5x5x5( +${rate}[0-9]?){5}$"
}

@test "a peer that cannot be used is named" {
  refuses 'cannot load the peer: ./absent.so' bench --shapes 5 --peer ./absent.so
  refuses 'does not export c_dbcsr_acc_' bench --shapes 5 --peer "$BUILD_DIR/lib/libc_smm.so"
  refuses 'use cublas, blas, libxsmm, none, or a path' bench --shapes 5 --peer mkl
  refuses 'peer cublas is not installed, or does not suit backend host' bench --shapes 5 --peer cublas
}

@test "a bad option is named" {
  refuses 'an edge in --shapes is "-5"' bench --shapes -5
  refuses 'an edge in --shapes is "16385"' bench --shapes 5x5x16385
  refuses 'triples such as 5x13x13' bench --shapes 5x5
  refuses '--entries is "1e3"' bench --shapes 5 --entries 1e3
  refuses '--type is "half"' bench --shapes 5 --type half
  refuses '--seed needs a value' bench --shapes 5 --seed
  refuses 'there is no option --fast' bench --shapes 5 --fast
  refuses 'there is no option -csv' bench product -csv
  refuses 'stack->plan' bench --shapes 5 --peer none --plan fastest
  C_ACC_BACKEND=metal refuses 'use one of auto, cuda, hip, opencl, host' bench --shapes 5
}

@test "blocks and latency give their figures" {
  succeeds "$c_acc" blocks --shapes 13
  prints_line '13.* [0-9]'
  mkdir scratch
  TMPDIR=$PWD/scratch succeeds "$c_acc" latency
  prints_line 'first stack.* [0-9]'
  rmdir scratch
}
