/* A strip of consecutive rows stores every column that any of them has, so it costs about
 * columns * (height + OVERHEAD). The cuts with the least total cost are found by dynamic
 * programming. They fall between the natural blocks, even where some of their elements are missing.
 */
#include "blocking.h"

#include "common/arithmetic.h"
#include "large_array.h"

#include <stdlib.h>

enum {
  LEAST_EDGE = 4, /* a product pads smaller blocks to this */
  MOST_EDGE = 64,
  OVERHEAD = 4,   /* what it costs to handle one more strip, in rows */
  LEAST_GAIN = 10 /* in percent, for which uneven sizes are preferred */
};

static const int32_t even_edges[] = {32, 24, 16, 8, LEAST_EDGE};

/* The columns of each row, in any order. For the other axis, read "rows of each column". */
struct pattern {
  int32_t rows, width;
  int64_t *starts;
  int32_t *columns;
};

struct search {
  int32_t *seen_in;    /* for each column, the latest row that has it, from 1; or 0 */
  int64_t *best_costs; /* of the first n rows */
  uint8_t *last_edges; /* the height of the last strip that gives that cost */
  int64_t even_costs[COUNT_OF(even_edges)];
};

static c_acc_status cut_evenly(int32_t rows, int32_t edge, struct sizes *sizes) {
  for (; rows > 0; rows -= edge) TRY(sizes_append(sizes, MIN(edge, rows)));
  return C_ACC_SUCCESS;
}

/* A square matrix is joined with its transpose, so that one set of cuts serves both axes. */
static void fill_pattern(const struct entries *entries, enum axis axis, struct pattern *pattern) {
  const bool is_square = pattern->rows == pattern->width;
  int64_t *starts = pattern->starts;
  for (int64_t at = 0; at < entries->count; ++at) {
    ++starts[entries->places[at][axis]];
    if (is_square) ++starts[entries->places[at][!axis]];
  }
  for (int32_t row = 0; row < pattern->rows; ++row) starts[row + 1] += starts[row];
  for (int64_t at = 0; at < entries->count; ++at) {
    const int32_t row = entries->places[at][axis], column = entries->places[at][!axis];
    pattern->columns[--starts[row]] = column;
    if (is_square) pattern->columns[--starts[column]] = row;
  }
}

/* `widths[h]` counts the columns of the strip of h rows that ends before `row`. This moves all
 * those strips on by that row. */
static void advance(const struct pattern *pattern, int32_t row, int32_t *seen_in,
                    int64_t widths[MOST_EDGE + 1]) {
  int64_t gaps[MOST_EDGE + 1] = {0}; /* counts the columns by the rows since each was last seen */
  for (int64_t at = pattern->starts[row]; at < pattern->starts[row + 1]; ++at) {
    int32_t *seen = &seen_in[pattern->columns[at]];
    ++gaps[*seen ? MIN(row + 1 - *seen, MOST_EDGE) : MOST_EDGE];
    *seen = row + 1;
  }
  int64_t new_columns = 0;
  for (int height = MOST_EDGE; height > 0; --height) {
    new_columns += gaps[height];
    widths[height] = widths[height - 1] + new_columns;
  }
}

static void find_costs(const struct pattern *pattern, struct search *search) {
  int64_t widths[MOST_EDGE + 1] = {0};
  for (int32_t row = 0; row < pattern->rows; ++row) {
    advance(pattern, row, search->seen_in, widths);
    const int32_t end = row + 1;
    int64_t best = INT64_MAX / 2; /* which stays for a count of rows that no strips add up to */
    for (int32_t height = LEAST_EDGE; height <= MIN(MOST_EDGE, end); ++height) {
      const int64_t cost = search->best_costs[end - height] + widths[height] * (height + OVERHEAD);
      if (cost >= best) continue;
      best = cost;
      search->last_edges[end] = (uint8_t)height;
    }
    search->best_costs[end] = best;
    for (size_t i = 0; i < COUNT_OF(even_edges); ++i) {
      const int32_t height = row % even_edges[i] + 1;
      if (height == even_edges[i] || end == pattern->rows)
        search->even_costs[i] += widths[height] * (height + OVERHEAD);
    }
  }
}

static c_acc_status cut(int32_t rows, const struct search *search, struct sizes *sizes) {
  size_t even = 0;
  for (size_t i = 1; i < COUNT_OF(even_edges); ++i)
    if (search->even_costs[i] < search->even_costs[even]) even = i;
  if (search->best_costs[rows] >= search->even_costs[even] * (100 - LEAST_GAIN) / 100)
    return cut_evenly(rows, even_edges[even], sizes);

  for (; rows > 0; rows -= search->last_edges[rows])
    TRY(sizes_append(sizes, search->last_edges[rows]));
  for (int32_t low = 0, high = sizes->count - 1; low < high; ++low, --high) {
    const int32_t size = sizes->of[low];
    sizes->of[low] = sizes->of[high];
    sizes->of[high] = size;
  }
  return C_ACC_SUCCESS;
}

static c_acc_status cut_by_pattern(const struct entries *entries, enum axis axis,
                                   struct sizes *sizes) {
  const size_t rows = (size_t)entries->extent[axis], width = (size_t)entries->extent[!axis];
  struct pattern pattern = {.rows = (int32_t)rows,
                            .width = (int32_t)width,
                            .starts = calloc(rows + 1, sizeof(int64_t)),
                            .columns = large_array(2 * entries->count, sizeof(int32_t))};
  struct search search = {.seen_in = calloc(width, sizeof(int32_t)),
                          .best_costs = calloc(rows + 1, sizeof(int64_t)),
                          .last_edges = calloc(rows + 1, 1)};
  const bool has_memory =
      pattern.starts && pattern.columns && search.seen_in && search.best_costs && search.last_edges;
  if (has_memory) {
    fill_pattern(entries, axis, &pattern);
    find_costs(&pattern, &search);
  }
  const c_acc_status status =
      has_memory ? cut(pattern.rows, &search, sizes) : FAIL_NO_HOST_MEMORY();
  free(pattern.starts);
  free(pattern.columns);
  free(search.seen_in);
  free(search.best_costs);
  free(search.last_edges);
  return status;
}

c_acc_status choose_sizes(const struct entries *entries, enum axis axis, struct sizes *sizes) {
  const int64_t longer = MAX(entries->extent[ROWS], entries->extent[COLUMNS]);
  const int64_t elements = entries->count * (entries->mirror == MIRROR_NONE ? 1 : 2);
  const int64_t least_edge = DIVIDE_UP(longer, C_BSM_MAX_BLOCK_ROWS);
  if (elements > LEAST_EDGE * longer && least_edge <= LEAST_EDGE)
    return cut_by_pattern(entries, axis, sizes);

  /* So sparse a matrix has no blocks. This edge takes the least memory, at about 64 bytes for each
   * block row and 8 * edge * edge for the block around each entry. */
  const int64_t balanced = (int64_t)cbrt(4 * (double)longer / (double)(entries->count + 1));
  const int64_t edge = DIVIDE_UP(MAX(1, MAX(balanced, least_edge)), LEAST_EDGE) * LEAST_EDGE;
  return cut_evenly(entries->extent[axis], (int32_t)edge, sizes);
}
