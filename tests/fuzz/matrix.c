/* A matrix's file is refused by name, or else it gives blocks that c_bsm_set takes. */
#include "bsm/files/load.h"
#include "fuzzer.h"

#include <string.h>

static void check_blocks(const struct loaded *loaded) {
  const struct sizes *rows = &loaded->sizes[ROWS], *columns = &loaded->sizes[COLUMNS];
  const struct gathering *blocks = &loaded->blocks;
  HOLDS(loaded->symmetry == C_BSM_GENERAL || sizes_are_equal(rows, columns));
  HOLDS(blocks->row_starts[0] == 0 && blocks->row_starts[rows->count] == blocks->count);
  int64_t elements = 0;
  for (int32_t row = 0; row < rows->count; ++row) {
    HOLDS(rows->of[row] >= 0 && rows->of[row] <= C_SMM_MAX_EDGE);
    int32_t least = loaded->symmetry == C_BSM_GENERAL ? 0 : row;
    for (int64_t at = blocks->row_starts[row]; at < blocks->row_starts[row + 1]; ++at) {
      const int32_t column = blocks->columns[at];
      HOLDS(column >= least && column < columns->count && columns->of[column] <= C_SMM_MAX_EDGE);
      least = column + 1;
      elements += rows->of[row] * columns->of[column];
    }
  }
  HOLDS(elements == blocks->elements);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
  const c_bsm_file file = {.size = sizeof file, .path = "fuzzed"};
  write_file(file.path, data, bytes);
  struct loaded loaded;
  if (load_file(&file, 1 << 24, &loaded) == C_ACC_SUCCESS)
    check_blocks(&loaded);
  else
    HOLDS(strstr(c_acc_error_message(), file.path));
  loaded_destroy(&loaded);
  return 0;
}
