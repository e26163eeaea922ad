#include "tile.h"

#include "common/arithmetic.h"
#include "common/host/dense.h"
#include "norm.h"
#include "triangle.h"
#include "vectorised.h"

#include <string.h>

enum {
  LOOKAHEAD = 4, /* items between a prefetch and its use */
  MOST_PREFETCHED = 512,
  MOST_SAMPLES = 256
};

static struct side side_of(const struct groups *groups, int32_t group) {
  const int32_t start = groups->starts[group];
  return (struct side){groups->lines + start, groups->sizes + start,
                       groups->starts[group + 1] - start};
}

/* The segments are fetched first, since they say where their entries are. The items may be those of
 * the next tiles. */
static void prefetch_pairs(const struct job *job, const struct batch *batch, int64_t first,
                           int64_t end) {
  for (int64_t at = first; at < MIN(end, batch->count - 2 * LOOKAHEAD); ++at) {
    const struct keyed *near = batch->items + at + LOOKAHEAD, *far = near + LOOKAHEAD;
    if (item_is_old(*near) || item_is_old(*far)) continue;
    const struct pair coming = item_pair(job, *near), later = item_pair(job, *far);
    __builtin_prefetch(later.a);
    __builtin_prefetch(later.b);
    __builtin_prefetch(&later.b[1].first);
    for (int line = 0; line < 2; ++line) {
      __builtin_prefetch((const char *)(job->factors.a.entries + coming.a->first) + 64 * line);
      __builtin_prefetch((const char *)(job->factors.b.entries + coming.b->first) + 64 * line);
    }
  }
}

/* A tile may have one item or millions, so the steps double and then halve. */
static int64_t find_end(const struct batch *batch, int64_t first) {
  int64_t last = first, step = 1;
  for (bool grows = true; step; step = grows ? 2 * step : step / 2)
    if (last + step < batch->count && batch->items[last + step].key == batch->items[first].key)
      last += step;
    else
      grows = false;
  return last + 1;
}

int64_t tile_open(const struct job *job, const struct batch *batch, int64_t first,
                  struct tile *tile) {
  const int64_t end = find_end(batch, first);
  int64_t first_pair = first;
  while (first_pair < end && item_is_old(batch->items[first_pair])) ++first_pair;
  prefetch_pairs(job, batch, first_pair, MIN(end, first_pair + MOST_PREFETCHED));
  tile->rows = side_of(&job->rows, batch_row_group(batch, batch->items[first].key));
  tile->columns = side_of(&job->columns, batch_column_group(batch, batch->items[first].key));
  tile->old_blocks = batch->items + first;
  tile->pairs = (struct pairs){batch->items + first_pair, end - first_pair};
  return end;
}

uint64_t tile_work(const struct job *job, const struct tile *tile) {
  const int64_t step = (tile->pairs.count / MOST_SAMPLES) | 1;
  uint64_t work = 0;
  for (int64_t at = 0; at < tile->pairs.count; at += step)
    work += pair_work(item_pair(job, tile->pairs.items[at]));
  return work * (uint64_t)step;
}

/* Without AVX-512's masks, GCC turns a choice between two sums into a branch. */
static inline double zero_if(bool condition, double value) {
  union {
    double value;
    uint64_t bits;
  } chosen = {value};
  chosen.bits &= condition ? 0 : UINT64_MAX;
  return chosen.value;
}

VECTORISED static void add_pairs(const struct job *job, struct pairs pairs, struct survey *survey) {
  const double threshold = job->factors.threshold;
  for (int64_t at = 0; at < pairs.count; ++at) {
    const struct pair pair = item_pair(job, pairs.items[at]);
    const double depth = pair.a->depth;
    alignas(64) double b_weights[LANES];
    survey->columns |= spread_weights(job, pair.b, b_weights);
    for (int32_t entry = pair.a->first; entry < pair.a[1].first; ++entry) {
      const struct entry a = job->factors.a.entries[entry];
      double *weights = survey->weights[a.lane], *depths = survey->depths[a.lane];
      survey->rows |= 1U << a.lane;
#pragma omp simd
      for (int j = 0; j < LANES; ++j) {
        const double weight = a.weight * b_weights[j];
        weights[j] += zero_if(weight < threshold, weight);
        depths[j] += zero_if(weight < threshold, depth);
      }
    }
  }
}

void survey_add_pairs(const struct job *job, struct pairs pairs, struct survey *survey) {
  add_pairs(job, pairs, survey);
}

void survey_merge(struct survey *survey, struct survey *other) {
  for (int i = 0; i < LANES; ++i)
    for (int j = 0; j < LANES; ++j) {
      survey->weights[i][j] += other->weights[i][j];
      survey->depths[i][j] += other->depths[i][j];
    }
  survey->rows |= other->rows;
  survey->columns |= other->columns;
  memset(other, 0, sizeof *other);
}

/* The blocks that C had in one row of a tile. */
struct old_row {
  uint32_t columns; /* a bit for each lane that has one */
  int32_t blocks[LANES];
};

/* Lists the blocks of row i, and zeroes that row of the survey. */
static void lay_out_row(const struct job *job, struct survey *survey, int i,
                        const struct old_row *old, struct tile *tile) {
  const struct product *product = job->product;
  const int64_t sum_bytes = type_bytes(product->type) * type_parts(product->type);
  double least_weight = 0;
  if (product_drops(product) && job->factors.row_blocks)
    least_weight = SURELY_DROPPED * product->eps *
                   job->factors.row_blocks[tile->rows.lines - job->rows.lines + i];
  uint32_t present = old->columns;
  for (uint32_t left = product->keeps_pattern ? 0 : survey->columns; left; left &= left - 1)
    present |= (uint32_t)(survey->weights[i][__builtin_ctz(left)] != 0) << __builtin_ctz(left);
  if (product_is_triangle(product) && tile->rows.lines[0] == tile->columns.lines[0])
    present &= ~0U << i;
  for (; present; present &= present - 1) {
    const int j = __builtin_ctz(present);
    const double weight = survey->weights[i][j];
    const struct cell cell = {(uint8_t)i, (uint8_t)j, weight != 0,
                              old->columns >> j & 1 ? old->blocks[j] : -1, tile->sum_bytes};
    const uint64_t flops = (uint64_t)(type_flops(product->type) * cell_elements(tile, &cell)) *
                           (uint64_t)(int64_t)survey->depths[i][j];
    tile->flops += flops;
    if (cell.old_block < 0 && weight < least_weight) continue;
    tile->computed_flops += flops;
    tile->sum_bytes += cell_elements(tile, &cell) * sum_bytes;
    tile->cells[tile->cell_count++] = cell;
  }
  for (uint32_t left = survey->columns; left; left &= left - 1)
    survey->weights[i][__builtin_ctz(left)] = survey->depths[i][__builtin_ctz(left)] = 0;
}

static int old_row_lane(const struct job *job, struct keyed item) {
  return (int)(old_block_seats(job, item_old_block(item)).row % LANES);
}

/* The old blocks come row by row, as the cells do. */
void tile_lay_out(const struct job *job, struct survey *survey, struct tile *tile) {
  const struct keyed *item = tile->old_blocks, *end = tile->pairs.items;
  tile->flops = tile->computed_flops = 0;
  tile->sum_bytes = tile->cell_count = 0;
  for (const struct keyed *at = item; at < end; ++at) survey->rows |= 1U << old_row_lane(job, *at);
  for (; survey->rows; survey->rows &= survey->rows - 1) {
    const int i = __builtin_ctz(survey->rows);
    struct old_row old;
    old.columns = 0;
    for (; item < end && old_row_lane(job, *item) == i; ++item) {
      const int j = (int)(old_block_seats(job, item_old_block(*item)).column % LANES);
      old.columns |= 1U << j;
      old.blocks[j] = (int32_t)item_old_block(*item);
    }
    lay_out_row(job, survey, i, &old, tile);
  }
  survey->columns = 0;
}

static c_smm_type real_type(c_smm_type type) {
  return type_is_single(type) ? C_SMM_FLOAT : C_SMM_DOUBLE;
}

/* A real factor multiplies each part alone, or an infinite part would make the other NaN. */
static void add_multiple(c_smm_type type, void *sums, const union scalar *factor,
                         const void *values, int64_t count) {
  if (real_at(type, factor, 1) == 0)
    dense_add_multiple(real_type(type), sums, factor, values, (size_t)(count * type_parts(type)));
  else
    dense_add_multiple(type, sums, factor, values, (size_t)count);
}

static inline void scale(c_smm_type type, void *values, const union scalar *factor, size_t count) {
  const double u = real_at(type, factor, 0), v = real_at(type, factor, 1);
  if (v == 0) {
    for (size_t i = 0; i < count * (size_t)type_parts(type); ++i)
      real_set(type, values, i, u * real_at(type, values, i));
    return;
  }
  for (size_t i = 0; i < 2 * count; i += 2) {
    const double x = real_at(type, values, i), y = real_at(type, values, i + 1);
    real_set(type, values, i, x * u - y * v);
    real_set(type, values, i + 1, x * v + y * u);
  }
}

/* Adds beta times `count` elements of an old block's mirror image, from element `first` on. */
static void add_image(const struct product *product, struct mirrored_block old, int64_t first,
                      int64_t count, char *sums) {
  enum { STRETCH = 256 };
  union scalar image[STRETCH];
  for (int64_t done = 0; done < count; done += STRETCH) {
    const int64_t length = MIN(STRETCH, count - done);
    mirror_copy(old, first + done, length, (char *)image);
    add_multiple(product->type, sums + done * type_bytes(product->type), &product->beta, image,
                 length);
  }
}

void tile_complete(const struct job *job, const struct tile *tile, const struct cell *cell,
                   int64_t first, int64_t count, int copies, char *sums) {
  const struct product *product = job->product;
  const c_smm_type type = product->type;
  const int64_t element = type_bytes(type);
  char *values = sums + cell->offset + first * element;
  for (int part = 0; part < type_parts(type); ++part)
    for (int copy = !part; copy < copies; ++copy) {
      union scalar unit = {0}; /* 1 or i */
      real_set(type, &unit, (size_t)part, 1);
      add_multiple(type, values, &unit,
                   values + copy * tile->sum_bytes + part * cell_elements(tile, cell) * element,
                   count);
    }
  if (cell->has_products && !scalar_equals(type, &product->alpha, 1))
    scale(type, values, &product->alpha, (size_t)count);
  if (cell->old_block < 0 || !product_adds(product)) return;
  const struct storage *c = &product->c->storage;
  const struct mirrored_block old = {
      product->c, (const char *)c->values + c->offsets[cell->old_block] * element,
      tile->columns.sizes[cell->j], tile->rows.sizes[cell->i]};
  if (cell_is_mirrored(job, tile, cell))
    add_image(product, old, first, count, values);
  else
    add_multiple(type, values, &product->beta, old.values + first * element, count);
}

void tile_filter(const struct job *job, const char *sums, struct tile *tile) {
  if (!product_drops(job->product)) return;
  int kept = 0;
  for (int at = 0; at < tile->cell_count; ++at) {
    const struct cell cell = tile->cells[kept] = tile->cells[at];
    kept += !norm_is_below(job->product->type, sums + cell.offset, cell_elements(tile, &cell),
                           job->product->eps);
  }
  tile->cell_count = kept;
}
