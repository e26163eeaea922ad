#include "take.h"

#include "bsm/base/input_error.h"
#include "common/status.h"
#include "requests.h"

static c_acc_status send_to_takers(struct runner *runner, const struct matrix *matrix,
                                   const c_bsm_selection *selection, struct storage *result) {
  const struct storage *stored = &matrix->storage;
  const routing plan = routing_of(&runner->call);
  const size_t bytes = (size_t)stored->blocks * sizeof(int32_t);
  const int32_t base = (int32_t)selection->index_base;
  const void *rows = NULL, *columns = NULL;
  int32_t *keys = NULL, *keys_on_device = NULL;
  TRY(runner_read(runner, stored->rows, bytes, &rows));
  TRY(runner_read(runner, stored->columns, bytes, &columns));
  TRY(ALLOCATE_ON_HOST(&runner->call, keys, stored->blocks));
  for (int64_t at = 0; at < stored->blocks; ++at) {
    const int32_t row = ((const int32_t *)rows)[at] + base,
                  column = ((const int32_t *)columns)[at] + base;
    const int rank = selection->taker(row, column, selection->context);
    if (rank >= plan.ranks)
      return FAIL(C_ACC_ERROR_ARGUMENT,
                  "selection->taker names rank %d for the block at row %d and column %d, but the "
                  "last rank is %d",
                  rank, row, column, plan.ranks - 1);
    keys[at] = rank < 0 ? plan.ranks : key_of_rank(plan, rank);
  }
  TRY(runner_write(runner, keys, bytes, &keys_on_device));
  return place_by_keys(runner, matrix, keys_on_device, result);
}

static int holder_of(const struct call *call, const struct matrix *matrix, block_request block) {
  const struct distribution *distribution = matrix->distribution;
  if (!distribution) return 0;
  const routing plan = placement_of(call, matrix->symmetry, distribution).plan;
  const int row = block.row, column = block.column_or_level;
  const bool column_leads =
      matrix_is_triangle(matrix) &&
      turn_of(plan, distribution->places[column]) < turn_of(plan, distribution->places[row]);
  return distribution->owners[column_leads ? column : row];
}

static int by_place(const void *left, const void *right) {
  const block_request *one = left, *other = right;
  return one->row != other->row ? one->row - other->row
                                : one->column_or_level - other->column_or_level;
}

/* A block that is listed twice is asked for once. */
static c_acc_status read_list(struct call *call, const struct matrix *matrix,
                              const c_bsm_selection *selection, struct wishes *wishes) {
  const int64_t base = selection->index_base;
  TRY(wishes_allocate(call, selection->count, wishes));
  block_request *listed = wishes->requests;
  for (int64_t at = 0; at < selection->count; ++at) {
    const int64_t row = selection->rows[at] - base, column = selection->columns[at] - base;
    if (row < 0 || row >= matrix->rows.count || column < 0 || column >= matrix->columns.count ||
        (matrix_is_triangle(matrix) && row > column))
      return refuse_block(matrix, &(c_bsm_input){.index_base = base}, at, row + base, column + base,
                          0);
    listed[at] = (block_request){(int)row, (int)column};
  }
  qsort(listed, (size_t)selection->count, sizeof *listed, by_place);
  for (int64_t at = 0; at < selection->count; ++at)
    if (!wishes->count || by_place(&listed[wishes->count - 1], &listed[at]) != 0)
      wish_for(wishes, holder_of(call, matrix, listed[at]), listed[at]);
  return C_ACC_SUCCESS;
}

static c_acc_status fetch_listed(struct runner *runner, const struct matrix *matrix,
                                 const c_bsm_selection *selection, struct storage *result) {
  const size_t mark = runner->call.holding_count;
  const struct placement unstriped = {.plan = routing_of(&runner->call)};
  struct wishes wishes;
  struct requests requests = {.name_columns = true};
  struct exchange exchange;
  TRY(read_list(&runner->call, matrix, selection, &wishes));
  TRY(requests_trade(runner, &wishes, &requests));
  TRY(requests_answer(runner, matrix, &requests, &unstriped, &exchange));
  return exchange_store(runner, &exchange, mark, result);
}

c_acc_status take_blocks(struct runner *runner, const struct matrix *matrix,
                         const c_bsm_selection *selection, struct storage *result) {
  struct call *call = &runner->call;
  const bool has_taker = selection && selection->taker;
  SIGN(call, has_taker);
  TRY(runner_prepare(runner, EXCHANGE_KERNELS));
  if (has_taker) return send_to_takers(runner, matrix, selection, result);

  const int ranks = call_rank_count(call);
  bool *take_all = NULL;
  int takers = 0;
  TRY(ALLOCATE_ON_HOST(call, take_all, ranks));
  for (int rank = 0; rank < ranks; ++rank) take_all[rank] = !selection && rank == call_rank(call);
  TRY(collective_reduce(call, take_all, ranks * (int64_t)sizeof *take_all, C_BSM_OR_UINT8));
  for (int rank = 0; rank < ranks; ++rank) takers += take_all[rank];
  struct storage unused;
  if (takers < ranks)
    TRY(fetch_listed(runner, matrix, selection ? selection : &(c_bsm_selection){0},
                     selection ? result : &unused));
  return takers ? replicate(runner, matrix, take_all, selection ? &unused : result) : C_ACC_SUCCESS;
}
