#include "factor.h"

#include "common/arithmetic.h"
#include "common/host/dense.h"
#include "common/status.h"
#include "norm.h"
#include "triangle.h"

#include <math.h>
#include <string.h>

/* What a factor is made from. */
struct source {
  const struct operand *operand;
  const struct groups *groups;
  bool is_a;
  const int32_t *inner_places; /* by k; NULL if k is its own place */
  const double *norms;         /* by stored block; NULL without a filter */

  struct full_index index;
  const int32_t *lines, *inners; /* by block of the index */
  const struct partition *inner;
  int minor_bits;       /* of a key, which orders the blocks as factor.segments are */
  struct keyed *sorted; /* a value is block * LANES + lane */
};

static int64_t elements_of(const struct matrix *matrix, int64_t block) {
  return (int64_t)matrix->rows.sizes[matrix->storage.rows[block]] *
         matrix->columns.sizes[matrix->storage.columns[block]];
}

static c_acc_status take_norms(const struct team *team, const struct matrix *matrix,
                               double **result) {
  const struct storage *storage = &matrix->storage;
  const char *values = storage->values;
  double *norms = NULL;
  TRY(ALLOCATE(team->call, norms, storage->blocks));
#pragma omp parallel for schedule(dynamic, team_helping(team, storage->blocks))                    \
    num_threads(team->threads)
  for (int64_t block = 0; block < storage->blocks; ++block)
    norms[block] =
        norm_of(matrix->type, values + storage->offsets[block] * type_bytes(matrix->type),
                elements_of(matrix, block));
  *result = norms;
  return C_ACC_SUCCESS;
}

/* Stores op of an m x n complex block, with its parts interleaved or `is_split` into two blocks. */
static inline void pack_complex(c_smm_type type, const struct operand *operand, bool is_split,
                                const char *block, size_t m, size_t n, char *packed) {
  const size_t down = operand->is_transposed ? n : 1, across = operand->is_transposed ? 1 : m;
  const size_t step = is_split ? 1 : 2, apart = is_split ? m * n : 1;
  const double sign = operand->is_conjugated ? -1 : 1;
  for (size_t j = 0; j < n; ++j)
    for (size_t i = 0; i < m; ++i) {
      const size_t from = 2 * (i + j * m), to = step * (i * down + j * across);
      real_set(type, packed, to, real_at(type, block, from));
      real_set(type, packed, to + apart, sign * real_at(type, block, from + 1));
    }
}

/* Gives the stored blocks with op applied. Most can be used where they lie. */
static c_acc_status pack_stored(const struct team *team, const struct operand *operand, bool is_a,
                                const char **values) {
  const struct matrix *matrix = operand->matrix;
  const struct storage *storage = &matrix->storage;
  const bool is_split = !is_a && type_parts(matrix->type) == 2;
  const int64_t element = type_bytes(matrix->type);
  *values = storage->values;
  if (!operand->is_transposed && !operand->is_conjugated && !is_split) return C_ACC_SUCCESS;
  char *packed = NULL;
  TRY(ALLOCATE(team->call, packed, storage->elements * element));
#pragma omp parallel for schedule(dynamic, team_helping(team, storage->blocks))                    \
    num_threads(team->threads)
  for (int64_t block = 0; block < storage->blocks; ++block) {
    const size_t m = (size_t)matrix->rows.sizes[storage->rows[block]];
    const size_t n = (size_t)matrix->columns.sizes[storage->columns[block]];
    const char *from = *values + storage->offsets[block] * element;
    char *to = packed + storage->offsets[block] * element;
    if (matrix->type == C_SMM_COMPLEX_DOUBLE)
      pack_complex(C_SMM_COMPLEX_DOUBLE, operand, is_split, from, m, n, to);
    else if (matrix->type == C_SMM_COMPLEX_FLOAT)
      pack_complex(C_SMM_COMPLEX_FLOAT, operand, is_split, from, m, n, to);
    else
      dense_transpose(to, from, m, n, (size_t)element);
  }
  *values = packed;
  return C_ACC_SUCCESS;
}

static c_acc_status pack(const struct team *team, const struct operand *operand, bool is_a,
                         struct factor *factor) {
  TRY(pack_stored(team, operand, is_a, &factor->values[0]));
  if (!matrix_is_triangle(operand->matrix)) return C_ACC_SUCCESS;
  struct operand images = *operand;
  images.is_transposed = true;
  images.is_conjugated ^= operand->matrix->symmetry == C_BSM_HERMITIAN;
  return pack_stored(team, &images, is_a, &factor->values[1]);
}

static c_acc_status sort_blocks(const struct team *team, struct source *source) {
  const int64_t blocks = source->index.blocks;
  const int group_bits = bits_for(source->groups->count),
            inner_bits = bits_for(source->inner->count);
  source->minor_bits = source->is_a ? inner_bits : group_bits;
  TRY(ALLOCATE(team->call, source->sorted, blocks));
#pragma omp parallel for num_threads(team_for(team, blocks))
  for (int64_t block = 0; block < blocks; ++block) {
    const int32_t k = source->inners[block],
                  seat = (int32_t)source->groups->seats[source->lines[block]];
    const int32_t inner = source->inner_places ? source->inner_places[k] : k, group = seat / LANES;
    source->sorted[block] = (struct keyed){source->is_a ? key_of(group, inner, inner_bits)
                                                        : key_of(inner, group, group_bits),
                                           block * LANES + seat % LANES};
  }
  return team_sort(team, &source->sorted, blocks, group_bits + inner_bits);
}

/* Fills the segment that begins at `first`, and its entries. */
static void fill_segment(const struct source *source, int64_t first, struct entry *entries,
                         struct segment *segment) {
  const struct matrix *matrix = source->operand->matrix;
  const struct keyed *sorted = source->sorted;
  const int32_t major = key_major(sorted[first].key, source->minor_bits);
  const int32_t minor = key_minor(sorted[first].key, source->minor_bits);
  struct segment made = {
      .first = (int32_t)first,
      .group = source->is_a ? major : minor,
      .inner = source->is_a ? minor : major,
      .depth = (uint16_t)source->inner->sizes[source->inners[sorted[first].value >> LANE_BITS]]};
  const int32_t *sizes = source->groups->sizes + source->groups->starts[made.group];
  for (int64_t at = first; at < source->index.blocks && sorted[at].key == sorted[first].key; ++at) {
    const int64_t listed = sorted[at].value >> LANE_BITS, lane = sorted[at].value & (LANES - 1);
    const int64_t image = listed - matrix->storage.blocks;
    const int64_t block = image < 0 ? listed : source->index.originals[image];
    entries[at] =
        (struct entry){source->norms ? source->norms[block] : 1,
                       (uint64_t)(matrix->storage.offsets[block] * type_bytes(matrix->type)),
                       image >= 0, (uint64_t)lane};
    made.heaviest = MAX(made.heaviest, entries[at].weight);
    made.extent += (uint16_t)sizes[lane];
  }
  *segment = made;
}

static c_acc_status make_factor(const struct team *team, struct source *source,
                                struct factor *factor) {
  const struct full_index *index = &source->index;
  const int64_t blocks = index->blocks;
  const bool has_lines_as_rows = source->is_a != source->operand->is_transposed;
  source->lines = has_lines_as_rows ? index->rows : index->columns;
  source->inners = has_lines_as_rows ? index->columns : index->rows;
  source->inner = source->is_a ? source->operand->columns : source->operand->rows;
  TRY(sort_blocks(team, source));

  int64_t *places = NULL;
  const int32_t majors = source->is_a ? source->groups->count : source->inner->count;
  TRY(ALLOCATE(team->call, places, blocks + 1));
  TRY(ALLOCATE(team->call, factor->starts, majors + 1));
  factor->segment_count = team_number_keys(team, source->sorted, blocks, places);
  team_find_starts(team, source->sorted, blocks, source->minor_bits, places, majors,
                   factor->starts);
  TRY(ALLOCATE(team->call, factor->entries, blocks));
  TRY(ALLOCATE(team->call, factor->segments, factor->segment_count + 1));
#pragma omp parallel for num_threads(team_for(team, blocks))
  for (int64_t at = 0; at < blocks; ++at)
    if (places[at] != places[at + 1])
      fill_segment(source, at, factor->entries, &factor->segments[places[at]]);
  factor->segments[factor->segment_count] = (struct segment){.first = (int32_t)blocks};
  TRY(call_free(team->call, places));
  return call_free(team->call, source->sorted);
}

static double scale_weight(double weight, double scale) {
  return isnan(weight * scale) ? INFINITY : weight * scale;
}

/* Counts the blocks in each row of a group of A, and turns their norms into weights. */
static void weigh_group(const struct factor *a, const struct groups *rows, int32_t group,
                        double alpha, const int64_t *whole_starts, int32_t *row_blocks) {
  struct segment *first = a->segments + a->starts[group], *end = a->segments + a->starts[group + 1];
  for (int32_t at = first->first; at < end->first; ++at) ++row_blocks[a->entries[at].lane];
  for (int32_t at = rows->starts[group]; whole_starts && at < rows->starts[group + 1]; ++at)
    row_blocks[at - rows->starts[group]] =
        (int32_t)(whole_starts[rows->lines[at] + 1] - whole_starts[rows->lines[at]]);
  for (struct segment *segment = first; segment < end; ++segment) {
    segment->heaviest = 0;
    for (int32_t at = segment->first; at < segment[1].first; ++at) {
      struct entry *entry = &a->entries[at];
      entry->weight = scale_weight(entry->weight, alpha * row_blocks[entry->lane]);
      segment->heaviest = MAX(segment->heaviest, entry->weight);
    }
  }
}

static c_acc_status weigh_rows(const struct team *team, const struct product *product,
                               const struct groups *rows, struct factors *factors) {
  const double alpha = norm_of(product->type, &product->alpha, 1);
  TRY(ALLOCATE(team->call, factors->row_blocks, product->c->rows.count));
  team_copy(team, factors->row_blocks, NULL, (size_t)product->c->rows.count * sizeof(int32_t));
#pragma omp parallel for schedule(dynamic, team_helping(team, rows->count))                        \
    num_threads(team->threads)
  for (int32_t group = 0; group < rows->count; ++group)
    weigh_group(&factors->a, rows, group, alpha, product->whole_row_starts,
                factors->row_blocks + rows->starts[group]);
  return C_ACC_SUCCESS;
}

c_acc_status factors_make(const struct team *team, const struct product *product,
                          const struct groups *rows, const struct groups *columns,
                          const struct order *inner_order, struct factors *factors) {
  const int32_t inners = product->b.rows->count;
  const bool filters = product->eps > 0;
  int32_t *places = NULL;
  double *norms = NULL;
  *factors = (struct factors){.threshold = filters ? product->eps : 1};
  if (inner_order) {
    TRY(ALLOCATE(team->call, places, inners));
#pragma omp parallel for num_threads(team_for(team, inners))
    for (int32_t at = 0; at < inners; ++at) places[inner_order->sequence[at]] = at;
  }
  struct full_index index;
  TRY(full_index_make(team, product->a.matrix, &index));
  if (filters) TRY(take_norms(team, product->a.matrix, &norms));
  TRY(make_factor(team, &(struct source){&product->a, rows, true, places, norms, .index = index},
                  &factors->a));
  if (filters) TRY(weigh_rows(team, product, rows, factors));
  if (filters && product->b.matrix != product->a.matrix) {
    TRY(call_free(team->call, norms));
    TRY(take_norms(team, product->b.matrix, &norms));
  }
  if (product->b.matrix != product->a.matrix) TRY(full_index_make(team, product->b.matrix, &index));
  TRY(make_factor(team,
                  &(struct source){&product->b, columns, false, places, norms, .index = index},
                  &factors->b));
  TRY(call_free(team->call, norms));
  TRY(call_free(team->call, places));

  TRY(pack(team, &product->a, true, &factors->a));
  if (!product_is_square(product) || type_parts(product->type) == 2)
    return pack(team, &product->b, false, &factors->b);
  memcpy((void *)factors->b.values, (const void *)factors->a.values, sizeof factors->b.values);
  return C_ACC_SUCCESS;
}
