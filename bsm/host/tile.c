#include "tile.h"

#include "common/host/dense.h"
#include "norm.h"
#include "vectorised.h"

#include <string.h>

static struct side side_of(const struct groups *groups, int32_t group) {
  const int32_t start = groups->starts[group];
  return (struct side){groups->lines + start, groups->sizes + start,
                       groups->starts[group + 1] - start};
}

int64_t tile_open(const struct job *job, const struct batch *batch, int64_t first,
                  struct tile *tile) {
  const uint64_t key = batch->items[first].key;
  int64_t end = first, first_pair = first;
  for (; end < batch->count && batch->items[end].key == key; ++end)
    first_pair += item_is_old(batch->items[end]);
  tile->rows = side_of(&job->rows, batch->first_group + key_major(key, batch->column_bits));
  tile->columns = side_of(&job->columns, key_minor(key, batch->column_bits));
  tile->old_blocks = batch->items + first;
  tile->pairs = (struct pairs){batch->items + first_pair, end - first_pair};
  return end;
}

VECTORISED static void add_pairs(const struct job *job, struct pairs pairs, struct survey *survey) {
  const double threshold = job->factors.threshold;
  for (int64_t at = 0; at < pairs.count; ++at) {
    const struct pair pair = item_pair(job, pairs.items[at]);
    const double depth = pair.a->depth;
    alignas(64) double b_weights[LANES];
    spread_weights(job, pair.b, b_weights);
    for (int32_t entry = pair.a->first; entry < pair.a[1].first; ++entry) {
      const struct entry a = job->factors.a.entries[entry];
      double *weights = survey->weights[a.lane], *depths = survey->depths[a.lane];
      survey->rows |= 1U << a.lane;
#pragma omp simd
      for (int j = 0; j < LANES; ++j) {
        const double weight = a.weight * b_weights[j];
        weights[j] += weight < threshold ? 0 : weight;
        depths[j] += weight < threshold ? 0 : depth;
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
  memset(other, 0, sizeof *other);
}

/* Lists the blocks of row i. `old` holds a block of C, or -1, for each lane. */
static void lay_out_row(const struct job *job, const struct survey *survey, int i,
                        const int32_t *old, struct tile *tile) {
  const struct product *product = job->product;
  const int64_t sum_bytes = type_bytes(product->type) * type_parts(product->type);
  double least_weight = 0;
  if (product_drops(product) && job->factors.row_blocks)
    least_weight = SURELY_DROPPED * product->eps *
                   job->factors.row_blocks[tile->rows.lines - job->rows.lines + i];
  for (int j = 0; j < tile->columns.lanes; ++j) {
    const double weight = survey->weights[i][j];
    if (old[j] < 0 && (weight == 0 || product->keeps_pattern)) continue;
    const struct cell cell = {(uint8_t)i, (uint8_t)j, weight != 0, old[j], tile->sum_bytes};
    const uint64_t flops = (uint64_t)(type_flops(product->type) * cell_elements(tile, &cell)) *
                           (uint64_t)(int64_t)survey->depths[i][j];
    tile->flops += flops;
    if (old[j] < 0 && weight < least_weight) continue;
    tile->computed_flops += flops;
    tile->sum_bytes += cell_elements(tile, &cell) * sum_bytes;
    tile->cells[tile->cell_count++] = cell;
  }
}

/* The old blocks come row by row, as the cells do. */
void tile_lay_out(const struct job *job, struct survey *survey, struct tile *tile) {
  const struct storage *c = &job->product->c->storage;
  const struct keyed *item = tile->old_blocks;
  tile->flops = tile->computed_flops = 0;
  tile->sum_bytes = tile->cell_count = 0;
  for (int i = 0; i < tile->rows.lanes; ++i) {
    const struct keyed *end = item;
    while (end < tile->pairs.items && c->rows[item_old_block(*end)] == tile->rows.lines[i]) ++end;
    if (end == item && !(survey->rows >> i & 1)) continue;
    int32_t old[LANES];
    memset(old, -1, sizeof old);
    for (; item < end; ++item)
      old[job->columns.seats[c->columns[item_old_block(*item)]] % LANES] =
          (int32_t)item_old_block(*item);
    lay_out_row(job, survey, i, old, tile);
    memset(survey->weights[i], 0, sizeof survey->weights[i]);
    memset(survey->depths[i], 0, sizeof survey->depths[i]);
  }
  survey->rows = 0;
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
  const struct storage *old = &product->c->storage;
  add_multiple(type, values, &product->beta,
               (const char *)old->values + (old->offsets[cell->old_block] + first) * element,
               count);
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
