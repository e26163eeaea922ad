#include "fetch.h"

#include "common/shape.h"
#include "common/status.h"
#include "common/type.h"

#include <stdlib.h>

/* Appends the blocks that this rank has of the matrix. */
static c_acc_status append(c_bsm_matrix matrix, struct fetched *fetched, c_acc_stream stream) {
  c_bsm_info info = {.size = sizeof info};
  TRY(c_bsm_query(matrix, &info));
  const c_bsm_output output = {.size = sizeof output,
                               .count = info.blocks,
                               .rows = fetched->rows + fetched->blocks,
                               .columns = fetched->columns + fetched->blocks,
                               .values =
                                   fetched->values + fetched->elements * type_bytes(info.type),
                               .elements = info.elements};
  fetched->blocks += info.blocks;
  fetched->elements += info.elements;
  return c_bsm_get(matrix, &output, stream);
}

struct row_range {
  int64_t first_row, end_row;
};

static int first_rank_takes(int32_t row, int32_t column, void *context) {
  const struct row_range *range = context;
  (void)column;
  return row >= range->first_row && row < range->end_row ? 0 : -1;
}

/* The first rank's device has room for about as many rows at a time as it owns. */
static c_acc_status take_in_parts(c_bsm_matrix matrix, const c_bsm_info *info, int64_t parts,
                                  c_bsm_matrix part, struct fetched *fetched, c_acc_stream stream) {
  for (int64_t at = 0; at < parts; ++at) {
    struct row_range range = {info->block_rows * at / parts, info->block_rows * (at + 1) / parts};
    const c_bsm_selection selection = {sizeof selection, first_rank_takes, .context = &range};
    TRY(c_bsm_take(matrix, &selection, part, stream));
    if (fetched->is_here) TRY(append(part, fetched, stream));
  }
  return C_ACC_SUCCESS;
}

c_acc_status fetch(c_bsm_matrix matrix, const c_bsm_info *info, struct fetched *fetched,
                   c_acc_stream stream) {
  c_bsm_ranks_info ranks = {.size = sizeof ranks, .count = 1};
  if (info->ranks) TRY(c_bsm_ranks_query(info->ranks, &ranks));
  fetched->is_here = ranks.rank == 0;
  if (fetched->is_here) {
    fetched->rows = malloc(((size_t)info->all_blocks + 1) * sizeof *fetched->rows);
    fetched->columns = malloc(((size_t)info->all_blocks + 1) * sizeof *fetched->columns);
    fetched->values = malloc(((size_t)info->all_elements + 1) * (size_t)type_bytes(info->type));
    if (!fetched->rows || !fetched->columns || !fetched->values) return FAIL_NO_HOST_MEMORY();
  }
  if (ranks.count == 1) return append(matrix, fetched, stream);

  const c_bsm_shape shape = shape_from(info);
  c_bsm_matrix part = NULL;
  TRY(c_bsm_create(info->device, &shape, &part));
  const c_acc_status status = take_in_parts(matrix, info, ranks.count, part, fetched, stream);
  c_bsm_destroy(part);
  return status;
}

void fetched_free(const struct fetched *fetched) {
  free(fetched->rows);
  free(fetched->columns);
  free(fetched->values);
}
