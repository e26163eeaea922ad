/* A tuning table is refused by name, or else its shapes are within the limits, and its plans can be
 * written and read again. */
#include "fuzzer.h"
#include "smm/tuning/table_text.h"

#include <string.h>

static void check_row(const struct table_row *row) {
  const struct table_key *key = &row->key;
  HOLDS(*key->architecture && key->m > 0 && key->n > 0 && key->k >= 0);
  HOLDS(key->m <= C_SMM_MAX_EDGE && key->n <= C_SMM_MAX_EDGE && key->k <= C_SMM_MAX_EDGE);
  if (row->is_heuristic) return;
  char text[C_SMM_MAX_PLAN_BYTES], again[C_SMM_MAX_PLAN_BYTES];
  struct plan plan;
  plan_print(&row->plan, text);
  HOLDS(plan_parse(text, &plan) == C_ACC_SUCCESS);
  plan_print(&plan, again);
  HOLDS(strcmp(text, again) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
  struct table_rows rows = {0};
  char *text = calloc(bytes + 1, 1);
  HOLDS(text);
  if (table_text_read("fuzzed.csv", memcpy(text, data, bytes), bytes, &rows) != C_ACC_SUCCESS)
    HOLDS(strstr(c_acc_error_message(), "fuzzed.csv"));
  for (size_t i = 0; i < rows.count; ++i) check_row(&rows.items[i]);
  free(rows.items);
  free(text);
  return 0;
}
