# A short, seeded run of each fuzzer.
load ../support

survives() {
  echo 'int LLVMFuzzerTestOneInput(void) { return 0; }' >probe.c
  clang -fsanitize=fuzzer,address probe.c || skip "it needs clang with libFuzzer"
  succeeds "$BATS_TEST_DIRNAME/run" "$1" -seed=1 -runs="$2"
  prints "Done $2 runs"
}

@test "the kernel cache's reader" {
  survives cache 20000
}

@test "the readers of matrices" {
  survives matrix 10000
}

@test "the reader of recordings" {
  survives recording 50000
}

@test "the reader of tuning tables" {
  survives table 50000
}
