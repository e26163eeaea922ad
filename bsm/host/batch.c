#include "batch.h"

#include "common/arithmetic.h"
#include "common/status.h"

enum {
  DEFAULT_WORKSPACE_BYTES = 32 << 20,
  ITEM_BYTES = 2 * sizeof(struct keyed) /* while the items are sorted */
};

/* An infinite weight times zero is NaN, which counts. */
static bool pair_counts(const struct job *job, struct pair pair) {
  return !(pair.a->heaviest * pair.b->heaviest < job->factors.threshold);
}

/* The first segment of B that a segment of A meets. A triangle has no tiles below the diagonal. */
static int64_t first_partner(const struct job *job, const struct segment *left) {
  const struct factor *b = &job->factors.b;
  int64_t low = b->starts[left->inner];
  if (!product_is_triangle(job->product)) return low;
  for (int64_t high = b->starts[left->inner + 1]; low < high;) {
    const int64_t middle = low + (high - low) / 2;
    if (b->segments[middle].group < left->group)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static c_acc_status sort_old_blocks(const struct team *team, const struct job *job,
                                    struct schedule *schedule) {
  const struct matrix *c = job->product->c;
  const int64_t count = c->storage.blocks;
  TRY(ALLOCATE(team->call, schedule->old_blocks, count));
#pragma omp parallel for num_threads(team_for(team, count))
  for (int64_t block = 0; block < count; ++block) {
    const uint32_t seat = old_block_seats(job, block).row;
    schedule->old_blocks[block] =
        (struct keyed){(uint64_t)job->rows.starts[seat / LANES] + seat % LANES, block};
  }
  TRY(team_sort(team, &schedule->old_blocks, count, bits_for(c->rows.count)));
  team_find_starts(team, schedule->old_blocks, count, 0, NULL, c->rows.count, schedule->old_starts);
  return C_ACC_SUCCESS;
}

static c_acc_status count_old_blocks(const struct team *team, const struct job *job,
                                     struct schedule *schedule) {
  const struct matrix *c = job->product->c;
  TRY(ALLOCATE(team->call, schedule->old_starts, c->rows.count + 1));
  schedule->most = (struct size){(double)c->storage.blocks, (double)c->storage.elements};
  if (product_is_triangle(job->product)) return sort_old_blocks(team, job, schedule);
#pragma omp parallel for num_threads(team_for(team, c->rows.count))
  for (int32_t at = 0; at < c->rows.count; ++at) {
    const int64_t *start = c->storage.row_starts + job->rows.lines[at];
    schedule->old_starts[at] = start[1] - start[0];
  }
  team_scan(team, schedule->old_starts, c->rows.count);
  return C_ACC_SUCCESS;
}

/* Returns the pairs of one segment of A, and gives the part of the result that they reach. */
static int64_t count_segment(const struct job *job, const struct segment *left,
                             struct size *reach) {
  const struct factor *b = &job->factors.b;
  const struct segment *end = b->segments + b->starts[left->inner + 1];
  int64_t pairs = 0, lines = 0, extent = 0;
  for (const struct segment *right = b->segments + first_partner(job, left); right < end; ++right) {
    const int64_t counts = pair_counts(job, (struct pair){left, right});
    pairs += counts;
    lines += counts * (right[1].first - right->first);
    extent += counts * right->extent;
  }
  *reach = (struct size){(double)(lines * (left[1].first - left->first)),
                         (double)(extent * left->extent)};
  return pairs;
}

static c_acc_status count_pairs(const struct team *team, const struct job *job,
                                struct schedule *schedule) {
  const struct factor *a = &job->factors.a;
  const struct matrix *c = job->product->c;
  double blocks = 0, elements = 0, mean_blocks = 0, mean_elements = 0;
  TRY(ALLOCATE(team->call, schedule->pair_starts, a->segment_count + 1));
#pragma omp parallel for schedule(dynamic, team_helping(team, a->segment_count)) reduction(+ : blocks, elements, mean_blocks, mean_elements) num_threads(team->threads)
  for (int64_t at = 0; at < a->segment_count; ++at) {
    const struct segment *left = a->segments + at;
    struct size reach;
    schedule->pair_starts[at] = count_segment(job, left, &reach);
    const double share = 1 / (double)(a->starts[left->group + 1] - a->starts[left->group]);
    blocks += reach.blocks, mean_blocks += share * reach.blocks;
    elements += reach.elements, mean_elements += share * reach.elements;
  }
  team_scan(team, schedule->pair_starts, a->segment_count);
  if (job->product->keeps_pattern) return C_ACC_SUCCESS;
  schedule->most = (struct size){
      MIN(schedule->most.blocks + blocks, (double)c->rows.count * c->columns.count),
      MIN(schedule->most.elements + elements, (double)c->rows.total * (double)c->columns.total)};
  /* Without a filter, a row group has at least what its average segment reaches. A triangle may
   * leave out half of that. */
  const double kept = product_is_triangle(job->product) ? 0.5 : 1;
  if (job->product->eps == 0)
    schedule->least = (struct size){kept * mean_blocks, kept * mean_elements};
  return C_ACC_SUCCESS;
}

c_acc_status schedule_make(const struct team *team, const struct job *job,
                           struct schedule *schedule) {
  *schedule = (struct schedule){0};
  if (product_adds(job->product) || job->product->keeps_pattern)
    TRY(count_old_blocks(team, job, schedule));
  return product_multiplies(job->product) ? count_pairs(team, job, schedule) : C_ACC_SUCCESS;
}

static int64_t old_blocks_before(const struct job *job, const struct schedule *schedule,
                                 int32_t group) {
  return schedule->old_starts ? schedule->old_starts[job->rows.starts[group]] : 0;
}

static int64_t items_before(const struct job *job, const struct schedule *schedule, int32_t group) {
  return old_blocks_before(job, schedule, group) +
         (schedule->pair_starts ? schedule->pair_starts[job->factors.a.starts[group]] : 0);
}

/* A batch has at least one group, whose items are no more than the blocks of B and C. */
static int32_t find_end_group(const struct job *job, const struct schedule *schedule,
                              int32_t first) {
  const uint64_t bytes = job->product->workspace_bytes;
  const int64_t end_item = items_before(job, schedule, first) +
                           (int64_t)((bytes ? bytes : DEFAULT_WORKSPACE_BYTES) / ITEM_BYTES);
  int32_t low = first + 1, high = job->rows.count;
  while (low < high) {
    const int32_t middle = high - (high - low) / 2;
    if (items_before(job, schedule, middle) <= end_item)
      low = middle;
    else
      high = middle - 1;
  }
  return low;
}

static void list_old_blocks(const struct team *team, const struct job *job,
                            const struct schedule *schedule, const struct batch *batch) {
  const struct storage *old = &job->product->c->storage;
  const int32_t first = job->rows.starts[batch->first_group],
                end = job->rows.starts[batch->end_group];
  (void)team;
#pragma omp parallel for num_threads(team_for(team, batch->count))
  for (int32_t at = first; at < end; ++at) {
    const int32_t row = job->rows.lines[at], group = (int32_t)(job->rows.seats[row] / LANES);
    struct keyed *item = batch->items + (schedule->old_starts[at] - schedule->old_starts[first]);
    const int64_t start = schedule->old_starts[at];
    for (int64_t i = 0; i < schedule->old_starts[at + 1] - start; ++i) {
      const int64_t block =
          schedule->old_blocks ? schedule->old_blocks[start + i].value : old->row_starts[row] + i;
      const uint32_t column = old_block_seats(job, block).column;
      item[i] = (struct keyed){batch_key(batch, group, (int32_t)(column / LANES)), -1 - block};
    }
  }
}

/* Fills `items` with the pairs of the batch, and returns the sum of their pair_work. */
static uint64_t list_pairs(const struct team *team, const struct job *job,
                           const struct schedule *schedule, const struct batch *batch,
                           struct keyed *items) {
  const struct factor *a = &job->factors.a, *b = &job->factors.b;
  const int64_t first = a->starts[batch->first_group], end = a->starts[batch->end_group];
  uint64_t work = 0;
  (void)team;
#pragma omp parallel for schedule(dynamic, team_helping(team, end - first)) reduction(+ : work) num_threads(team_for(team, batch->count))
  for (int64_t left = first; left < end; ++left) {
    struct keyed *item = items + (schedule->pair_starts[left] - schedule->pair_starts[first]);
    const struct keyed *last =
        items + (schedule->pair_starts[left + 1] - schedule->pair_starts[first]);
    for (int64_t right = first_partner(job, a->segments + left); item < last; ++right) {
      const struct pair pair = {a->segments + left, b->segments + right};
      const bool counts = pair_counts(job, pair);
      *item = (struct keyed){batch_key(batch, pair.a->group, pair.b->group), left << 32 | right};
      item += counts; /* a branch here would be mispredicted often */
      work += counts * pair_work(pair);
    }
  }
  return work;
}

c_acc_status batch_advance(const struct team *team, const struct job *job,
                           const struct schedule *schedule, struct batch *batch) {
  TRY(call_free(team->call, batch->items));
  const int32_t first = batch->end_group, end = find_end_group(job, schedule, first);
  *batch = (struct batch){first, end, bits_for(job->columns.count),
                          .count = items_before(job, schedule, end) -
                                   items_before(job, schedule, first)};
  TRY(ALLOCATE(team->call, batch->items, batch->count));
  if (schedule->old_starts) list_old_blocks(team, job, schedule, batch);
  const int64_t old_blocks =
      old_blocks_before(job, schedule, end) - old_blocks_before(job, schedule, first);
  if (schedule->pair_starts)
    batch->work = list_pairs(team, job, schedule, batch, batch->items + old_blocks);
  return team_sort(team, &batch->items, batch->count,
                   MAX(BAND_BITS, bits_for(end - first)) + batch->column_bits);
}
