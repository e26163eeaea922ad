/* test_block_sparse BACKEND: the program of examples/block_sparse, run as a user runs it. */
#include "../../examples/block_sparse/check.h"
#include "../support.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TEXT_BYTES = 8192 };

static char output[TEXT_BYTES];

/* Returns the exit status. The path is relative to this program, so that the build can be moved. */
static int run(const char *arguments) {
  char self[TEXT_BYTES] = "", command[2 * TEXT_BYTES];
  assert_true(readlink("/proc/self/exe", self, sizeof self - 1) > 0);
  snprintf(command, sizeof command, "'%.*s/../../bin/block_sparse' %s 2>&1",
           (int)(strrchr(self, '/') - self), self, arguments);
  FILE *pipe = popen(command, "r");
  assert_non_null(pipe);
  output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
  const int status = pclose(pipe);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void expect_output(const char *words) {
  if (!strstr(output, words)) fail_msg("\"%s\" is not in\n%s", words, output);
}

static struct model model_of(const char *arguments) {
  char text[TEXT_BYTES], *rest = text, *words[4] = {0};
  snprintf(text, sizeof text, "%s", arguments);
  int count = 1;
  while (rest && count < (int)COUNT_OF(words)) words[count++] = strsep(&rest, " ");
  return model_from_arguments(count, words, C_ACC_DEVICE_CPU);
}

static bool has_product(const struct model *model, int i, int j, int k) {
  return model_has_block(model, FACTOR_A, i, k) && model_has_block(model, FACTOR_B, j, k);
}

/* The program checks its product itself. This also checks the flops that it reports. */
static void expect_product(const char *arguments) {
  const struct model model = model_of(arguments);
  double flops = 0;
  for (int i = 0; i < model.blocks; ++i)
    for (int j = 0; j < model.blocks; ++j)
      for (int k = 0; k < model.blocks; ++k)
        if (has_product(&model, i, j, k))
          flops += 2.0 * model.sizes[i] * model.sizes[j] * model.sizes[k];
  const int status = run(arguments);
  char words[64];
  snprintf(words, sizeof words, "\n%.0f flops in ", flops);
  expect_output(words);
  expect_output("the product is correct");
  assert_int_equal(status, 0);
}

TEST(blocks_of_one_size) { expect_product("23 9"); }

/* A panel has more stacks than there are buffers. */
TEST(many_stacks_of_mixed_sizes) { expect_product("1,3,2 80 90"); }

TEST(empty_panels_and_absent_blocks) {
  expect_product("5,13 2 100");
  expect_product("5,13 30 5");
  expect_product("5,13 7 0");
}

TEST(bad_arguments_are_explained) {
  static const char *const bad[] = {"0", "5,", "5,x", "23 0", "23 2001", "23 9 101", "23 9 80 1"};
  for (size_t i = 0; i < COUNT_OF(bad); ++i) {
    assert_int_equal(run(bad[i]), EXIT_FAILURE);
    expect_output("arguments: [SIZES [BLOCKS [PERCENT]]]");
  }
  assert_int_equal(run("1000 47"), EXIT_FAILURE);
  expect_output("more than 46340 rows");
}

static void add_by_loops(const struct model *model, struct matrix *c, int i, int j, int k) {
  double a[9], b[9], *block = c->values + matrix_place_of(c, i, j);
  matrix_add_block(c, model, i, j);
  const int m = model->sizes[i], n = model->sizes[j];
  model_write_block(model, FACTOR_A, i, k, a);
  model_write_block(model, FACTOR_B, j, k, b);
  for (int at = 0; at < m * n; ++at)
    for (int l = 0; l < model->sizes[k]; ++l) block[at] += a[at % m + l * m] * b[at / m + l * n];
}

TEST(the_check_notices_any_wrong_element_and_a_missing_block) {
  enum { BLOCKS = 4, ELEMENTS = 10 * 10 };
  const struct model model = model_of("2,3 4 70");
  struct matrix c = matrix_create(BLOCKS, (struct range){0, BLOCKS});
  matrix_reserve(&c, ELEMENTS);
  memset(c.values, 0, sizeof(double[ELEMENTS]));
  for (int i = 0; i < BLOCKS; ++i)
    for (int j = 0; j < BLOCKS; ++j)
      for (int k = 0; k < BLOCKS; ++k)
        if (has_product(&model, i, j, k)) add_by_loops(&model, &c, i, j, k);
  assert_true(check_product(&model, &c));
  for (int i = 0; i < c.elements; ++i) {
    c.values[i] += 1;
    assert_false(check_product(&model, &c));
    c.values[i] -= 1;
  }
  c.offsets[0] = ABSENT;
  assert_false(check_product(&model, &c));
  matrix_destroy(&c);
}

int main(int argc, char **argv) {
  const int unusable = choose_backend(argc > 1 ? argv[1] : "host");
  if (unusable) return unusable;
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(blocks_of_one_size),
      cmocka_unit_test(many_stacks_of_mixed_sizes),
      cmocka_unit_test(empty_panels_and_absent_blocks),
      cmocka_unit_test(bad_arguments_are_explained),
      INITIALISED(the_check_notices_any_wrong_element_and_a_missing_block),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
