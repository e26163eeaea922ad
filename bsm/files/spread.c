#include "spread.h"

#include "bsm/ranks/traffic.h"
#include "common/status.h"
#include "common/type.h"

/* Points *array at a copy of the first rank's array. It is NULL on the others. */
static c_acc_status broadcast(struct call *call, void *array, size_t bytes) {
  const void *given = NULL;
  void *copy = NULL;
  memcpy(&given, array, sizeof given);
  TRY(call_allocate(call, C_ACC_MEMORY_PINNED, bytes, &copy));
  if (given)
    memcpy(copy, given, bytes);
  else
    memset(copy, 0, bytes);
  memcpy(array, &copy, sizeof copy);
  return collective_reduce(call, copy, (int64_t)bytes, C_BSM_OR_UINT8);
}

static c_acc_status broadcast_shape(struct call *call, c_bsm_shape *shape) {
  uint64_t numbers[] = {(uint64_t)shape->block_rows, (uint64_t)shape->block_columns, shape->type,
                        shape->symmetry};
  TRY(checkpoint(call, numbers, COUNT_OF(numbers)));
  shape->block_rows = (int32_t)numbers[0];
  shape->block_columns = (int32_t)numbers[1];
  shape->type = (c_smm_type)numbers[2];
  shape->symmetry = (c_bsm_symmetry)numbers[3];
  TRY(broadcast(call, &shape->row_sizes, numbers[0] * sizeof(int32_t)));
  return broadcast(call, &shape->column_sizes, numbers[1] * sizeof(int32_t));
}

/* Where a rank's share begins. */
struct start {
  int64_t block, element;
};

static void find_starts(const c_bsm_shape *shape, const c_bsm_input *input, int ranks,
                        struct start *starts) {
  struct start at = {0, 0};
  int32_t row = 0;
  for (int rank = 0; rank <= ranks; starts[rank++] = at)
    for (; at.block < input->count * rank / ranks; ++at.block) {
      while (input->row_starts[row + 1] <= at.block) ++row;
      at.element += (int64_t)shape->row_sizes[row] * shape->column_sizes[input->columns[at.block]];
    }
}

static c_acc_status move_shares(struct call *call, size_t element_bytes, const struct start *starts,
                                c_bsm_input *input) {
  const int own = call_rank(call), ranks = call_rank_count(call);
  struct traffic traffic;
  TRY(traffic_begin(call, 2 * ranks, &traffic));
  input->count = starts[own + 1].block - starts[own].block;
  input->elements = starts[own + 1].element - starts[own].element;
  if (own) {
    const size_t index_bytes = (size_t)input->count * sizeof *input->columns;
    const size_t value_bytes = (size_t)input->elements * element_bytes;
    TRY(call_allocate(call, C_ACC_MEMORY_PINNED, index_bytes, &input->columns));
    TRY(call_allocate(call, C_ACC_MEMORY_PINNED, value_bytes, &input->values));
    traffic_receive(&traffic, (struct message){0, (char *)input->columns, index_bytes});
    traffic_receive(&traffic, (struct message){0, (char *)input->values, value_bytes});
  }
  for (int rank = 1; rank < ranks && !own; ++rank) {
    const struct start first = starts[rank], end = starts[rank + 1];
    traffic_send(&traffic, (struct message){rank, (char *)(input->columns + first.block),
                                            (size_t)(end.block - first.block) * sizeof(int32_t)});
    traffic_send(&traffic, (struct message){
                               rank, (char *)input->values + (size_t)first.element * element_bytes,
                               (size_t)(end.element - first.element) * element_bytes});
  }
  return traffic_run(&traffic);
}

c_acc_status spread(struct call *call, c_bsm_shape *shape, c_bsm_input *input) {
  const int own = call_rank(call), ranks = call_rank_count(call);
  struct start *starts = NULL;
  TRY(broadcast_shape(call, shape));
  if (!own) {
    TRY(ALLOCATE_ON_HOST(call, starts, ranks + 1));
    find_starts(shape, input, ranks, starts);
  }
  TRY(broadcast(call, &starts, (size_t)(ranks + 1) * sizeof *starts));
  TRY(broadcast(call, &input->row_starts, ((size_t)shape->block_rows + 1) * sizeof(int64_t)));
  TRY(move_shares(call, (size_t)type_bytes(shape->type), starts, input));
  int64_t *row_starts = (int64_t *)input->row_starts;
  for (int32_t row = 0; row <= shape->block_rows; ++row)
    row_starts[row] = MIN(MAX(row_starts[row] - starts[own].block, 0), input->count);
  return C_ACC_SUCCESS;
}
