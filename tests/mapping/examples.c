/* The examples on mapped data, run as a user runs them. */
#include "suite.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { N = 20, ROWS = (N + 1) * (N + 1) * (N + 1), TEXT_BYTES = 4096 };

/* Relative to this program, so that the build can be moved. Returns false if it was not built. */
static bool run(const char *name, const char *arguments, char text[TEXT_BYTES]) {
  char self[TEXT_BYTES] = "", path[2 * TEXT_BYTES], command[3 * TEXT_BYTES];
  assert_true(readlink("/proc/self/exe", self, sizeof self - 1) > 0);
  snprintf(path, sizeof path, "%.*s/../../bin/%s", (int)(strrchr(self, '/') - self), self, name);
  if (access(path, X_OK) != 0) return false;
  snprintf(command, sizeof command, "'%s' %s", path, arguments);
  FILE *output = popen(command, "r");
  text[fread(text, 1, TEXT_BYTES - 1, output)] = '\0';
  assert_int_equal(pclose(output), 0);
  return true;
}

static double number_after(const char *text, const char *words) {
  const char *place = strstr(text, words);
  if (!place) fail_msg("\"%s\" is not in\n%s", words, text);
  return place ? strtod(place + strlen(words), NULL) : 0;
}

static void apply_stencil(const double *vector, double *product) {
  for (int i = 0; i < ROWS; ++i) {
    product[i] = 28 * vector[i];
    for (int z = i - N * N; z <= i + N * N; z += N * N)
      for (int y = z - N; y <= z + N; y += N)
        for (int x = y - 1; x <= y + 1; ++x) product[i] -= x >= 0 && x < ROWS ? vector[x] : 0;
  }
}

static double dot(const double *a, const double *b) {
  double sum = 0;
  for (int i = 0; i < ROWS; ++i) sum += a[i] * b[i];
  return sum;
}

/* Against the textbook's iteration, without a stored matrix. */
static void check_cg(const char *name) {
  static double r[ROWS], p[ROWS], ap[ROWS];
  char text[TEXT_BYTES], words[64];
  snprintf(words, sizeof words, "%d", N);
  if (!run(name, words, text)) SKIP("it was not built");
  for (int i = 0; i < ROWS; ++i) p[i] = 100000;
  apply_stencil(p, ap);
  for (int i = 0; i < ROWS; ++i) p[i] = r[i] = 1 - ap[i];
  for (int iteration = 0; iteration <= 30; ++iteration) {
    const double square = dot(r, r);
    snprintf(words, sizeof words, "iteration %d: residual", iteration);
    if (iteration % 10 == 0) assert_true(fabs(number_after(text, words) / sqrt(square) - 1) < 1e-5);
    apply_stencil(p, ap);
    const double alpha = square / dot(p, ap);
    for (int i = 0; i < ROWS; ++i) r[i] -= alpha * ap[i];
    const double beta = dot(r, r) / square;
    for (int i = 0; i < ROWS; ++i) p[i] = r[i] + beta * p[i];
  }
  assert_true(number_after(text, "iteration 100: residual") < 1e-9);
  assert_true(number_after(text, "solution: residual") < 1e-6);
}

TEST(example_cg_c_converges_like_the_textbook) { check_cg("cg_c"); }

TEST(example_cg_fortran_converges_like_the_textbook) { check_cg("cg_fortran"); }

/* The program checks its own transforms. */
TEST(example_resolutions_reuses_its_graphs_and_leaves_the_table_empty) {
  char text[TEXT_BYTES];
  if (!run("resolutions", "2 0 3 1", text)) SKIP("it was not built");
  assert_string_equal(text + strlen(text) - strlen(" 4 graphs\n0 mappings\n"),
                      " 4 graphs\n0 mappings\n");
}

int test_examples(void) {
  const struct CMUnitTest examples[] = {
      cmocka_unit_test(example_cg_c_converges_like_the_textbook),
      cmocka_unit_test(example_cg_fortran_converges_like_the_textbook),
      cmocka_unit_test(example_resolutions_reuses_its_graphs_and_leaves_the_table_empty),
  };
  return cmocka_run_group_tests(examples, NULL, NULL);
}
