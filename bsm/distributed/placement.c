#include "placement.h"

#include "bsm/ranks/owners.h"
#include "common/status.h"

struct placement placement_of(const struct call *call, c_bsm_symmetry symmetry,
                              const struct distribution *distribution) {
  struct placement made = {routing_of(call), distribution, NULL};
  made.plan.leader = symmetry == C_BSM_GENERAL ? LED_BY_ROW : LED_BY_TURN;
  made.plan.lines = distribution->count;
  return made;
}

static c_acc_status route(struct runner *runner, const struct placement *placement,
                          const struct linked_blocks *list, int32_t *keys, int32_t *kept_rows) {
  return RUN(runner, KERNEL_ROUTE, runner_grid(runner, list->count, 1), ARRAY(list->rows),
             ARRAY(list->columns), ARRAY(placement->distribution->owners_on_device),
             ARRAY(placement->distribution->places_on_device), ARRAY(placement->stripe_places),
             ARRAY(keys), ARRAY(kept_rows), VALUE(placement->plan), INT(list->count));
}

c_acc_status rows_of_stage(struct runner *runner, const struct placement *placement,
                           const struct storage *blocks, int32_t **rows) {
  const struct linked_blocks list = list_of(blocks);
  TRY(ALLOCATE(&runner->call, *rows, list.count));
  return route(runner, placement, &list, NULL, *rows);
}

static c_acc_status send(struct runner *runner, const struct parcels *parcels, size_t mark,
                         struct storage *result) {
  struct exchange exchange;
  TRY(exchange_start(runner, parcels, mark, &exchange));
  return exchange_store(runner, &exchange, mark, result);
}

static c_acc_status send_by_keys(struct runner *runner, struct parcels parcels, int32_t *keys,
                                 size_t mark, struct storage *result) {
  const int ranks = call_rank_count(&runner->call);
  struct buckets by_key;
  struct stretch *stretches = NULL;
  const void *starts = NULL;
  TRY(runner_group(runner, keys, parcels.list.count, ranks + 1, &by_key));
  TRY(runner_read(runner, by_key.starts, (size_t)(ranks + 1) * sizeof *by_key.starts, &starts));
  TRY(stretches_of_keys(&runner->call, starts, &stretches));
  parcels.items = by_key.items;
  parcels.stretches = stretches;
  return send(runner, &parcels, mark, result);
}

c_acc_status place(struct runner *runner, const struct matrix *shape, struct term term,
                   const struct placement *placement, size_t mark, struct storage *result) {
  struct parcels parcels = {shape, list_of(&term.storage), .values = term.storage.values};
  int32_t *keys = NULL;
  TRY(runner_prepare(runner, EXCHANGE_KERNELS | KERNEL_BIT(ROUTE)));
  if (term.reading != READS_STORED)
    TRY(link_blocks(runner, &term, &(struct term){0}, SELECT_ALL, &parcels.list));
  TRY(ALLOCATE(&runner->call, keys, parcels.list.count));
  TRY(route(runner, placement, &parcels.list, keys, NULL));
  return send_by_keys(runner, parcels, keys, mark, result);
}

c_acc_status place_by_keys(struct runner *runner, const struct matrix *matrix, int32_t *keys,
                           struct storage *result) {
  const struct parcels parcels = {matrix, list_of(&matrix->storage),
                                  .values = matrix->storage.values};
  return send_by_keys(runner, parcels, keys, runner->call.holding_count, result);
}

c_acc_status replicate(struct runner *runner, const struct matrix *matrix, const bool *takers,
                       struct storage *result) {
  struct call *call = &runner->call;
  const struct storage *stored = &matrix->storage;
  const size_t mark = call->holding_count, index_bytes = (size_t)stored->blocks * sizeof(int32_t);
  struct parcels parcels = {matrix, list_of(stored), .values = stored->values};
  struct stretch *stretches = NULL;
  TRY(ALLOCATE_ON_HOST(call, stretches, call_rank_count(call)));
  for (int rank = 0; rank < call_rank_count(call); ++rank)
    stretches[rank] = (struct stretch){0, takers[rank] ? stored->blocks : 0};
  parcels.stretches = stretches;
  /* An exchange frees the index that it has sent. */
  TRY(ALLOCATE(call, parcels.list.rows, stored->blocks));
  TRY(ALLOCATE(call, parcels.list.columns, stored->blocks));
  TRY(runner_copy(runner, parcels.list.rows, stored->rows, index_bytes));
  TRY(runner_copy(runner, parcels.list.columns, stored->columns, index_bytes));
  return send(runner, &parcels, mark, result);
}

c_acc_status align(struct runner *runner, const struct matrix *matrix, c_bsm_operation operation,
                   c_bsm_symmetry symmetry, struct distribution *distribution,
                   struct matrix *aligned) {
  const bool is_transposed = operation != C_BSM_NONE;
  *aligned = (struct matrix){.type = matrix->type,
                             .symmetry = symmetry,
                             .rows = is_transposed ? matrix->columns : matrix->rows,
                             .columns = is_transposed ? matrix->rows : matrix->columns,
                             .storage = matrix->storage,
                             .distribution = distribution};
  if (!is_transposed && symmetry == matrix->symmetry && distribution == matrix->distribution)
    return C_ACC_SUCCESS;
  const struct placement placement = placement_of(&runner->call, symmetry, distribution);
  return place(runner, aligned,
               symmetry == C_BSM_GENERAL ? whole_term(matrix, operation) : stored_term(matrix),
               &placement, runner->call.holding_count, &aligned->storage);
}

struct distribution *distribution_for_both(const struct matrix *one, const struct matrix *other) {
  return (other->all_elements > one->all_elements ? other : one)->distribution;
}

c_acc_status own_diagonal(struct runner *runner, const struct matrix *matrix,
                          struct storage *zeros) {
  int32_t *rows = NULL;
  c_bsm_input input = {0};
  TRY(ALLOCATE_ON_HOST(&runner->call, rows, matrix->rows.count));
  for (int32_t row = 0; row < matrix->rows.count; ++row)
    if (matrix->distribution->owners[row] == call_rank(&runner->call)) rows[input.count++] = row;
  input.rows = input.columns = rows;
  return runner_set(runner, matrix, &input, zeros);
}

c_acc_status choose_distribution(struct runner *runner, const struct matrix *shape,
                                 const struct storage *blocks, struct distribution **distribution) {
  const size_t mark = runner->call.holding_count, bytes = (size_t)blocks->blocks * sizeof(int32_t);
  const void *rows = NULL, *columns = NULL;
  TRY(runner_read(runner, blocks->rows, bytes, &rows));
  TRY(runner_read(runner, blocks->columns, bytes, &columns));
  TRY(owners_for_pattern(&runner->call, shape, (struct pattern){blocks->blocks, rows, columns},
                         distribution));
  return call_free_since(&runner->call, mark, NULL, 0);
}

c_acc_status distribute(struct runner *runner, const struct matrix *shape, size_t mark,
                        struct storage *blocks, struct distribution **distribution) {
  if (!call_is_shared(&runner->call)) return C_ACC_SUCCESS;
  if (!*distribution) TRY(choose_distribution(runner, shape, blocks, distribution));
  const struct placement placement = placement_of(&runner->call, shape->symmetry, *distribution);
  return place(runner, shape, (struct term){.storage = *blocks, .reading = READS_STORED},
               &placement, mark, blocks);
}
