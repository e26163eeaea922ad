#include "scratch.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

static char folder[PATH_MAX];
static int home;

int enter_scratch(void **state) {
  start_bsm(state);
  snprintf(folder, sizeof folder, P_tmpdir "/c_acc-files-XXXXXX");
  home = open(".", O_PATH);
  return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  return remove(path);
}

int leave_scratch(void **state) {
  assert_int_equal(fchdir(home), 0);
  close(home);
  assert_int_equal(nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
  return stop_bsm(state);
}

const char *data_path(const char *name) {
  static char path[PATH_MAX];
  const char *chosen = getenv("TEST_DATA");
  snprintf(path, sizeof path, "%s/%s", chosen ? chosen : DATA_FOLDER, name);
  return path;
}

void put_bytes(const char *path, const void *data, size_t bytes) {
  remove(path); /* to truncate it would wait for the disk */
  FILE *file = fopen(path, "w");
  assert_non_null(file);
  assert_int_equal(fwrite(data, 1, bytes, file), bytes);
  assert_int_equal(fclose(file), 0);
}

void put_text(const char *path, const char *text) { put_bytes(path, text, strlen(text)); }

char *bytes_of(const char *path, size_t *bytes) {
  static char content[1 << 16];
  FILE *file = fopen(path, "r");
  assert_non_null(file);
  const size_t count = fread(content, 1, sizeof content - 1, file);
  assert_true(feof(file));
  fclose(file);
  content[count] = '\0';
  if (bytes) *bytes = count;
  return content;
}

c_acc_status read_as(const char *path, struct sizes rows, struct sizes columns,
                     c_bsm_matrix *matrix) {
  const c_bsm_file file = {sizeof file, path,       rows.count,  columns.count,
                           rows.of,     columns.of, tested_ranks};
  return c_bsm_read(&file, matrix, NULL);
}

c_bsm_matrix read_path(const char *path) {
  c_bsm_matrix matrix = NULL;
  OK(read_as(path, NO_SIZES, NO_SIZES, &matrix));
  return matrix;
}

bool has_xz(void) {
  c_bsm_matrix matrix = NULL;
  return read_as(data_path("h2o2-S.mtx.xz"), NO_SIZES, NO_SIZES, &matrix) == C_ACC_SUCCESS ||
         !strstr(c_acc_error_message(), "built without liblzma");
}

struct dense elements_of(c_bsm_matrix matrix) {
  SCOPED struct sparse blocks = sparse_download(matrix, NULL);
  return dense_of(&blocks, C_BSM_NONE);
}

void expect_elements(c_bsm_matrix matrix, int height, int width, const double complex *wanted) {
  SCOPED_DENSE struct dense found = elements_of(matrix);
  assert_int_equal(found.height, height);
  assert_int_equal(found.width, width);
  for (int i = 0; i < height; ++i)
    for (int j = 0; j < width; ++j) {
      const double complex x = DENSE_AT(&found, i, j), y = wanted[i * width + j];
      if (x != y)
        fail_msg("element (%d, %d) is %.17g%+.17gi, but should be %.17g%+.17gi", i, j, creal(x),
                 cimag(x), creal(y), cimag(y));
    }
}

void expect_row_sizes(c_bsm_matrix matrix, struct sizes wanted) {
  const c_bsm_info info = info_of(matrix);
  assert_int_equal(info.block_rows, wanted.count);
  assert_memory_equal(info.row_sizes, wanted.of, (size_t)wanted.count * sizeof *wanted.of);
}
