#include "requests.h"

#include "common/status.h"

c_acc_status wishes_allocate(struct call *call, int64_t most, struct wishes *wishes) {
  wishes->count = 0;
  TRY(ALLOCATE_ON_HOST(call, wishes->requests, most));
  return ALLOCATE_ON_HOST(call, wishes->holders, most);
}

/* Sorts the wishes by rank. Those for one end at ends[rank]. */
static void sort_wishes(const struct wishes *wishes, int ranks, int64_t *counts, int64_t *ends,
                        block_request *sorted) {
  memset(counts, 0, (size_t)ranks * sizeof *counts);
  for (int64_t at = 0; at < wishes->count; ++at) ++counts[wishes->holders[at]];
  for (int rank = 0; rank < ranks; ++rank)
    ends[rank] = rank ? ends[rank - 1] + counts[rank - 1] : 0;
  for (int64_t at = 0; at < wishes->count; ++at)
    sorted[ends[wishes->holders[at]]++] = wishes->requests[at];
}

static struct message message_of(int rank, block_request *first, int64_t count) {
  return (struct message){rank, (char *)first, (size_t)count * sizeof *first};
}

c_acc_status requests_trade(struct runner *runner, const struct wishes *wishes,
                            struct requests *requests) {
  struct call *call = &runner->call;
  const routing plan = routing_of(call);
  const int own = plan.rank, ranks = plan.ranks;
  int64_t *going = NULL, *coming = NULL, *ends = NULL, *starts = NULL;
  block_request *sorted = NULL, *received = NULL;
  TRY(ALLOCATE_ON_HOST(call, going, ranks));
  TRY(ALLOCATE_ON_HOST(call, coming, ranks));
  TRY(ALLOCATE_ON_HOST(call, ends, ranks));
  TRY(ALLOCATE_ON_HOST(call, starts, ranks + 1));
  TRY(ALLOCATE_ON_HOST(call, sorted, wishes->count));
  sort_wishes(wishes, ranks, going, ends, sorted);
  TRY(collective_all_to_all(call, going, coming, sizeof *going));
  starts[0] = 0;
  for (int key = 0; key < ranks; ++key)
    starts[key + 1] = starts[key] + coming[rank_of_key(plan, key)];
  requests->starts = starts;
  requests->count = starts[ranks];
  requests->foreign_count = starts[ranks - 1];
  TRY(check_list_length(requests->count));
  TRY(ALLOCATE_ON_HOST(call, received, requests->count));

  struct traffic traffic;
  TRY(traffic_begin(call, ranks, &traffic));
  for (int distance = 1; distance < ranks; ++distance) {
    const int to = (own + distance) % ranks, from = (own + ranks - distance) % ranks;
    traffic_send(&traffic, message_of(to, sorted + ends[to] - going[to], going[to]));
    traffic_receive(&traffic,
                    message_of(from, received + starts[key_of_rank(plan, from)], coming[from]));
  }
  memcpy(received + starts[ranks - 1], sorted + ends[own] - going[own],
         (size_t)going[own] * sizeof *sorted);
  TRY(traffic_run(&traffic));
  TRY(runner_write(runner, starts, (size_t)(ranks + 1) * sizeof *starts,
                   &requests->starts_on_device));
  return runner_write(runner, received, (size_t)requests->count * sizeof *received,
                      &requests->on_device);
}

/* Counts into `starts` or, once the list has its arrays, fills those. */
static c_acc_status select_blocks(struct runner *runner, const struct storage *stored,
                                  const struct requests *requests,
                                  const struct placement *placement, int lanes, int64_t *starts,
                                  const struct linked_blocks *list) {
  return RUN(runner, KERNEL_SELECT, runner_grid(runner, requests->count, lanes),
             ARRAY(requests->on_device), ARRAY(requests->starts_on_device),
             ARRAY(stored->row_starts), ARRAY(stored->columns), ARRAY(stored->offsets),
             ARRAY(requests->norms), ARRAY(placement->stripe_places), ARRAY(starts),
             ARRAY(list->rows), ARRAY(list->columns), ARRAY(list->a_links), VALUE(placement->plan),
             NUMBER(runner, requests->eps), INT(requests->name_columns), INT(requests->count),
             INT(lanes));
}

/* The threads that share a request: up to a warp, but few for short rows. */
static int lanes_for(const struct runner *runner, const struct storage *stored,
                     const struct requests *requests) {
  int lanes = 1;
  if (call_is_on_host(&runner->call) || requests->name_columns) return lanes;
  while (lanes < 32 && lanes * requests->count < MIN(8 * stored->blocks, 1 << 24)) lanes *= 2;
  return lanes;
}

c_acc_status requests_answer(struct runner *runner, const struct matrix *matrix,
                             const struct requests *requests, const struct placement *placement,
                             struct exchange *exchange) {
  struct call *call = &runner->call;
  const struct storage *stored = &matrix->storage;
  const size_t mark = call->holding_count;
  const int ranks = call_rank_count(call), lanes = lanes_for(runner, stored, requests);
  struct parcels parcels = {.shape = matrix, .values = stored->values};
  struct linked_blocks *list = &parcels.list;
  struct stretch *stretches = NULL;
  int64_t *starts = NULL, *key_starts = NULL;
  TRY(ALLOCATE(call, starts, requests->count * lanes + 1));
  TRY(select_blocks(runner, stored, requests, placement, lanes, starts, list));
  TRY(runner_scan(runner, starts, requests->count * lanes, &list->count));
  TRY(check_list_length(list->count));
  TRY(ALLOCATE(call, list->rows, list->count));
  TRY(ALLOCATE(call, list->columns, list->count));
  TRY(ALLOCATE(call, list->a_links, list->count));
  TRY(select_blocks(runner, stored, requests, placement, lanes, starts, list));

  TRY(ALLOCATE_ON_HOST(call, key_starts, ranks + 1));
  for (int key = 0; key <= ranks; ++key) key_starts[key] = requests->starts[key] * lanes;
  TRY(pick(runner, starts, key_starts, ranks + 1));
  TRY(stretches_of_keys(call, key_starts, &stretches));
  parcels.stretches = stretches;
  return exchange_start(runner, &parcels, mark, exchange);
}
