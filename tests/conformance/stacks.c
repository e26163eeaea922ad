/* Stacks against a plain loop, with the kernels that c_smm picks. */
#include "../sample.h"
#include "suite.h"

TEST(shapes_on_both_sides_of_the_thresholds_match) {
  static const int shapes[][3] = {{1, 1, 1},    {4, 4, 4},     {8, 8, 8},    {9, 9, 9},
                                  {16, 16, 16}, {17, 17, 17},  {23, 23, 23}, {32, 32, 32},
                                  {33, 33, 33}, {45, 45, 45},  {80, 80, 80}, {81, 81, 81},
                                  {97, 96, 50}, {100, 7, 130}, {1, 200, 3}};
  for (size_t i = 0; i < COUNT_OF(shapes); ++i)
    for (c_smm_layout layout = 0; layout <= C_SMM_B_TRANSPOSED; ++layout)
      check_recipe((struct recipe){shapes[i][0], shapes[i][1], shapes[i][2], .layout = layout});
}

TEST(any_length_and_order_matches) {
  static const int counts[] = {1, 2, 31, 33, 1000, 40001};
  for (size_t i = 0; i < COUNT_OF(counts); ++i)
    for (enum order order = 0; order <= ORDER_ONE_RUN; ++order)
      check_recipe((struct recipe){5, 5, 5, counts[i], .order = order});
}

TEST(a_long_stack_of_larger_blocks_matches) {
  check_recipe((struct recipe){45, 45, 45, 3001, .layout = C_SMM_B_TRANSPOSED});
}

TEST(large_and_lopsided_blocks_match) {
  check_recipe((struct recipe){1024, 1025, 9, 2, .layout = C_SMM_B_TRANSPOSED});
  check_recipe((struct recipe){.m = 130, .n = 257, .k = 1024, .count = 2});
  check_recipe((struct recipe){.m = 2, .n = 1, .k = 5000, .count = 9});
}

TEST(mixed_stacks_of_each_class_match) {
  static const int bounds[][4] = {
      {4, 4, 4, 5000}, {26, 26, 26, 2000}, {128, 100, 40, 60}, {700, 300, 5, 9}};
  for (size_t i = 0; i < COUNT_OF(bounds); ++i)
    check_recipe((struct recipe){bounds[i][0], bounds[i][1], bounds[i][2], bounds[i][3],
                                 .layout = C_SMM_B_TRANSPOSED, .format = C_SMM_MIXED_32,
                                 .order = ORDER_SHUFFLED});
}

TEST(mixed_stacks_with_one_long_edge_match) {
  static const int bounds[][4] = {{140, 5, 3, 2100}, {6, 130, 3, 2100}, {9, 5, 200, 300}};
  for (size_t i = 0; i < COUNT_OF(bounds); ++i) {
    struct sample sample;
    sample_create(&sample, (struct recipe){bounds[i][0], bounds[i][1], bounds[i][2], bounds[i][3],
                                           .format = C_SMM_MIXED_COMPACT, .order = ORDER_SHUFFLED});
    /* The first is sorted, and the others may overlap it instead. */
    for (int times = 0; times < 3; ++times) OK(c_smm_multiply(&sample.stack, NULL));
    sample_expect(&sample, 3, NULL);
    sample_destroy(&sample);
  }
}

TEST(a_compact_shape_is_as_the_header_says) {
  enum { K = C_SMM_MAX_COMPACT_EDGE };
  double values[3 * K], found[6] = {0};
  for (int i = 0; i < 3 * K; ++i) values[i] = i < K ? 1 : 2;
  const int32_t entry[] = {2 + 1024 * (3 + 1024 * K), K, 0, 0};
  double *inputs = upload(values, sizeof values);
  const c_smm_stack stack = {.size = sizeof stack,
                             .count = 1,
                             .entries = upload(entry, sizeof entry),
                             .a = inputs,
                             .b = inputs,
                             .c = upload(found, sizeof found),
                             .format = C_SMM_MIXED_COMPACT};
  OK(c_smm_multiply(&stack, NULL));
  OK(c_acc_copy_to_host(found, stack.c, sizeof found, NULL));
  for (int i = 0; i < 6; ++i) assert_true(found[i] == (i < 2 ? 2 : 4) * K);
  OK(c_acc_memory_free((void *)stack.entries, NULL));
  OK(c_acc_memory_free(inputs, NULL));
  OK(c_acc_memory_free(stack.c, NULL));
}

TEST(a_mixed_stack_of_empty_entries_needs_no_arrays) {
  const int32_t entries[] = {5, 5, 0, 0, 0, 0, 0, 7, 3, 0, 0, 0, 1, 1, 1, 0, 0, 0};
  c_smm_stack stack = {.size = sizeof stack,
                       .count = 2,
                       .entries = upload(entries, sizeof entries),
                       .format = C_SMM_MIXED_32};
  OK(c_smm_multiply(&stack, NULL));
  stack.count = 3;
  REFUSED(c_smm_multiply(&stack, NULL), C_ACC_ERROR_ARGUMENT, "a is NULL, but entry 2 is not");
  OK(c_acc_memory_free((void *)stack.entries, NULL));
}

TEST(a_mixed_stacks_bounds_are_only_a_hint) {
  struct sample sample;
  sample_create(&sample,
                (struct recipe){50, 50, 9, .layout = C_SMM_B_TRANSPOSED, .format = C_SMM_MIXED_32});
  for (int hint = 0; hint < 2; ++hint) {
    sample.stack.m = sample.stack.n = sample.stack.k = hint;
    OK(c_smm_multiply(&sample.stack, NULL));
  }
  sample_expect(&sample, 2, NULL);
  sample_destroy(&sample);
}

static int start_without_cache(void **state) {
  const char *folder = getenv("C_ACC_CACHE_DIR");
  char *saved = strdup(folder ? folder : "");
  setenv("C_ACC_CACHE_DIR", "none", 1);
  start_libraries(state);
  setenv("C_ACC_CACHE_DIR", saved, 1);
  free(saved);
  return 0;
}

TEST(stacks_match_before_and_after_their_kernel_is_compiled) {
  struct sample samples[3];
  for (int i = 0; i < 3; ++i) {
    sample_create(&samples[i], (struct recipe){.m = 7 + 20 * i, .n = 30, .k = 3, .index_base = 1});
    OK(c_smm_multiply(&samples[i].stack, NULL));
  }
  OK(c_smm_prepare(&samples[1].stack, C_ACC_SELECTED, NULL));
  for (int i = 0; i < 3; ++i) {
    OK(c_smm_multiply(&samples[i].stack, NULL));
    sample_expect(&samples[i], 2, NULL);
    sample_destroy(&samples[i]);
  }
}

static struct recipe draw_recipe(int index, uint64_t *seed) {
  struct recipe recipe = {.seed = *seed,
                          .has_fractions = index % 2,
                          .type = index / 2 % TYPE_COUNT,
                          .alpha = index % 3 - 1.5 + index % 2 * I};
  int *const edges[] = {&recipe.m, &recipe.n, &recipe.k};
  for (int i = 0; i < 3; ++i) *edges[i] = 1 + random_below(seed, random_below(seed, 2) ? 30 : 110);
  recipe.count = 1 + random_below(seed, 100);
  recipe.layout = (c_smm_layout)random_below(seed, 2);
  recipe.format = (c_smm_format)random_below(seed, 4);
  recipe.index_base = random_below(seed, 2);
  recipe.order = (enum order)random_below(seed, 3);
  recipe.flags = random_below(seed, 5) ? 0 : C_SMM_DETERMINISTIC;
  return recipe;
}

/* The same stack, with arrays that are aligned to nothing more than an element. */
static c_smm_stack misaligned(c_smm_stack stack) {
  const int bytes = type_bytes(stack.type);
  stack.a = (const char *)stack.a + bytes;
  stack.b = (const char *)stack.b + bytes;
  stack.c = (char *)stack.c + bytes;
  ++stack.index_base;
  return stack;
}

/* C_ACC_TEST_SEED draws others. Where each draw needs the compiler, there are fewer. */
TEST(drawn_stacks_match) {
  const c_acc_device_info device = selected_device();
  const int draws = device.language == C_ACC_LANGUAGE_HOST ? 120
                    : device.kind == C_ACC_DEVICE_GPU      ? 24
                                                           : 8;
  const char *given = getenv("C_ACC_TEST_SEED");
  uint64_t seed = given ? strtoull(given, NULL, 10) : 2026;
  for (int i = 0; i < draws; ++i) {
    struct sample sample;
    sample_create(&sample, draw_recipe(i, &seed));
    const c_smm_stack other = sample.stack.index_base ? sample.stack : misaligned(sample.stack);
    OK(c_smm_prepare(&sample.stack, C_ACC_SELECTED, NULL));
    OK(c_smm_multiply(&sample.stack, NULL));
    OK(c_smm_multiply(&other, NULL));
    sample_expect(&sample, 2, NULL);
    sample_destroy(&sample);
  }
}

/* Kernels may start early, but a stack must still see what the one before it wrote. */
TEST(a_stack_may_read_what_the_one_before_wrote) {
  enum { EDGE = 8, BLOCK = EDGE * EDGE, ENTRIES = 4096, STEPS = 20 };
  static double blocks[STEPS + 2][BLOCK];
  static int32_t entries[ENTRIES][3];
  for (int i = 0; i < EDGE; ++i) blocks[0][i + i * EDGE] = 1.0 / ENTRIES;
  for (int i = 0; i < BLOCK; ++i) blocks[1][i] = i;
  double(*on_device)[BLOCK] = upload(blocks, sizeof blocks);
  c_smm_stack stack = {sizeof stack, ENTRIES,   upload(entries, sizeof entries),
                       on_device,    .m = EDGE, .n = EDGE,
                       .k = EDGE};
  OK(c_smm_prepare(&stack, C_ACC_SELECTED, NULL));
  for (int step = 1; step <= STEPS; ++step) {
    stack.b = on_device + step;
    stack.c = on_device + step + 1;
    OK(c_smm_multiply(&stack, NULL));
  }
  OK(c_acc_copy_to_host(blocks[0], stack.c, sizeof *blocks, NULL));
  assert_memory_equal(blocks[0], blocks[1], sizeof *blocks);
  OK(c_acc_memory_free(on_device, NULL));
  OK(c_acc_memory_free((void *)stack.entries, NULL));
}

/* The short stack may end long before the one that it overlaps. */
TEST(work_behind_two_stacks_waits_for_both) {
  struct sample sample;
  sample_create(&sample, (struct recipe){23, 23, 23, 400, .layout = C_SMM_B_TRANSPOSED});
  const double minus_one = -1;
  c_smm_stack slow = sample.stack, forth = sample.stack, back = sample.stack;
  const c_acc_device_info device = selected_device();
  if (device.language == C_ACC_LANGUAGE_CUDA && device.kind == C_ACC_DEVICE_GPU)
    slow.plan = "direct tile=fma share=1024";
  forth.count = back.count = 1;
  back.alpha = &minus_one;
  OK(c_smm_prepare(&slow, C_ACC_SELECTED, NULL));
  OK(c_smm_prepare(&forth, C_ACC_SELECTED, NULL));
  for (int times = 1; times <= 3; ++times) {
    OK(c_smm_multiply(&slow, NULL));
    OK(c_smm_multiply(&forth, NULL));
    OK(c_smm_multiply(&back, NULL));
    sample_expect(&sample, times, NULL);
  }
  sample_destroy(&sample);
}

/* Nothing lies between the stacks on their own stream, and a cache may still hold the old block. */
TEST(a_stack_sees_what_another_stream_wrote_since_the_one_before) {
  enum { STEPS = 20 };
  const double one = 1;
  c_acc_stream stream = new_stream();
  double *a = upload(&one, sizeof one), sum = 0;
  const c_smm_stack stack = {sizeof stack,
                             1,
                             upload((int32_t[3]){0}, sizeof(int32_t[3])),
                             a,
                             a,
                             upload(&sum, sizeof sum),
                             .m = 1,
                             .n = 1,
                             .k = 1};
  OK(c_smm_prepare(&stack, C_ACC_SELECTED, NULL));
  for (int step = 1; step <= STEPS; ++step) {
    OK(c_acc_copy_to_device(a, &(double){step}, sizeof *a, NULL));
    OK(c_smm_multiply(&stack, stream));
    OK(c_acc_stream_synchronize(stream));
  }
  OK(c_acc_copy_to_host(&sum, stack.c, sizeof sum, stream));
  assert_int_equal(sum, STEPS * (STEPS + 1) * (2 * STEPS + 1) / 6);
  OK(c_acc_memory_free(a, NULL));
  OK(c_acc_memory_free(stack.c, NULL));
  OK(c_acc_memory_free((void *)stack.entries, NULL));
  OK(c_acc_stream_destroy(stream));
}

int test_stacks(void) {
  const struct CMUnitTest stacks[] = {
      INITIALISED(shapes_on_both_sides_of_the_thresholds_match),
      INITIALISED(any_length_and_order_matches),
      INITIALISED(a_long_stack_of_larger_blocks_matches),
      INITIALISED(large_and_lopsided_blocks_match),
      INITIALISED(mixed_stacks_of_each_class_match),
      INITIALISED(mixed_stacks_with_one_long_edge_match),
      INITIALISED(a_compact_shape_is_as_the_header_says),
      INITIALISED(a_mixed_stack_of_empty_entries_needs_no_arrays),
      INITIALISED(a_mixed_stacks_bounds_are_only_a_hint),
      cmocka_unit_test_setup_teardown(stacks_match_before_and_after_their_kernel_is_compiled,
                                      start_without_cache, stop_libraries),
      INITIALISED(drawn_stacks_match),
      INITIALISED(a_stack_may_read_what_the_one_before_wrote),
      INITIALISED(work_behind_two_stacks_waits_for_both),
      INITIALISED(a_stack_sees_what_another_stream_wrote_since_the_one_before),
  };
  return cmocka_run_group_tests(stacks, NULL, NULL);
}
