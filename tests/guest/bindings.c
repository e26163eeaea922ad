/* The bindings for DBCSR and DBM copy blocks with all threads, which the system may deny. */
#include "bindings/relay/packing.h"
#include "tests/faults/child.h"
#include "tests/support.h"

static void pack_without_threads(void) {
  enum { ELEMENTS = PARALLEL_BYTES };
  static double block[ELEMENTS], packed[ELEMENTS];
  for (int i = 0; i < ELEMENTS; ++i) block[i] = i;
  char *values = (char *)block;
  const struct block_list list = {.shape.type = C_SMM_DOUBLE, .count = 1, .values = &values};
  const struct packing packing = {.list = &list, .offsets = (int64_t[]){0, ELEMENTS}};
  deny_threads();
  OK(packing_gather(&packing, (char *)packed));
  assert_memory_equal(packed, block, sizeof block);
}

TEST(without_threads_the_caller_packs_the_blocks) { in_child(pack_without_threads); }

int main(void) {
  const struct CMUnitTest bindings[] = {
      cmocka_unit_test(without_threads_the_caller_packs_the_blocks)};
  return cmocka_run_group_tests(bindings, NULL, NULL);
}
