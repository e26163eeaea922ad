# libc_acc_dbm as a user meets it: its ways in, its settings and its reports.
load ../support

here=$BUILD_DIR/tests/cp2k
library=$BUILD_DIR/lib/libc_acc_dbm.so
export TEST_SEEDS=10 C_ACC_STATISTICS=1

# Twenty products, which must be right and must go where TEST_HANDS_BACK says.
multiplies() {
  succeeds "${@:2}" "$here/dbm_$1" host 'random_*'
}

hands_back() {
  TEST_HANDS_BACK=1 multiplies "${@:2}"
  prints 'c_acc: DBM: c_bsm took 0 products, 0 flops (0.0%)'
  prints "c_acc: DBM:   20 because $1"
}

warns_once() {
  [[ $(grep -cF "c_acc: DBM multiplies by itself: $1" <<<"$output") == 1 ]] || fail "$output"
}

@test "it takes over when it is linked, wrapped or preloaded" {
  multiplies linked
  prints_line '^c_acc: DBM: c_bsm took 20 products, [1-9][0-9]+ flops \(100.0%\)'
  multiplies wrapped
  prints 'c_bsm took 20 products'
  multiplies stock env LD_PRELOAD="$library"
  prints 'c_bsm took 20 products'
  C_ACC_MIN_FLOPS=inf hands_back 'they are too small' wrapped
  C_ACC_MIN_FLOPS=inf hands_back 'they are too small' stock env LD_PRELOAD="$library"
}

@test "it is silent unless it is asked, and in a program without DBM" {
  C_ACC_STATISTICS='' multiplies linked
  prints_no_line c_acc
  succeeds env LD_PRELOAD="$library" LD_BIND_NOW=1 true
  prints_no_line .
}

@test "small products stay with DBM by default" {
  C_ACC_MIN_FLOPS='' hands_back 'they are too small' linked
  prints_line '^c_acc: DBM: DBM took 20 products, [1-9][0-9]+ flops \(100.0%\)'
}

@test "it fits both types of communicator, and leaves a DBM alone that it does not know" {
  STAND_IN_LAYOUT=wide multiplies linked
  STAND_IN_LAYOUT=unknown hands_back 'libc_acc_dbm does not fit this DBM' linked
  warns_once 'libc_acc_dbm does not fit this DBM, whose distributions have another layout'
  hands_back 'libc_acc_dbm does not fit this DBM' partial
  warns_once 'libc_acc_dbm does not fit this DBM, which lacks dbm_iterator_stop'
}

@test "a bad setting is named, and DBM goes on" {
  for value in many -1 '1e6 flops' nan; do
    C_ACC_MIN_FLOPS=$value hands_back 'c_acc has failed' linked
    warns_once "C_ACC_MIN_FLOPS is \"$value\"; use 0, a number"
  done
}

@test "the check passes what is right, and names what differs" {
  C_ACC_CHECK=1 multiplies linked
  prints '20 products were checked, and 0 differ'
  C_ACC_CHECK=1 STAND_IN_ERRS=1 multiplies linked
  prints_line '^c_acc: DBM: check [0-9]+ fails: block \([0-9], [0-9]\) is off by'
  prints_line '20 products were checked, and [1-9][0-9]? differ'
}

# It loads DBM after libc_acc_dbm.
@test "the benchmark checks both results, and compares their times" {
  export DBM_LIBRARY=$here/libstand_in_dbm.so
  succeeds "$here/time_dbm" 5,2:3:1.5 "$SOURCE_DIR/tests/program/small.product"
  prints 'c_bsm took 8 products'
  prints_line '^geometric mean of the speedups: [0-9]'
  STAND_IN_ERRS=1 refuses '5:2:0: c_acc gives' "$here/time_dbm" 5:2:0
  refuses 'is no file, and no liquid' "$here/time_dbm" absent
}
