/* Random products against the plain loop. */
#include "suite.h"

#include <stdio.h>

/* The case under way, for a check that ends the test at once, and for a crash. */
static char running[640];

static int name_running_case(void **state) {
  if (*running) print_error("  in %s\n", running);
  *running = 0;
  return stop_bsm(state);
}

#define NAMING_CASES(test) cmocka_unit_test_setup_teardown(test, start_bsm, name_running_case)

/* Goes on after a wrong case, since the set of those that fail often shows the cause. */
static struct tally check_seeds(int first, int last) {
  const enum scale scale = chosen_scale();
  struct tally total = {0};
  int failures = 0;
  for (int seed = first; seed <= last && failures < 10; ++seed) {
    struct random_case drawn;
    struct tally tally;
    case_create(&drawn, seed, scale);
    snprintf(running, sizeof running, "TEST_SCALE=%d TEST_SEEDS=%d: %s", scale, seed,
             drawn.description);
    if (getenv("TEST_VERBOSE")) print_error("%s\n", running);
    if (!product_is_right(&drawn.product, &tally)) {
      print_error("  in %s\n", running);
      ++failures;
    }
    *running = 0;
    case_destroy(&drawn);
    total.products += tally.products;
    total.skipped += tally.skipped;
    total.dropped += tally.dropped;
  }
  assert_int_equal(failures, 0);
  return total;
}

TEST(products_match_the_plain_loop) {
  const int rounds = chosen_scale() == SCALE_SMALL ? 1 : TYPE_COUNT;
  const struct tally total = check_seeds(0, rounds * SEEDS_PER_ROUND - 1);
  assert_true(total.products > 1000 && total.skipped > 1000 && total.dropped > 100);
}

TEST(symmetric_products_match_the_plain_loop) {
  const int rounds = chosen_scale() == SCALE_SMALL ? 1 : TYPE_COUNT;
  const struct tally total =
      check_seeds(FIRST_SYMMETRIC_SEED, FIRST_SYMMETRIC_SEED + rounds * SEEDS_PER_ROUND - 1);
  assert_true(total.products > 1000 && total.skipped > 1000 && total.dropped > 100);
}

TEST(hypersparse_products_match_the_plain_loop) {
  const int count = 2 << chosen_scale();
  const struct tally total =
      check_seeds(FIRST_HYPERSPARSE_SEED, FIRST_HYPERSPARSE_SEED + count - 1);
  assert_true(total.products > 70000);
}

TEST(chosen_products_match_the_plain_loop) {
  char *end = NULL;
  const char *seeds = getenv("TEST_SEEDS");
  const long first = strtol(seeds ? seeds : "", &end, 10);
  const long last = *end == '-' ? strtol(end + 1, &end, 10) : first;
  if (*end || first < 0 || last < first) fail_msg("TEST_SEEDS must be SEED or FIRST-LAST");
  check_seeds((int)first, (int)last);
}

int test_property(void) {
  const struct CMUnitTest chosen[] = {NAMING_CASES(chosen_products_match_the_plain_loop)};
  const struct CMUnitTest tests[] = {NAMING_CASES(products_match_the_plain_loop),
                                     NAMING_CASES(symmetric_products_match_the_plain_loop),
                                     NAMING_CASES(hypersparse_products_match_the_plain_loop)};
  return getenv("TEST_SEEDS") ? cmocka_run_group_tests_name("property", chosen, NULL, NULL)
                              : cmocka_run_group_tests_name("property", tests, NULL, NULL);
}
