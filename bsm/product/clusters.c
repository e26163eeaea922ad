#include "clusters.h"

#include "common/status.h"
#include "unfold.h"

/* A round merges about a fifth of the clusters. These leave clusters of hundreds of rows, which is
 * more than the tiles that run at one time span. */
enum { SMOOTHINGS = 3, ROUNDS = 32 };

/* The records of order.cl. */
typedef float point[COORDINATES];
typedef int32_t cluster[3], move[3];

static c_acc_status find_points(struct launcher *launcher, struct graph graph, int rows,
                                point *points, point *spare) {
  const point *from = NULL;
  for (int left = SMOOTHINGS; left > 0; --left) {
    point *to = left % 2 ? points : spare;
    TRY(LAUNCH(launcher, KERNEL_SMOOTH, thread_each((int64_t)rows * COORDINATES),
               ARRAY(graph.row_starts), ARRAY(graph.columns), ARRAY(from), ARRAY(to), INT(rows)));
    from = (const point *)to;
  }
  return C_ACC_SUCCESS;
}

/* Gives each row its cluster's number, and its place within that. */
static c_acc_status find_clusters(struct launcher *launcher, const struct matrix *matrix,
                                  int32_t *labels, int32_t *places) {
  struct call *call = launcher->call;
  const int rows = matrix->rows.count;
  point *points = NULL, *centres = NULL;
  cluster *clusters = NULL;
  move *moves = NULL;
  uint64_t *nearest = NULL;
  struct graph graph;
  TRY(ALLOCATE(call, points, rows));
  TRY(ALLOCATE(call, centres, rows));
  TRY(ALLOCATE(call, clusters, rows));
  TRY(ALLOCATE(call, moves, rows));
  TRY(ALLOCATE(call, nearest, rows));
  TRY(unfold_graph(launcher, matrix, &graph));
  TRY(find_points(launcher, graph, rows, points, centres));
  TRY(c_acc_copy_on_device(centres, points, (size_t)rows * sizeof *points, call->stream));
  for (int round = 0;; ++round) {
    TRY(LAUNCH(launcher, KERNEL_RELABEL, thread_each(rows), ARRAY(round ? moves : NULL),
               ARRAY(labels), ARRAY(places), ARRAY(clusters), ARRAY(nearest), INT(rows)));
    if (round == ROUNDS) return C_ACC_SUCCESS;
    TRY(LAUNCH(launcher, KERNEL_FIND_NEAREST, thread_each((int64_t)rows * NEIGHBOUR_THREADS),
               ARRAY(graph.row_starts), ARRAY(graph.columns), ARRAY(labels), ARRAY(clusters),
               ARRAY(centres), ARRAY(nearest), INT(rows)));
    TRY(LAUNCH(launcher, KERNEL_MERGE, thread_each(rows), ARRAY(nearest), ARRAY(points),
               ARRAY(centres), ARRAY(clusters), ARRAY(moves), INT(rows)));
  }
}

/* The clusters follow each other by their numbers. `starts` has room for a number for each row. */
static void line_up(int rows, const int32_t *labels, const int32_t *places, int32_t *starts,
                    int32_t *sequence) {
  for (int row = 0; row < rows; ++row) starts[row] = 0;
  for (int row = 0; row < rows; ++row) ++starts[labels[row]];
  for (int label = 0, start = 0; label < rows; ++label) {
    const int size = starts[label];
    starts[label] = start;
    start += size;
  }
  for (int row = 0; row < rows; ++row) sequence[starts[labels[row]] + places[row]] = row;
}

c_acc_status order_by_clusters(struct launcher *launcher, const struct matrix *matrix,
                               struct order *order) {
  struct call *call = launcher->call;
  const size_t rows = (size_t)matrix->rows.count;
  int32_t *on_device = NULL;
  TRY(ALLOCATE(call, on_device, 2 * rows));
  TRY(find_clusters(launcher, matrix, on_device, on_device + rows));

  int32_t *found = malloc(3 * rows * sizeof *found);
  if (!found) return FAIL_NO_HOST_MEMORY();
  const c_acc_status status =
      c_acc_copy_to_host(found, on_device, 2 * rows * sizeof *found, call->stream);
  if (status == C_ACC_SUCCESS)
    line_up(matrix->rows.count, found, found + rows, found + 2 * rows, order->sequence);
  free(found);
  return status;
}
