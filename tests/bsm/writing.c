/* c_bsm_write. */
#include "scratch.h"
#include "triangle.h"

#include <float.h>
#include <glob.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const char hermitian_text[] = "%%MatrixMarket matrix coordinate complex hermitian\n"
                                     "% c_acc version: 1\n"
                                     "% c_acc row sizes: 2 1\n"
                                     "% c_acc column sizes: 2 1\n"
                                     "3 3 3\n"
                                     "1 1 0.10000000000000001 0\n"
                                     "2 1 1.5 -2\n"
                                     "3 2 -3 4\n";

static c_bsm_matrix hermitian(void) {
  put_text("given", hermitian_text);
  c_bsm_matrix matrix = read_path("given");
  assert_int_equal(unlink("given"), 0);
  return matrix;
}

static size_t count_of_files(void) {
  glob_t found;
  assert_int_equal(glob("*", GLOB_PERIOD, NULL, &found), 0);
  const size_t count = found.gl_pathc - 2; /* less . and .. */
  globfree(&found);
  return count;
}

static void check_round_trip(c_smm_type type, c_bsm_symmetry symmetry, const char *path) {
  const struct sizes rows = SIZES(13, 0, 5, 1, 30), columns = symmetry ? rows : SIZES(3, 20, 7);
  SCOPED struct sparse blocks = sparse_random(type, rows, columns, 70, 3);
  sparse_scale(&blocks, 1.0 / 3);
  if (symmetry) sparse_keep_triangle(&blocks, symmetry);
  c_bsm_matrix matrix = sparse_upload(&blocks, NULL);
  OK(c_bsm_write(matrix, path, NULL));
  c_bsm_matrix again = read_path(path);
  expect_row_sizes(again, rows);
  assert_int_equal(info_of(again).symmetry, info_of(matrix).symmetry);
  SCOPED_DENSE struct dense before = elements_of(matrix), after = elements_of(again);
  assert_int_equal(after.width, before.width);
  for (int i = 0; i < before.height * before.width; ++i)
    assert_true(before.values[i] == after.values[i]);
}

TEST(a_matrix_comes_back_as_it_was) {
  for (int type = 0; type < tested_types(); ++type)
    for (int symmetry = C_BSM_GENERAL; symmetry <= C_BSM_HERMITIAN; ++symmetry)
      check_round_trip((c_smm_type)type, (c_bsm_symmetry)symmetry, "m.mtx");
  if (!has_xz()) SKIP("the library was built without liblzma");
  check_round_trip(C_SMM_DOUBLE, C_BSM_GENERAL, "m.mtx.XZ");
  assert_memory_equal(bytes_of("m.mtx.XZ", NULL) + 1, "7zXZ", 4);
}

TEST(extreme_values_keep_their_bits) {
  const double values[] = {-0.0,     0,         DBL_TRUE_MIN, DBL_MIN, -DBL_MAX,
                           INFINITY, -INFINITY, NAN,          1e23};
  double found[COUNT_OF(values)];
  const int32_t first = 0;
  c_bsm_matrix matrix = new_matrix(C_SMM_DOUBLE, SIZES(3), SIZES(3));
  const c_bsm_input input = {sizeof input,      .count = 1,       .rows = &first,
                             .columns = &first, .values = values, .elements = COUNT_OF(values)};
  OK(c_bsm_set(matrix, &input, NULL));
  OK(c_bsm_write(matrix, "m", NULL));
  const c_bsm_output output = {sizeof output, .values = found, .elements = COUNT_OF(found)};
  OK(c_bsm_get(read_path("m"), &output, NULL));
  assert_memory_equal(found, values, sizeof values);
}

TEST(a_file_keeps_its_mode_and_its_links) {
  c_bsm_matrix matrix = hermitian();
  struct stat status;
  assert_int_equal(mkdir("in", 0700) | symlink("m", "in/link") | symlink("in/link", "link"), 0);
  const mode_t mask = umask(027);
  OK(c_bsm_write(matrix, "link", NULL));
  umask(mask);
  assert_true(lstat("in/m", &status) == 0 && status.st_mode == (S_IFREG | 0640));

  put_text("in/m", "old");
  assert_int_equal(chmod("in/m", 0604), 0);
  OK(c_bsm_write(matrix, "link", NULL));
  assert_string_equal(bytes_of("in/m", NULL), hermitian_text);
  assert_true(lstat("in/m", &status) == 0 && status.st_mode == (S_IFREG | 0604));
  assert_true(lstat("link", &status) == 0 && S_ISLNK(status.st_mode));
  assert_int_equal(count_of_files(), 2);
}

/* A limit on the size of files stands in for the full disk. Its signal must not end the process. */
TEST(a_failed_write_loses_nothing) {
  c_bsm_matrix matrix = hermitian();
  OK(c_bsm_write(matrix, "m", NULL)); /* so that no kernel is compiled under the limit */
  put_text("m", "old");
  struct rlimit limit;
  getrlimit(RLIMIT_FSIZE, &limit);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, limit.rlim_max});
  const c_acc_status created = c_bsm_write(matrix, "new", NULL);
  const c_acc_status replaced = c_bsm_write(matrix, "m", NULL);
  setrlimit(RLIMIT_FSIZE, &limit);
  assert_int_equal(created, C_ACC_ERROR_FILE);
  REFUSED(replaced, C_ACC_ERROR_FILE, "cannot write m: File too large");
  assert_string_equal(bytes_of("m", NULL), "old");
  assert_int_equal(count_of_files(), 1);

  assert_int_equal(symlink("loop", "loop"), 0);
  REFUSED(c_bsm_write(matrix, "loop", NULL), C_ACC_ERROR_FILE, "symbolic links");
  REFUSED(c_bsm_write(matrix, "absent/m", NULL), C_ACC_ERROR_FILE, "absent/m: No such file");
  REFUSED(c_bsm_write(matrix, ".", NULL), C_ACC_ERROR_FILE, "Is a directory");
  REFUSED(c_bsm_write(matrix, NULL, NULL), C_ACC_ERROR_ARGUMENT, "path is NULL");
}

TEST(a_pipe_is_written_to_and_read_from) {
  int ends[2];
  char path[32];
  assert_int_equal(pipe(ends), 0);
  snprintf(path, sizeof path, "/dev/fd/%d", ends[1]);
  OK(c_bsm_write(hermitian(), path, NULL));
  close(ends[1]);
  snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
  OK(c_bsm_write(read_path(path), "m", NULL));
  close(ends[0]);
  assert_string_equal(bytes_of("m", NULL), hermitian_text);
}

/* Turkish has a decimal comma, and an I whose lower case is not i. */
TEST(the_locale_changes_no_number_or_word) {
  if (selected_device().language != C_ACC_LANGUAGE_HOST) SKIP("the host is enough");
  if (system("localedef -i tr_TR -f ISO-8859-9 ./tr_TR") != 0) SKIP("it needs the package locales");
  char here[PATH_MAX];
  assert_non_null(getcwd(here, sizeof here));
  put_text("m",
           "%%MATRIXMARKET MATRIX ARRAY REAL GENERAL\n2 1\n0.5000000000000000000000000\nINF\n");
  setenv("LOCPATH", here, 1);
  assert_non_null(setlocale(LC_ALL, "tr_TR"));
  OK(c_bsm_write(read_path("m"), "m", NULL));
  const char point = *localeconv()->decimal_point;
  setlocale(LC_ALL, "C");
  unsetenv("LOCPATH");
  assert_int_equal(point, ',');
  assert_non_null(strstr(bytes_of("m", NULL), "\n1 1 0.5\n2 1 inf\n"));
}

int test_writing(void) {
  const struct CMUnitTest tests[] = {IN_SCRATCH(a_matrix_comes_back_as_it_was),
                                     IN_SCRATCH(extreme_values_keep_their_bits),
                                     IN_SCRATCH(a_file_keeps_its_mode_and_its_links),
                                     IN_SCRATCH(a_failed_write_loses_nothing),
                                     IN_SCRATCH(a_pipe_is_written_to_and_read_from),
                                     IN_SCRATCH(the_locale_changes_no_number_or_word)};
  return cmocka_run_group_tests_name("writing", tests, NULL, NULL);
}
