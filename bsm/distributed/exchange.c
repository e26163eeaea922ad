#include "exchange.h"

#include "common/status.h"

/* What one rank sends to another. */
struct load {
  int64_t blocks, elements;
};

routing routing_of(const struct call *call) {
  const int ranks = call_rank_count(call);
  return (routing){
      .rank = call_rank(call), .ranks = ranks, .teams = ranks, .stripe = 1, .stages = 1};
}

c_acc_status stretches_of_keys(struct call *call, const int64_t *starts,
                               struct stretch **stretches) {
  const routing plan = routing_of(call);
  TRY(ALLOCATE_ON_HOST(call, *stretches, plan.ranks));
  for (int key = 0; key < plan.ranks; ++key)
    (*stretches)[rank_of_key(plan, key)] = (struct stretch){starts[key], starts[key + 1]};
  return C_ACC_SUCCESS;
}

c_acc_status pick(struct runner *runner, const int64_t *array, int64_t *places, int count) {
  const size_t bytes = (size_t)count * sizeof *places;
  const void *picked = NULL;
  TRY(runner_write(runner, places, bytes, &picked));
  TRY(RUN(runner, KERNEL_PICK, runner_grid(runner, count, 1), ARRAY(array), ARRAY(picked),
          INT(count)));
  TRY(runner_read(runner, picked, bytes, &picked));
  memmove(places, picked, bytes);
  return C_ACC_SUCCESS;
}

c_acc_status gather(struct runner *runner, const struct matrix *shape, const struct storage *from,
                    const int32_t *places, const struct storage *to, int64_t shift) {
  const int threads = runner_team_threads(runner, shape);
  c_acc_grid grid = runner_grid(runner, from->elements ? from->blocks : 0, threads);
  grid.groups[1] = groups_per_block(runner, from);
  return RUN(runner, KERNEL_GATHER, grid, ARRAY(from->rows), ARRAY(from->columns),
             ARRAY(from->offsets), ARRAY(from->values), ARRAY(shape->rows.sizes_on_device),
             ARRAY(shape->columns.sizes_on_device), ARRAY(places), ARRAY(to->offsets),
             ARRAY(to->values), INT64(shift), INT(from->blocks), INT(threads));
}

/* Gives the offsets at which the blocks of `lined` follow each other, and then their end. With
 * `items`, it first fills `lined` from the given list. */
static c_acc_status line_up(struct runner *runner, const struct matrix *shape, const int32_t *items,
                            const struct linked_blocks *given, const struct linked_blocks *lined,
                            int64_t **offsets) {
  int64_t total = 0;
  TRY(ALLOCATE(&runner->call, *offsets, lined->count + 1));
  TRY(RUN(runner, KERNEL_LINE_UP, runner_grid(runner, lined->count, 1), ARRAY(items),
          ARRAY(given->rows), ARRAY(given->columns), ARRAY(given->a_links), ARRAY(lined->rows),
          ARRAY(lined->columns), ARRAY(lined->a_links), ARRAY(shape->rows.sizes_on_device),
          ARRAY(shape->columns.sizes_on_device), ARRAY(*offsets), INT(lined->count)));
  return runner_scan(runner, *offsets, lined->count, &total);
}

/* The parcels in the order of sending. */
struct packing {
  const struct parcels *parcels;
  struct linked_blocks lined;
  int64_t *offsets;
  struct stretch *blocks, *elements; /* for each rank */
  struct load *coming;               /* from each rank */
};

static c_acc_status count_loads(struct runner *runner, struct packing *packing) {
  struct call *call = &runner->call;
  const struct parcels *parcels = packing->parcels;
  const int ranks = call_rank_count(call);
  struct linked_blocks *lined = &packing->lined;
  struct load *going = NULL;
  TRY(ALLOCATE_ON_HOST(call, packing->blocks, ranks));
  TRY(ALLOCATE_ON_HOST(call, packing->elements, ranks));
  TRY(ALLOCATE_ON_HOST(call, packing->coming, ranks));
  TRY(ALLOCATE_ON_HOST(call, going, ranks));
  *lined = parcels->list;
  lined->count = 0;
  for (int rank = 0; rank < ranks; ++rank) {
    packing->blocks[rank] = packing->elements[rank] = parcels->stretches[rank];
    lined->count = MAX(lined->count, parcels->stretches[rank].end);
  }
  if (parcels->items) {
    TRY(ALLOCATE(call, lined->rows, lined->count));
    TRY(ALLOCATE(call, lined->columns, lined->count));
    TRY(ALLOCATE(call, lined->a_links, lined->count));
  }
  TRY(line_up(runner, parcels->shape, parcels->items, &parcels->list, lined, &packing->offsets));
  TRY(pick(runner, packing->offsets, &packing->elements->first, 2 * ranks));
  for (int rank = 0; rank < ranks; ++rank)
    going[rank] = (struct load){packing->blocks[rank].end - packing->blocks[rank].first,
                                packing->elements[rank].end - packing->elements[rank].first};
  return collective_all_to_all(call, going, packing->coming, sizeof *going);
}

/* Copies a stretch of the parcels to `values`, from element `offset` on. */
static c_acc_status pack(struct runner *runner, const struct packing *packing,
                         struct stretch blocks, struct stretch elements, void *values,
                         int64_t offset) {
  const struct linked_blocks *lined = &packing->lined;
  const struct storage from = {.blocks = blocks.end - blocks.first,
                               .elements = elements.end - elements.first,
                               .rows = lined->rows + blocks.first,
                               .columns = lined->columns + blocks.first,
                               .offsets = lined->a_links + blocks.first,
                               .values = (void *)packing->parcels->values};
  const struct storage to = {.offsets = packing->offsets + blocks.first, .values = values};
  return gather(runner, packing->parcels->shape, &from, NULL, &to, offset - elements.first);
}

/* A rank's own blocks go straight to their place among those that arrive. */
static c_acc_status pack_all(struct runner *runner, struct packing *packing,
                             struct exchange *exchange) {
  struct call *call = &runner->call;
  const int own = call_rank(call);
  const size_t element_bytes = (size_t)type_bytes(exchange->shape->type);
  struct storage *sent = &exchange->sent, *arrived = &exchange->arrived;
  struct load before_own = {0, 0};
  *sent = (struct storage){.rows = packing->lined.rows, .columns = packing->lined.columns};
  *arrived = (struct storage){0};
  for (int rank = 0; rank < call_rank_count(call); ++rank) {
    if (rank == own) before_own = (struct load){arrived->blocks, arrived->elements};
    arrived->blocks += packing->coming[rank].blocks;
    arrived->elements += packing->coming[rank].elements;
    if (rank == own) continue;
    sent->blocks = MAX(sent->blocks, packing->blocks[rank].end);
    sent->elements = MAX(sent->elements, packing->elements[rank].end);
  }
  TRY(check_list_length(arrived->blocks));
  TRY(ALLOCATE(call, arrived->rows, arrived->blocks));
  TRY(ALLOCATE(call, arrived->columns, arrived->blocks));
  TRY(call_allocate(call, C_ACC_MEMORY_DEVICE, (size_t)arrived->elements * element_bytes,
                    &arrived->values));
  TRY(call_allocate(call, C_ACC_MEMORY_DEVICE, (size_t)sent->elements * element_bytes,
                    &sent->values));
  TRY(pack(runner, packing, (struct stretch){0, sent->blocks}, (struct stretch){0, sent->elements},
           sent->values, 0));

  const struct stretch kept = packing->blocks[own];
  const size_t index_bytes = (size_t)(kept.end - kept.first) * sizeof(int32_t);
  if (!index_bytes) return C_ACC_SUCCESS;
  TRY(runner_copy(runner, arrived->rows + before_own.blocks, sent->rows + kept.first, index_bytes));
  TRY(runner_copy(runner, arrived->columns + before_own.blocks, sent->columns + kept.first,
                  index_bytes));
  return pack(runner, packing, kept, packing->elements[own], arrived->values, before_own.elements);
}

static void add_messages(struct exchange *exchange, bool is_outwards, int rank, struct load start,
                         struct load load) {
  const struct storage *blocks = is_outwards ? &exchange->sent : &exchange->arrived;
  const int64_t element_bytes = type_bytes(exchange->shape->type);
  const size_t index_bytes = (size_t)load.blocks * sizeof(int32_t);
  const struct message messages[] = {{rank, (char *)(blocks->rows + start.blocks), index_bytes},
                                     {rank, (char *)(blocks->columns + start.blocks), index_bytes},
                                     {rank, (char *)blocks->values + start.elements * element_bytes,
                                      (size_t)(load.elements * element_bytes)}};
  for (size_t i = 0; i < COUNT_OF(messages); ++i)
    (is_outwards ? traffic_send : traffic_receive)(&exchange->traffic, messages[i]);
}

static c_acc_status list_messages(struct call *call, const struct packing *packing,
                                  struct exchange *exchange) {
  const int own = call_rank(call), ranks = call_rank_count(call);
  struct load *starts = NULL;
  TRY(ALLOCATE_ON_HOST(call, starts, ranks + 1));
  TRY(traffic_begin(call, 3 * ranks, &exchange->traffic));
  starts[0] = (struct load){0, 0};
  for (int rank = 0; rank < ranks; ++rank)
    starts[rank + 1] = (struct load){starts[rank].blocks + packing->coming[rank].blocks,
                                     starts[rank].elements + packing->coming[rank].elements};
  for (int distance = 1; distance < ranks; ++distance) {
    const int to = (own + distance) % ranks, from = (own + ranks - distance) % ranks;
    const struct stretch blocks = packing->blocks[to], elements = packing->elements[to];
    add_messages(exchange, true, to, (struct load){blocks.first, elements.first},
                 (struct load){blocks.end - blocks.first, elements.end - elements.first});
    add_messages(exchange, false, from, starts[from], packing->coming[from]);
  }
  return C_ACC_SUCCESS;
}

c_acc_status exchange_start(struct runner *runner, const struct parcels *parcels, size_t mark,
                            struct exchange *exchange) {
  struct call *call = &runner->call;
  const struct storage *sent = &exchange->sent, *arrived = &exchange->arrived;
  struct packing packing = {.parcels = parcels};
  exchange->shape = parcels->shape;
  TRY(count_loads(runner, &packing));
  TRY(pack_all(runner, &packing, exchange));
  TRY(list_messages(call, &packing, exchange));
  TRY(FREE_SINCE(call, mark, sent->rows, sent->columns, sent->values, arrived->rows,
                 arrived->columns, arrived->values, exchange->traffic.outwards.messages));
  return traffic_start(&exchange->traffic, true);
}

static c_acc_status free_sent(struct runner *runner, const struct exchange *exchange) {
  TRY(traffic_free(&exchange->traffic));
  return storage_free(&runner->call, &exchange->sent);
}

c_acc_status exchange_collect(struct runner *runner, struct exchange *exchange) {
  struct storage *arrived = &exchange->arrived;
  const struct linked_blocks list = {arrived->blocks, arrived->rows, arrived->columns, NULL, NULL};
  TRY(free_sent(runner, exchange));
  return line_up(runner, exchange->shape, NULL, &list, &list, &arrived->offsets);
}

c_acc_status exchange_store(struct runner *runner, struct exchange *exchange, size_t mark,
                            struct storage *storage) {
  const struct storage *arrived = &exchange->arrived;
  const c_bsm_input input = {.count = arrived->blocks,
                             .rows = arrived->rows,
                             .columns = arrived->columns,
                             .values = arrived->values,
                             .elements = arrived->elements,
                             .index_memory = C_BSM_DEVICE,
                             .value_memory = C_BSM_DEVICE};
  TRY(traffic_finish(&exchange->traffic));
  TRY(free_sent(runner, exchange));
  TRY(runner_set(runner, exchange->shape, &input, storage));
  return storage_keep_only(&runner->call, mark, storage);
}
