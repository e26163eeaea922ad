/* The host's own ways with a stack: its patches, its bounds on generated code, and its use of the
 * caller's thread. */
#include "../sample.h"

#include <pthread.h>
#include <stdio.h>

static bool can_run(struct recipe recipe) {
  const c_smm_stack stack = {
      sizeof stack,        .m = recipe.m,           .n = recipe.n,           .k = recipe.k,
      .type = recipe.type, .layout = recipe.layout, .format = recipe.format, .plan = recipe.plan};
  const c_acc_status status = c_smm_prepare(&stack, C_ACC_SELECTED, NULL);
  if (status != C_ACC_ERROR_UNSUPPORTED) OK(status);
  return status == C_ACC_SUCCESS;
}

/* The edges reach every size of patch with every ending, and k every rest of the unrolled loops. */
static void check_patches(struct recipe recipe, int most_rows, int most_columns) {
  for (recipe.m = 1; recipe.m <= most_rows; ++recipe.m)
    for (recipe.n = 1; recipe.n <= most_columns; ++recipe.n) {
      recipe.k = 1 + (recipe.m + recipe.n / 2) % 11;
      recipe.count = 5;
      check_recipe(recipe);
    }
  /* A run that is cut into several batches and windows, and blocks that are cut into tiles. */
  recipe.order = ORDER_ONE_RUN;
  recipe.m = 13, recipe.n = 14, recipe.k = 15, recipe.count = 300;
  check_recipe(recipe);
  recipe.m = 97, recipe.n = 193, recipe.k = 9, recipe.count = 3;
  check_recipe(recipe);
}

TEST(each_patch_of_avx2_matches) {
  if (!can_run((struct recipe){1, 1, 1, .plan = "avx2"})) SKIP("the processor has no AVX2");
  for (c_smm_layout layout = C_SMM_B_NORMAL; layout <= C_SMM_B_TRANSPOSED; ++layout) {
    check_patches((struct recipe){.layout = layout, .plan = "avx2"}, 29, 19);
    check_patches((struct recipe){.type = C_SMM_FLOAT, .layout = layout, .plan = "avx2"}, 41, 19);
  }
}

TEST(each_patch_of_avx512_matches) {
  const struct recipe recipe = {1, 1, 1, .layout = C_SMM_B_TRANSPOSED, .plan = "avx512"};
  if (!can_run(recipe)) SKIP("the processor has no AVX-512");
  check_patches(recipe, 49, 27);
}

static size_t executable_bytes(void) {
  FILE *maps = fopen("/proc/self/maps", "re");
  assert_non_null(maps);
  size_t bytes = 0, start = 0, end = 0;
  char rights[5];
  while (fscanf(maps, "%zx-%zx %4s%*[^\n]", &start, &end, rights) == 3)
    if (rights[2] == 'x') bytes += end - start;
  fclose(maps);
  return bytes;
}

/* This stack has some 8,000 shapes, each of which would get at least a page of code. */
TEST(a_mixed_stack_of_many_shapes_generates_little_code) {
  const struct recipe recipe = {24, 24, 24, 16000, .format = C_SMM_MIXED_32, .plan = "libxsmm"};
  if (!can_run(recipe)) SKIP("libxsmm is not built in");
  const size_t before = executable_bytes();
  check_recipe(recipe);
  assert_in_range(executable_bytes() - before, 1, 16 << 20);
}

static void *multiply_sample(void *sample) {
  const c_acc_status status = c_smm_multiply(&((struct sample *)sample)->stack, NULL);
  return status == C_ACC_SUCCESS && c_acc_stream_synchronize(NULL) == C_ACC_SUCCESS ? sample : NULL;
}

TEST(each_family_runs_on_64_kib_of_stack) {
  static const char *const families[] = {"avx512", "avx2", "libxsmm", "loops"};
  pthread_attr_t small;
  pthread_attr_init(&small);
  if (pthread_attr_setstacksize(&small, 64 << 10) != 0) SKIP("threads here have larger stacks");
  pthread_attr_setguardsize(&small, 1 << 20); /* which no frame can jump */
  for (size_t i = 0; i < 2 * COUNT_OF(families); ++i) {
    const c_smm_format format = i % 2 ? C_SMM_MIXED_32 : C_SMM_UNIFORM_32;
    struct recipe recipe = {1,
                            1,
                            1,
                            9,
                            .layout = C_SMM_B_TRANSPOSED,
                            .format = format,
                            .alpha = 2,
                            .plan = families[i / 2]};
    if (!can_run(recipe)) continue;
    recipe.m = 89, recipe.n = 101, recipe.k = 7; /* so that its kernel is made on that thread too */
    struct sample sample;
    sample_create(&sample, recipe);
    pthread_t thread;
    void *result = NULL;
    assert_int_equal(pthread_create(&thread, &small, multiply_sample, &sample), 0);
    pthread_join(thread, &result);
    assert_non_null(result);
    sample_expect(&sample, 1, NULL);
    sample_destroy(&sample);
  }
  pthread_attr_destroy(&small);
}

TEST(statistics_of_many_shapes_come_in_any_order) {
  enum { SHAPES = 300 };
  for (int k = 1; k <= SHAPES; ++k) check_recipe((struct recipe){1, 1, k, 1, .plan = "loops"});
  for (int i = 0; i < SHAPES; ++i) {
    c_smm_statistics statistics = {.size = sizeof statistics};
    const int index = i * 7 % SHAPES;
    OK(c_smm_statistics_query(index, &statistics));
    assert_int_equal(statistics.k, index + 1);
  }
}

int main(void) {
  const int absence = choose_backend("host");
  if (absence) return absence;
  const struct CMUnitTest tests[] = {
      INITIALISED(each_patch_of_avx2_matches), INITIALISED(each_patch_of_avx512_matches),
      INITIALISED(each_family_runs_on_64_kib_of_stack),
      INITIALISED(a_mixed_stack_of_many_shapes_generates_little_code),
      INITIALISED(statistics_of_many_shapes_come_in_any_order)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
