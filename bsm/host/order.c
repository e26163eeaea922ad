/* Finds an order of the block rows from the matrix's graph, in three steps.
 *
 * Each row starts at a random point of a space of several dimensions, and moves a few times to the
 * mean of its neighbours. Rows that share most neighbours end up close together. In the same
 * passes each row learns the lowest random label within so many steps, which cuts a large graph
 * into regions. Each region is then halved again and again along its longest axis. */
#include "common/arithmetic.h"
#include "common/status.h"
#include "host.h"
#include "triangle.h"

#include <math.h>

enum {
  DIMENSIONS = 16,
  LABEL_BITS = 22,
  MOST_HALVINGS = 48,
  TASK_ROWS = 256, /* fewer are not worth handing to a thread */
  NEAR = 8         /* places apart, at which an order is judged */
};

struct point {
  float at[DIMENSIONS];
};

static uint64_t scramble(uint64_t x) {
  for (int round = 0; round < 2; ++round) x = (x ^ x >> 31) * 0x9e3779b97f4a7c15 + 1;
  return x;
}

static float squared_distance(const struct point *one, const struct point *other) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int d = 0; d < DIMENSIONS; ++d)
    sum += (one->at[d] - other->at[d]) * (one->at[d] - other->at[d]);
  return sum;
}

struct positions {
  struct point *points;
  uint32_t *labels;
};

static void move_row(const struct storage *storage, int32_t row, struct positions from,
                     struct positions to) {
  const int64_t first = storage->row_starts[row], end = storage->row_starts[row + 1];
  struct point sum = first < end ? (struct point){0} : from.points[row];
  uint32_t label = from.labels[row];
  for (int64_t at = first; at < end; ++at) {
    const int32_t neighbour = storage->columns[at];
#pragma omp simd
    for (int d = 0; d < DIMENSIONS; ++d) sum.at[d] += from.points[neighbour].at[d];
    label = MIN(label, from.labels[neighbour]);
  }
  for (int d = 0; d < DIMENSIONS; ++d)
    to.points[row].at[d] = sum.at[d] / (float)MAX(1, end - first);
  to.labels[row] = label;
}

/* Sets the blocks, row starts and columns of the full matrix. */
static c_acc_status find_graph(const struct team *team, const struct matrix *matrix,
                               struct storage *graph) {
  const int32_t rows = matrix->rows.count;
  *graph = matrix->storage;
  if (!matrix_is_triangle(matrix)) return C_ACC_SUCCESS;
  struct full_index index;
  struct keyed *sorted = NULL;
  TRY(full_index_make(team, matrix, &index));
  TRY(ALLOCATE(team->call, sorted, index.blocks));
#pragma omp parallel for num_threads(team_for(team, index.blocks))
  for (int64_t at = 0; at < index.blocks; ++at)
    sorted[at] = (struct keyed){(uint64_t)index.rows[at], index.columns[at]};
  TRY(team_sort(team, &sorted, index.blocks, bits_for(rows)));
  *graph = (struct storage){.blocks = index.blocks};
  TRY(ALLOCATE(team->call, graph->row_starts, rows + 1));
  TRY(ALLOCATE(team->call, graph->columns, index.blocks));
  team_find_starts(team, sorted, index.blocks, 0, NULL, rows, graph->row_starts);
#pragma omp parallel for num_threads(team_for(team, index.blocks))
  for (int64_t at = 0; at < index.blocks; ++at) graph->columns[at] = (int32_t)sorted[at].value;
  return call_free(team->call, sorted);
}

static c_acc_status find_positions(const struct team *team, const struct matrix *matrix,
                                   struct positions *found) {
  const int32_t rows = matrix->rows.count;
  struct positions both[2] = {0};
  struct storage graph;
  TRY(find_graph(team, matrix, &graph));
  for (int i = 0; i < 2; ++i) {
    TRY(ALLOCATE(team->call, both[i].points, rows));
    TRY(ALLOCATE(team->call, both[i].labels, rows));
  }
#pragma omp parallel for num_threads(team->threads)
  for (int32_t row = 0; row < rows; ++row) {
    for (int d = 0; d < DIMENSIONS; ++d)
      both[0].points[row].at[d] =
          (float)(scramble((uint64_t)row * DIMENSIONS + (uint64_t)d) >> 48) - 0x1p15F;
    both[0].labels[row] = (uint32_t)(scramble(~(uint64_t)row) >> (64 - LABEL_BITS));
  }
  /* With few neighbours it takes more passes to reach enough rows, but each costs less. */
  const int64_t neighbours = graph.blocks / MAX(1, rows);
  const int passes = neighbours >= 48 ? 2 : neighbours >= 16 ? 4 : 8;
  for (int pass = 0; pass < passes; ++pass) {
#pragma omp parallel for schedule(dynamic, team_helping(team, rows)) num_threads(team->threads)
    for (int32_t row = 0; row < rows; ++row)
      move_row(&graph, row, both[pass % 2], both[1 - pass % 2]);
  }
  *found = both[passes % 2];
  return call_free(team->call, both[1 - passes % 2].points);
}

static int32_t farthest(const struct point *points, const int32_t *rows, int64_t count,
                        int32_t from) {
  int32_t best = rows[0];
  float most = 0;
  for (int64_t at = 0; at < count; ++at) {
    const float distance = squared_distance(&points[rows[at]], &points[from]);
    if (distance > most) most = distance, best = rows[at];
  }
  return best;
}

/* Orders the rows so that they begin near the row `entry`. */
/* NOLINTNEXTLINE(misc-no-recursion): MOST_HALVINGS bounds it */
static void halve(const struct point *points, int32_t *rows, int64_t count, int32_t entry,
                  int depth) {
  if (count < 2 || depth == MOST_HALVINGS) return;
  const int32_t end = farthest(points, rows, count, entry),
                start = farthest(points, rows, count, end);
  int64_t near = 0;
  int32_t middle = start;
  float least_lead = INFINITY;
  for (int64_t at = 0; at < count; ++at) {
    const int32_t row = rows[at];
    const float lead = squared_distance(&points[row], &points[end]) -
                       squared_distance(&points[row], &points[start]);
    if (!(lead > 0)) continue;
    if (lead < least_lead) least_lead = lead, middle = row;
    rows[at] = rows[near];
    rows[near++] = row;
  }
  if (near == 0 || near == count) return;
  if (near >= TASK_ROWS) {
#pragma omp task
    halve(points, rows, near, entry, depth + 1);
  } else {
    halve(points, rows, near, entry, depth + 1);
    middle = rows[near - 1];
  }
  halve(points, rows + near, count - near, middle, depth + 1);
}

static c_acc_status order_regions(const struct team *team, struct positions positions, int32_t rows,
                                  int32_t *sequence) {
  struct keyed *sorted = NULL;
  TRY(ALLOCATE(team->call, sorted, rows));
#pragma omp parallel for num_threads(team_for(team, rows))
  for (int32_t row = 0; row < rows; ++row) sorted[row] = (struct keyed){positions.labels[row], row};
  TRY(team_sort(team, &sorted, rows, LABEL_BITS));
#pragma omp parallel for schedule(dynamic, team_helping(team, rows)) num_threads(team->threads)
  for (int32_t first = 0; first < rows; ++first) {
    if (first && sorted[first].key == sorted[first - 1].key) continue;
    int32_t end = first;
    for (; end < rows && sorted[end].key == sorted[first].key; ++end)
      sequence[end] = (int32_t)sorted[end].value;
    halve(positions.points, sequence + first, end - first, sequence[first], 0);
  }
  return C_ACC_SUCCESS;
}

/* Whether rows that are near in the sequence are closer than those near in the user's numbering.
 * It counts, since a sum of distances would depend on the threads. */
static bool is_better(const struct team *team, const struct point *points, int32_t rows,
                      const int32_t *sequence) {
  int64_t votes = 0;
  (void)team;
#pragma omp parallel for reduction(+ : votes) num_threads(team_for(team, rows))
  for (int32_t at = NEAR; at < rows; ++at) {
    const int32_t row = sequence[at], before = row >= NEAR ? row - NEAR : row + NEAR;
    votes += squared_distance(&points[row], &points[sequence[at - NEAR]]) <
                     0.8F * squared_distance(&points[row], &points[before])
                 ? 1
                 : -1;
  }
  return votes > 0;
}

static c_acc_status find_order(const struct team *team, const struct matrix *matrix,
                               struct order *order) {
  const int32_t rows = matrix->rows.count;
  const size_t mark = team->call->holding_count;
  struct positions positions;
  TRY(find_positions(team, matrix, &positions));
  TRY(order_regions(team, positions, rows, order->sequence));
  if (rows < 2 * NEAR || !is_better(team, positions.points, rows, order->sequence)) {
#pragma omp parallel for num_threads(team_for(team, rows))
    for (int32_t row = 0; row < rows; ++row) order->sequence[row] = row;
  }
  return call_free_since(team->call, mark, NULL, 0);
}

c_acc_status host_find_order(struct call *call, const struct matrix *matrix, struct order *order) {
  const struct team team = team_begin(call, (double)matrix->storage.blocks);
  const c_acc_status status = find_order(&team, matrix, order);
  team_end();
  return status;
}
