#include "download.h"

#include "common/shape.h"
#include "common/status.h"

#include <stdio.h>
#include <stdlib.h>

static c_acc_status fetch_pattern(c_bsm_matrix matrix, struct download *download) {
  c_bsm_info info = {.size = sizeof info};
  TRY(c_bsm_query(matrix, &info));
  struct block_list *blocks = &download->blocks;
  blocks->shape = shape_from(&info);
  TRY(block_list_allocate(blocks, info.blocks));
  download->row_starts = new_array(info.block_rows + 1, sizeof *download->row_starts);
  download->offsets = new_array(info.blocks + 1, sizeof *download->offsets);
  if (!download->row_starts || !download->offsets) return FAIL_NO_HOST_MEMORY();
  download->offsets[info.blocks] = info.elements;
  const c_bsm_output output = {.size = sizeof output,
                               .count = info.blocks,
                               .row_starts = download->row_starts,
                               .rows = blocks->rows,
                               .columns = blocks->columns,
                               .offsets = download->offsets};
  return c_bsm_get(matrix, &output, NULL);
}

c_acc_status download_begin(c_bsm_matrix matrix, struct download *download) {
  TRY(fetch_pattern(matrix, download));
  c_bsm_view view = {.size = sizeof view};
  TRY(c_bsm_view_open(matrix, 0, &view, NULL));
  download->is_viewing = true;
  download->array = view.values;
  download->packing = (struct packing){.list = &download->blocks, .offsets = download->offsets};
  return packing_open_ring(&download->packing);
}

static void fill_with_nan(const struct block_list *blocks) {
  const c_smm_type type = blocks->shape.type;
  for (int64_t i = 0; i < blocks->count; ++i) {
    const int64_t reals = blocks->values[i] ? block_elements(blocks, i) * type_parts(type) : 0;
    for (int64_t at = 0; at < reals; ++at) real_set(type, blocks->values[i], (size_t)at, NAN);
  }
}

c_acc_status download_values(const struct download *download) {
  const c_acc_status status = packing_scatter(&download->packing, download->array);
  if (status != C_ACC_SUCCESS) fill_with_nan(&download->blocks);
  return named("the result is lost, and is filled with NaN", status);
}

c_acc_status download_end(const struct download *download, c_bsm_matrix matrix,
                          c_acc_status status) {
  char cause[1024];
  snprintf(cause, sizeof cause, "%s", c_acc_error_message());
  packing_close_ring(&download->packing);
  if (download->is_viewing) c_bsm_view_close(matrix, NULL);
  c_bsm_destroy(matrix);
  block_list_free(&download->blocks);
  free(download->row_starts);
  free(download->offsets);
  return status == C_ACC_SUCCESS ? status : FAIL(status, "%s", cause);
}
