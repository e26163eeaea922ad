#include "table.h"

#include "common/arithmetic.h"
#include "common/status.h"
#include "smm/base/settings.h"
#include "table_text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_TABLE_BYTES = 16 << 20 };

extern const char embedded_h100_csv[];

static char *embedded_text, *users_text;
static struct table_rows rows; /* sorted by key, with one row for each */

static int name_letter(const char *name) { return *name == ':' ? 0 : ascii_lower(*name); }

static int compare_keys(const void *left, const void *right) {
  const struct table_key *a = left, *b = right;
  const int differences[] = {a->m - b->m,       a->n - b->n,           a->k - b->k,
                             a->type - b->type, a->layout - b->layout, a->language - b->language};
  for (size_t i = 0; i < COUNT_OF(differences); ++i)
    if (differences[i]) return differences[i];
  const char *x = a->architecture, *y = b->architecture;
  while (name_letter(x) && name_letter(x) == name_letter(y)) ++x, ++y;
  return name_letter(x) - name_letter(y);
}

static int compare_rows(const void *left, const void *right) {
  const struct table_row *a = left, *b = right;
  const int order = compare_keys(&a->key, &b->key);
  return order ? order : a->rank < b->rank ? -1 : 1;
}

static void keep_latest(void) {
  if (!rows.count) return;
  qsort(rows.items, rows.count, sizeof *rows.items, compare_rows);
  size_t last = 0;
  for (size_t i = 1; i < rows.count; ++i) {
    last += compare_keys(&rows.items[last].key, &rows.items[i].key) != 0;
    rows.items[last] = rows.items[i];
  }
  rows.count = last + 1;
}

static c_acc_status cannot_read(const char *path) {
  return FAIL(errno == ENOMEM ? C_ACC_ERROR_OUT_OF_MEMORY : C_ACC_ERROR_ARGUMENT,
              "cannot read the tuning table %s: %s", path, strerror(errno));
}

static c_acc_status read_file(const char *path, FILE *file) {
  users_text = malloc(MAX_TABLE_BYTES + 1); /* only the pages that are written take memory */
  if (!users_text) return FAIL_NO_HOST_MEMORY();
  const size_t bytes = fread(users_text, 1, MAX_TABLE_BYTES + 1, file);
  if (ferror(file)) return cannot_read(path);
  if (bytes > MAX_TABLE_BYTES)
    return FAIL(C_ACC_ERROR_ARGUMENT, "the tuning table %s is larger than %d MiB", path,
                MAX_TABLE_BYTES >> 20);
  users_text[bytes] = '\0';
  c_acc_log(1, "tuning table: %s", path);
  return table_text_read(path, users_text, bytes, &rows);
}

static c_acc_status read_users(const char *path) {
  if (!settings.table_is_named && access(path, F_OK) != 0) return C_ACC_SUCCESS;
  FILE *file = fopen(path, "re");
  if (!file) return cannot_read(path);
  const c_acc_status status = read_file(path, file);
  fclose(file);
  return status;
}

c_acc_status table_load(void) {
  if (!settings.uses_tables) return C_ACC_SUCCESS;
  embedded_text = strdup(embedded_h100_csv);
  if (!embedded_text) return FAIL_NO_HOST_MEMORY();
  TRY(table_text_read("h100.csv", embedded_text, strlen(embedded_text), &rows));
  if (*settings.table_path) TRY(read_users(settings.table_path));
  keep_latest();
  return C_ACC_SUCCESS;
}

void table_unload(void) {
  free(rows.items);
  free(embedded_text);
  free(users_text);
  rows = (struct table_rows){0};
  embedded_text = users_text = NULL;
}

const struct plan *table_find(const c_acc_device_info *device, const struct problem *problem) {
  if (!rows.count) return NULL;
  const struct table_key key = {device->architecture,
                                (int)device->language,
                                (int)problem->type,
                                (int)problem->layout,
                                problem->m,
                                problem->n,
                                problem->k};
  const struct table_row *row = bsearch(&key, rows.items, rows.count, sizeof *row, compare_keys);
  return row && !row->is_heuristic ? &row->plan : NULL;
}
