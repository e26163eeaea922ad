#include "workers.h"

#include "accumulate.h"
#include "common/arithmetic.h"
#include "common/status.h"

#include <string.h>

enum {
  OWN_SUM_BYTES = 2 << 20, /* the most that one thread holds */
  /* A tile with more than this share of its batch's work would keep the other threads waiting. */
  HEAVY_SHARE = 128,
  ENOUGH_TASKS = 8,
  LEAST_SLAB_BYTES = 8 << 20,
  WINDOW_EDGE = 128,
  MOST_COPIES = 64,
  MOST_COPY_BYTES = 32 << 20,
  COPY_DEPTH = 512,   /* of k, for which a copy of the sums is worth zeroing and adding */
  TASK_WORK = 1 << 20 /* less is not worth handing to a thread */
};

struct worker {
  struct survey survey;
  struct accumulator accumulator;
  struct tile tile;
  char *sums;
  int64_t next_item, end_item; /* it takes the tiles that begin among these */
  bool is_waiting;             /* with a finished tile, for room in the staging */
  struct shelf shelf;
  uint64_t flops, computed_flops;
};

/* How all threads work on one tile: a task is a window of its blocks for a part of its pairs, and
 * each part has a copy of the sums. It does not depend on the threads, so neither do the bits. */
struct split {
  int row_windows, column_windows, copies;
};

/* A batch's tiles as the threads draw them. */
struct queue {
  const struct batch *batch;
  _Atomic int64_t next_item;
  int64_t *split_tiles; /* the first items of those that are left to all threads together */
  _Atomic int64_t split_count;
};

static int64_t sum_bytes(const struct job *job, int64_t elements) {
  return elements * type_bytes(job->product->type) * type_parts(job->product->type);
}

static int64_t largest_extent(const struct job *job, const struct partition *partition) {
  return MIN(MIN(partition->total, (int64_t)LANES * partition->largest),
             MAX(job->edge, partition->largest));
}

static int64_t largest_sum_bytes(const struct job *job) {
  const struct matrix *c = job->product->c;
  return sum_bytes(job, largest_extent(job, &c->rows) * largest_extent(job, &c->columns));
}

c_acc_status workers_make(const struct team *team, const struct job *job,
                          const struct schedule *schedule, struct workers *workers) {
  const int64_t own_bytes = DIVIDE_UP(MIN(OWN_SUM_BYTES, largest_sum_bytes(job)), 64) * 64;
  char *sums = NULL;
  *workers = (struct workers){team, job, .schedule = schedule};
  TRY(ALLOCATE(team->call, workers->each, team->threads));
  TRY(ALLOCATE(team->call, sums, team->threads * own_bytes));
#pragma omp parallel for num_threads(team->threads)
  for (int thread = 0; thread < team->threads; ++thread) {
    struct worker *worker = &workers->each[thread];
    memset(&worker->survey, 0, sizeof worker->survey);
    memset(worker->accumulator.slots, 0, sizeof worker->accumulator.slots);
    memset(&worker->sums, 0, sizeof *worker - offsetof(struct worker, sums));
    worker->sums = sums + thread * own_bytes;
  }
  return C_ACC_SUCCESS;
}

struct totals workers_total(const struct workers *workers) {
  struct totals totals = {0};
  for (const struct worker *worker = workers->each; worker < workers->each + workers->team->threads;
       ++worker) {
    totals.size.blocks += (double)worker->shelf.blocks;
    totals.size.elements += (double)worker->shelf.elements;
    totals.flops += worker->flops;
    totals.computed_flops += worker->computed_flops;
  }
  return totals;
}

void workers_list_shelves(const struct workers *workers, struct shelf *shelves) {
  for (int thread = 0; thread < workers->team->threads; ++thread)
    shelves[thread] = workers->each[thread].shelf;
}

/* Makes room for at least `needed` bytes. The first slab holds half of a typical result, which is
 * about as large as an operand. Later ones grow with what is staged, so that there are few. */
static c_acc_status grow_staging(struct workers *workers, int64_t needed) {
  const struct job *job = workers->job;
  struct call *call = workers->team->call;
  const struct storage *a = &job->product->a.matrix->storage, *b = &job->product->b.matrix->storage;
  const struct size operand = {(double)MAX(a->blocks, b->blocks),
                               (double)MAX(a->elements, b->elements)};
  const double staged = size_bytes(job, workers_total(workers).size);
  TRY(staging_check_room(call, staged));
  const double wanted = workers->staging.slab ? staged / 4 : size_bytes(job, operand) / 2;
  const double bytes =
      MIN(MAX(wanted, LEAST_SLAB_BYTES), 2 * size_bytes(job, workers->schedule->most));
  return staging_grow(call, MAX(needed, (int64_t)bytes), workers->team->threads, &workers->staging);
}

static int extent_of(struct side side) {
  int extent = 0;
  for (int lane = 0; lane < side.lanes; ++lane) extent += side.sizes[lane];
  return extent;
}

static int count_windows(const struct job *job, struct side side) {
  return side.sizes[0] > job->edge ? DIVIDE_UP(side.sizes[0], MIN(job->edge, WINDOW_EDGE)) : 1;
}

/* Gives no copies if one thread is to compute the tile. */
static struct split split_tile(const struct job *job, const struct batch *batch,
                               const struct tile *tile) {
  const uint64_t work = tile_work(job, tile);
  struct split split = {count_windows(job, tile->rows), count_windows(job, tile->columns), 0};
  const bool is_heavy = work > MAX(2 * TASK_WORK, batch->work / HEAVY_SHARE);
  if (!is_heavy && split.row_windows * split.column_windows == 1) return split;

  const int64_t area = (int64_t)extent_of(tile->rows) * extent_of(tile->columns);
  const int64_t bytes = MAX(1, sum_bytes(job, area)),
                windows = split.row_windows * split.column_windows;
  int64_t copies = (int64_t)(work / (uint64_t)MAX(TASK_WORK, area * COPY_DEPTH));
  copies = MIN(copies, MIN(MOST_COPIES / windows, MOST_COPY_BYTES / bytes));
  copies = MAX(1, MIN(copies, tile->pairs.count));
  const int64_t tasks = windows * copies;
  if (bytes > OWN_SUM_BYTES ||
      (is_heavy && (tasks >= ENOUGH_TASKS || (uint64_t)tasks * work > batch->work)))
    split.copies = (int)copies;
  return split;
}

static void lay_out(const struct job *job, struct survey *survey, struct worker *worker) {
  tile_lay_out(job, survey, &worker->tile);
  worker->flops += worker->tile.flops;
  worker->computed_flops += worker->tile.computed_flops;
}

static void compute_alone(const struct job *job, struct worker *worker) {
  struct tile *tile = &worker->tile;
  survey_add_pairs(job, tile->pairs, &worker->survey);
  lay_out(job, &worker->survey, worker);
  memset(worker->sums, 0, (size_t)tile->sum_bytes);
  accumulate(job, tile, tile->pairs, WHOLE_BLOCKS, &worker->accumulator, worker->sums);
  for (const struct cell *cell = tile->cells; cell < tile->cells + tile->cell_count; ++cell)
    tile_complete(job, tile, cell, 0, cell_elements(tile, cell), 1, worker->sums);
  tile_filter(job, worker->sums, tile);
}

static struct pairs part_of(struct pairs pairs, int part, int parts) {
  const int64_t first = part_start(pairs.count, part, parts);
  return (struct pairs){pairs.items + first, part_start(pairs.count, part + 1, parts) - first};
}

static struct window window_at(const struct job *job, struct split split, int at) {
  const int edge = MIN(job->edge, WINDOW_EDGE);
  return (struct window){
      at % split.row_windows * edge, split.row_windows > 1 ? edge : C_SMM_MAX_EDGE,
      at / split.row_windows * edge, split.column_windows > 1 ? edge : C_SMM_MAX_EDGE};
}

static c_acc_status survey_together(const struct workers *workers, int parts) {
  const struct team *team = workers->team;
  struct survey *surveys = NULL;
  TRY(ALLOCATE(team->call, surveys, parts));
#pragma omp parallel for num_threads(team->threads)
  for (int part = 0; part < parts; ++part)
    survey_add_pairs(workers->job, part_of(workers->each->tile.pairs, part, parts),
                     memset(&surveys[part], 0, sizeof *surveys));
  for (int part = 1; part < parts; ++part) survey_merge(surveys, &surveys[part]);
  lay_out(workers->job, surveys, workers->each);
  return call_free(team->call, surveys);
}

/* The first worker holds the tile. */
static c_acc_status compute_together(struct workers *workers, struct split split) {
  const struct team *team = workers->team;
  const struct job *job = workers->job;
  struct tile *tile = &workers->each->tile;
  TRY(survey_together(workers, split.copies));
  if (!tile->cell_count) return C_ACC_SUCCESS;
  char *sums = NULL;
  TRY(ALLOCATE(team->call, sums, split.copies * tile->sum_bytes));
  team_copy(team, sums, NULL, (size_t)(split.copies * tile->sum_bytes));
  const int windows = split.row_windows * split.column_windows;
#pragma omp parallel for schedule(dynamic) num_threads(team->threads)
  for (int task = 0; task < windows * split.copies; ++task)
    accumulate(job, tile, part_of(tile->pairs, task / windows, split.copies),
               window_at(job, split, task % windows), &workers->each[team_member()].accumulator,
               sums + task / windows * tile->sum_bytes);
#pragma omp parallel for num_threads(team->threads)
  for (int task = 0; task < tile->cell_count * windows; ++task) {
    const struct cell *cell = &tile->cells[task / windows];
    const int64_t first = part_start(cell_elements(tile, cell), task % windows, windows);
    const int64_t end = part_start(cell_elements(tile, cell), task % windows + 1, windows);
    tile_complete(job, tile, cell, first, end - first, split.copies, sums);
  }
  tile_filter(job, sums, tile);
  while (!staging_add(team, job, tile, sums, &workers->staging, &workers->each->shelf))
    TRY(grow_staging(workers, staging_bytes(job, tile)));
  return call_free(team->call, sums);
}

/* Opens the worker's next tile and returns its first item, or -1 if the batch has no more. */
static int64_t draw_tile(const struct workers *workers, struct queue *queue,
                         struct worker *worker) {
  const struct batch *batch = queue->batch;
  for (;; ++worker->next_item) {
    if (worker->next_item >= worker->end_item) {
      const int64_t helping = 1 + team_helping(workers->team, batch->count) / 16;
      worker->next_item = atomic_fetch_add(&queue->next_item, helping);
      worker->end_item = MIN(worker->next_item + helping, batch->count);
      if (worker->next_item >= batch->count) break;
    }
    const int64_t first = worker->next_item;
    if (first && batch->items[first].key == batch->items[first - 1].key) continue;
    worker->next_item = tile_open(workers->job, batch, first, &worker->tile);
    return first;
  }
  return -1;
}

/* Works until the batch has no more tiles, or the staging no more room. */
static void run_worker(struct workers *workers, struct queue *queue, struct worker *worker) {
  const struct team alone = {NULL, 1};
  for (;;) {
    if (worker->is_waiting && !staging_add(&alone, workers->job, &worker->tile, worker->sums,
                                           &workers->staging, &worker->shelf))
      return;
    worker->is_waiting = false;
    const int64_t first = draw_tile(workers, queue, worker);
    if (first < 0) return;
    if (split_tile(workers->job, queue->batch, &worker->tile).copies) {
      queue->split_tiles[queue->split_count++] = first;
    } else {
      compute_alone(workers->job, worker);
      worker->is_waiting = true;
    }
  }
}

c_acc_status workers_compute(struct workers *workers, const struct batch *batch) {
  const struct team *team = workers->team;
  struct queue queue = {.batch = batch};
  TRY(ALLOCATE(team->call, queue.split_tiles, batch->count));
  for (int64_t needed = workers->staging.slab ? -1 : 0;;) {
    if (needed >= 0) TRY(grow_staging(workers, needed));
#pragma omp parallel for num_threads(team->threads)
    for (int thread = 0; thread < team->threads; ++thread)
      run_worker(workers, &queue, &workers->each[thread]);
    needed = 0;
    for (const struct worker *worker = workers->each; worker < workers->each + team->threads;
         ++worker)
      if (worker->is_waiting) needed += staging_bytes(workers->job, &worker->tile);
    if (!needed) break;
  }
  for (int64_t at = 0; at < queue.split_count; ++at) {
    tile_open(workers->job, batch, queue.split_tiles[at], &workers->each->tile);
    TRY(compute_together(workers, split_tile(workers->job, batch, &workers->each->tile)));
  }
  return call_free(team->call, queue.split_tiles);
}

void workers_count(const struct workers *workers, const struct batch *batch, struct size *size) {
  struct queue queue = {.batch = batch};
  int64_t blocks = 0, bytes = 0;
#pragma omp parallel for reduction(+ : blocks, bytes) num_threads(workers->team->threads)
  for (int thread = 0; thread < workers->team->threads; ++thread)
    for (struct worker *worker = &workers->each[thread]; draw_tile(workers, &queue, worker) >= 0;) {
      survey_add_pairs(workers->job, worker->tile.pairs, &worker->survey);
      tile_lay_out(workers->job, &worker->survey, &worker->tile);
      blocks += worker->tile.cell_count;
      bytes += worker->tile.sum_bytes;
    }
  size->blocks += (double)blocks;
  size->elements += (double)bytes / (double)sum_bytes(workers->job, 1);
}
