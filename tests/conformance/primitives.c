/* The functions of c_acc_primitives.h, against plain loops. primitives.cl has the kernels. */
#include "suite.h"

#include <math.h>

extern const char embedded_primitives_cl[];

enum { ROW = 256, MOST_THREADS = 1024 };

/* An array on the host, or with `is_value` a plain argument. */
struct operand {
  void *data;
  size_t bytes;
  bool is_value;
};

#define ARRAY(array) ((struct operand){&(array), sizeof(array), false})

/* Runs one group on copies of the arrays, and copies them back. */
static void run(const char *entry, uint32_t width, uint32_t height, const struct operand *operands,
                int count) {
  const c_acc_kernel_source source = {sizeof source, embedded_primitives_cl, .entry = entry};
  c_acc_kernel kernel = NULL;
  c_acc_argument arguments[C_ACC_MAX_ARGUMENTS];
  OK(c_acc_kernel_create(C_ACC_SELECTED, &source, &kernel));
  for (int i = 0; i < count; ++i)
    arguments[i] = operands[i].is_value
                       ? (c_acc_argument){operands[i].data, operands[i].bytes}
                       : (c_acc_argument){upload(operands[i].data, operands[i].bytes), 0};
  OK(c_acc_kernel_launch(kernel, &(c_acc_grid){{1}, {width, height}}, arguments, count, NULL));
  for (int i = 0; i < count; ++i) {
    if (operands[i].is_value) continue;
    OK(c_acc_copy_to_host(operands[i].data, arguments[i].value, operands[i].bytes, NULL));
    OK(c_acc_memory_free((void *)arguments[i].value, NULL));
  }
  OK(c_acc_kernel_destroy(kernel));
}

static uint64_t random_bits(uint64_t *seed) {
  uint64_t bits = 0;
  for (int i = 0; i < 4; ++i) bits = bits << 16 | (uint64_t)random_below(seed, 1 << 16);
  return bits;
}

static bool has_double(void) { return selected_device().features & C_ACC_FEATURE_DOUBLE; }

enum operation { ADD, OR, LEAST, MOST, SWAP, OPERATIONS };
enum { EXPECTED = 5 /* by each compare-and-swap */, ATOMIC_ROWS = 1 + 2 * OPERATIONS };

/* In the order of the kernel's arguments. Shared memory has no compare-and-swap. */
static const struct word {
  int bits, operations;
  bool is_signed;
} words[] = {{32, OPERATIONS, true},  {32, OPERATIONS, false}, {64, OPERATIONS, true},
             {64, OPERATIONS, false}, {32, SWAP, true},        {32, SWAP, false}};

union rows {
  uint32_t narrow[ATOMIC_ROWS][ROW];
  uint64_t wide[ATOMIC_ROWS][ROW];
};

static uint64_t word_at(struct word word, const union rows *rows, int row, int thread) {
  return word.bits == 32 ? rows->narrow[row][thread] : rows->wide[row][thread];
}

static uint64_t apply(struct word word, enum operation operation, uint64_t old, uint64_t value) {
  const uint64_t sign = (uint64_t)word.is_signed << (word.bits - 1);
  const bool is_less = (value ^ sign) < (old ^ sign);
  switch (operation) {
  case ADD: return (old + value) & UINT64_MAX >> (64 - word.bits);
  case OR: return old | value;
  case LEAST: return is_less ? value : old;
  case MOST: return is_less ? old : value;
  default: return old == EXPECTED ? value : old;
  }
}

static void check_alone(struct word word, enum operation operation, const union rows *before,
                        const union rows *after) {
  const int target = 1 + (int)operation;
  for (int thread = 0; thread < ROW; ++thread) {
    const uint64_t old = word_at(word, before, target, thread);
    assert_int_equal(word_at(word, after, target + OPERATIONS, thread), old);
    assert_int_equal(word_at(word, after, target, thread),
                     apply(word, operation, old, word_at(word, before, 0, thread)));
  }
}

/* The order is free, but only one thread can win the compare-and-swap. */
static void check_contended(struct word word, enum operation operation, const union rows *before,
                            const union rows *after) {
  const int target = 1 + (int)operation;
  uint64_t wanted = word_at(word, before, target, 0);
  int winners = 0;
  for (int thread = 0; thread < ROW; ++thread) {
    if (operation == SWAP && word_at(word, after, target + OPERATIONS, thread) != EXPECTED)
      continue;
    wanted = apply(word, operation, wanted, word_at(word, before, 0, thread));
    ++winners;
  }
  assert_int_equal(word_at(word, after, target, 0), wanted);
  if (operation == SWAP) assert_int_equal(winners, 1);
}

TEST(atomics_return_the_old_value_and_lose_no_update) {
  NEEDS_COMPILER();
  static union rows before[COUNT_OF(words)], after[COUNT_OF(words)];
  uint64_t seed = 1;
  struct operand operands[COUNT_OF(words) + 2];
  for (size_t w = 0; w < COUNT_OF(words); ++w) {
    for (int i = 0; i < ATOMIC_ROWS * ROW; ++i)
      before[w].wide[i / ROW][i % ROW] = random_bits(&seed);
    for (int thread = 0; thread < ROW; thread += 2) {
      if (words[w].bits == 32)
        before[w].narrow[1 + SWAP][thread] = EXPECTED;
      else
        before[w].wide[1 + SWAP][thread] = EXPECTED;
    }
    operands[w] = ARRAY(after[w]);
  }
  for (int stride = 0; stride < 2; ++stride) {
    int has_int64 = 0;
    memcpy(after, before, sizeof after);
    operands[COUNT_OF(words)] = ARRAY(has_int64);
    operands[COUNT_OF(words) + 1] = (struct operand){&stride, sizeof stride, true};
    run("atomics", ROW, 1, operands, COUNT_OF(operands));
    if (!has_int64) print_message("the device has no 64-bit atomics\n");
    for (size_t w = 0; w < COUNT_OF(words); ++w)
      for (int i = 0; i < words[w].operations && (has_int64 || words[w].bits == 32); ++i)
        (stride ? check_alone : check_contended)(words[w], i, &before[w], &after[w]);
  }
}

TEST(bits_are_counted) {
  NEEDS_COMPILER();
  uint64_t rows[7][ROW] = {{0, UINT64_MAX}}, seed = 1;
  for (int i = 2; i < ROW; ++i)
    rows[0][i] = random_bits(&seed) >> i % 64 << random_below(&seed, 64);
  run("bit_counts", ROW, 1, &ARRAY(rows), 1);
  for (int i = 0; i < ROW; ++i) {
    for (int bits = 32, row = 1; bits <= 64; bits *= 2, row += 3) {
      int ones = 0, leading = bits, trailing = bits;
      for (int bit = 0; bit < bits; ++bit) {
        if (!(rows[0][i] >> bit & 1)) continue;
        if (!ones++) trailing = bit;
        leading = bits - 1 - bit;
      }
      assert_int_equal(rows[row][i], ones);
      assert_int_equal(rows[row + 1][i], leading);
      assert_int_equal(rows[row + 2][i], trailing);
    }
  }
}

/* The group's rows are shorter than a warp, which therefore spans several. */
TEST(warps_vote_and_shuffle) {
  NEEDS_COMPILER();
  int64_t rows[9][ROW] = {{0}};
  uint64_t seed = 1;
  for (int i = 0; i < ROW; ++i) rows[0][i] = (int64_t)random_bits(&seed);
  run("warps", 16, ROW / 16, &ARRAY(rows), 1);
  const c_acc_device_info device = selected_device();
  const bool has_warps = device.language == C_ACC_LANGUAGE_CUDA ||
                         device.language == C_ACC_LANGUAGE_HIP ||
                         strncmp(device.architecture, "sm_", 3) == 0;
  const int lanes = has_warps ? device.warp_threads : 1;
  for (int i = 0; i < ROW; ++i) {
    const int64_t *warp = &rows[0][i - i % lanes], mirrored = warp[lanes - 1 - i % lanes];
    uint64_t votes = 0;
    for (int lane = 0; lane < lanes; ++lane) votes |= (uint64_t)(warp[lane] < 0) << lane;
    assert_int_equal(rows[1][i], has_warps ? lanes : -1);
    assert_int_equal(rows[2][i], i % lanes);
    assert_int_equal(rows[3][i], votes);
    assert_int_equal(rows[4][i], (int32_t)mirrored);
    assert_int_equal(rows[5][i], mirrored);
    assert_int_equal(rows[6][i], mirrored % 1000);
    if (has_double()) assert_int_equal(rows[7][i], mirrored / 4096);
    assert_int_equal(rows[8][i], mirrored);
  }
}

enum { VALUE, SCAN, TOTAL, SUM, MINIMUM, MAXIMUM, SCAN_ROWS };

static struct scans {
  int32_t ints[SCAN_ROWS][MOST_THREADS];
  int64_t longs[SCAN_ROWS][MOST_THREADS];
  double doubles[SCAN_ROWS][MOST_THREADS];
} scans;

static void run_scans(int threads) {
  const struct operand operands[] = {ARRAY(scans.ints), ARRAY(scans.longs), ARRAY(scans.doubles)};
  run("scans", (uint32_t)threads, 1, operands, COUNT_OF(operands));
}

/* The three types hold the same numbers, times these. */
#define LONG_SCALE (((int64_t)1 << 33) + 1)
#define DOUBLE_SCALE 0.25

static void expect_in_all_types(int row, int thread, int wanted) {
  assert_int_equal(scans.ints[row][thread], wanted);
  assert_int_equal(scans.longs[row][thread], wanted * LONG_SCALE);
  if (has_double()) assert_true(scans.doubles[row][thread] == wanted * DOUBLE_SCALE);
}

/* The values all have one sign, so that a zero that slips into a minimum or a maximum shows. */
static void check_scans(int threads, int sign, uint64_t *seed) {
  int sum = 0, least = INT32_MAX, most = INT32_MIN;
  for (int i = 0; i < threads; ++i) {
    const int value = scans.ints[VALUE][i] = sign * (1 + random_below(seed, 100000));
    scans.longs[VALUE][i] = value * LONG_SCALE;
    scans.doubles[VALUE][i] = value * DOUBLE_SCALE;
    least = value < least ? value : least, most = value > most ? value : most;
  }
  run_scans(threads);
  for (int i = 0; i < threads; sum += scans.ints[VALUE][i++]) expect_in_all_types(SCAN, i, sum);
  for (int i = 0; i < threads; ++i) {
    expect_in_all_types(TOTAL, i, sum);
    expect_in_all_types(SUM, i, sum);
    expect_in_all_types(MINIMUM, i, least);
    expect_in_all_types(MAXIMUM, i, most);
  }
}

TEST(groups_of_any_size_scan_and_reduce) {
  NEEDS_COMPILER();
  static const int sizes[] = {1, 2, 31, 32, 33, 64, 65, 100, 256, 1023, 1024};
  uint64_t seed = 1;
  for (size_t i = 0; i < COUNT_OF(sizes) && sizes[i] <= selected_device().group_threads; ++i)
    check_scans(sizes[i], i % 2 ? 1 : -1, &seed);
}

TEST(rounded_sums_are_the_same_in_all_threads_and_runs_and_a_nan_spreads) {
  NEEDS_COMPILER();
  if (!has_double()) SKIP("the device has no double precision");
  enum { THREADS = 100 };
  static struct scans first;
  for (int i = 0; i < THREADS; ++i) scans.doubles[VALUE][i] = 1.0 / (i + 3);
  run_scans(THREADS);
  first = scans;
  run_scans(THREADS);
  assert_memory_equal(scans.doubles, first.doubles, sizeof first.doubles);
  for (int i = 0; i < THREADS; ++i) assert_true(scans.doubles[SUM][i] == first.doubles[SUM][0]);
  assert_true(fabs(first.doubles[SUM][0] - first.doubles[TOTAL][0]) < 1e-13);

  scans.doubles[VALUE][40] = NAN;
  run_scans(THREADS);
  assert_true(scans.doubles[SCAN][40] == first.doubles[SCAN][40]);
  for (int row = TOTAL; row < SCAN_ROWS; ++row) assert_true(isnan(scans.doubles[row][0]));
}

int test_primitives(void) {
  const struct CMUnitTest primitives[] = {
      INITIALISED(atomics_return_the_old_value_and_lose_no_update),
      INITIALISED(bits_are_counted),
      INITIALISED(warps_vote_and_shuffle),
      INITIALISED(groups_of_any_size_scan_and_reduce),
      INITIALISED(rounded_sums_are_the_same_in_all_threads_and_runs_and_a_nan_spreads),
  };
  return cmocka_run_group_tests(primitives, NULL, NULL);
}
