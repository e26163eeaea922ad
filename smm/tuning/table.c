#include "table.h"

#include "common/status.h"
#include "smm/base/settings.h"
#include "table_text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern const char embedded_h100_csv[];

static char *embedded_text, *users_text;
static struct table_rows rows; /* sorted by key, with one row for each */

static int compare_key_with_row(const void *key, const void *row) {
  return table_key_compare(key, &((const struct table_row *)row)->key);
}

static int compare_rows(const void *left, const void *right) {
  const struct table_row *a = left, *b = right;
  const int order = table_key_compare(&a->key, &b->key);
  return order ? order : a->position < b->position ? -1 : 1;
}

/* Sorts the rows, and keeps only the last one that was read for each key. */
static void keep_latest(void) {
  if (!rows.count) return;
  qsort(rows.items, rows.count, sizeof *rows.items, compare_rows);
  size_t last = 0;
  for (size_t i = 1; i < rows.count; ++i) {
    last += table_key_compare(&rows.items[last].key, &rows.items[i].key) != 0;
    rows.items[last] = rows.items[i];
  }
  rows.count = last + 1;
}

static c_acc_status read_users(const char *path) {
  if (!settings.table_is_named && access(path, F_OK) != 0) return C_ACC_SUCCESS;
  FILE *file = fopen(path, "re");
  if (!file)
    return FAIL(errno == ENOMEM ? C_ACC_ERROR_OUT_OF_MEMORY : C_ACC_ERROR_ARGUMENT,
                "cannot read the tuning table %s: %s", path, strerror(errno));
  size_t bytes = 0;
  const c_acc_status status = table_text_load(path, file, &users_text, &bytes);
  fclose(file);
  TRY(status);
  c_acc_log(1, "tuning table: %s", path);
  return table_text_read(path, users_text, bytes, &rows);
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
  const struct table_row *row =
      bsearch(&key, rows.items, rows.count, sizeof *row, compare_key_with_row);
  return row && !row->is_heuristic ? &row->plan : NULL;
}
