/* Finds an order of a square matrix's block rows in which neighbours in its graph follow each
 * other.
 *
 * First each row gets random coordinates, which are then averaged over its neighbours a few times.
 * Rows with similar neighbours end up close together. Then clusters of rows are merged, round by
 * round: two merge if the graph joins them and each is the other's nearest, by Ward's criterion.
 * A cluster is a path, and two are joined at their closest ends. */
#include "basics.h"

typedef struct {
  float x[COORDINATES];
} __attribute__((aligned(16))) point;

/* A cluster has the number of one of its rows, and only that row's record is in use. */
typedef struct {
  int size; /* 0 for a row that names no cluster */
  int head, tail;
} cluster;

/* How a cluster's rows move in a round: to another cluster, at places shift + sign * place. */
typedef struct {
  int to, shift, sign;
} move;

/* Of a very long row, only evenly spaced neighbours are looked at, so that it holds up no round. */
C_ACC_FUNCTION int neighbour_stride(int neighbours) { return 1 + neighbours / 4096; }

C_ACC_FUNCTION unsigned hash(unsigned x) {
  x = (x ^ x >> 16) * 0x7feb352du;
  x = (x ^ x >> 15) * 0x846ca68bu;
  return x ^ x >> 16;
}

C_ACC_FUNCTION float random_coordinate(int row, int axis) {
  return (int)hash(row * (unsigned)COORDINATES + axis) * 0x1p-31f;
}

C_ACC_FUNCTION float squared_distance(C_ACC_GLOBAL const point *one,
                                      C_ACC_GLOBAL const point *other) {
  const point p = *one, q = *other;
  float sum = 0;
  UNROLL
  for (int axis = 0; axis < COORDINATES; ++axis)
    sum += (p.x[axis] - q.x[axis]) * (p.x[axis] - q.x[axis]);
  return sum;
}

/* A thread takes one coordinate of a row. Without `from`, it starts from the random ones. */
C_ACC_KERNEL void bsm_smooth(C_ACC_GLOBAL const c_acc_int64 *row_starts,
                             C_ACC_GLOBAL const int *columns, C_ACC_GLOBAL const point *from,
                             C_ACC_GLOBAL point *to, int rows) {
  const int row = c_acc_global_index(0) / COORDINATES, axis = c_acc_global_index(0) % COORDINATES;
  if (row >= rows) return;
  const int first = row_starts[row], end = row_starts[row + 1];
  const int stride = neighbour_stride(end - first);
  float sum = 0;
  for (int at = first; at < end; at += stride)
    sum += from ? from[columns[at]].x[axis] : random_coordinate(columns[at], axis);
  to[row].x[axis] =
      first < end ? sum / DIVIDE_UP(end - first, stride) : random_coordinate(row, axis);
}

/* Applies the last round's moves to each row or, without `moves`, makes each row a cluster. */
C_ACC_KERNEL void bsm_relabel(C_ACC_GLOBAL const move *moves, C_ACC_GLOBAL int *labels,
                              C_ACC_GLOBAL int *places, C_ACC_GLOBAL cluster *clusters,
                              C_ACC_GLOBAL c_acc_uint64 *nearest, int rows) {
  const int row = c_acc_global_index(0);
  if (row >= rows) return;
  nearest[row] = ~(c_acc_uint64)0;
  if (moves) {
    const move step = moves[labels[row]];
    labels[row] = step.to;
    places[row] = step.shift + step.sign * places[row];
  } else {
    const cluster alone = {1, row, row};
    clusters[row] = alone;
    labels[row] = row;
    places[row] = 0;
  }
}

/* Lowers `nearest` of each cluster to a cost in the high half and that neighbour in the low. */
C_ACC_KERNEL void bsm_find_nearest(C_ACC_GLOBAL const c_acc_int64 *row_starts,
                                   C_ACC_GLOBAL const int *columns, C_ACC_GLOBAL const int *labels,
                                   C_ACC_GLOBAL const cluster *clusters,
                                   C_ACC_GLOBAL const point *centres,
                                   C_ACC_GLOBAL c_acc_uint64 *nearest, int rows) {
  const int row = c_acc_global_index(0) / NEIGHBOUR_THREADS;
  if (row >= rows) return;
  const int own = labels[row];
  const float own_size = clusters[own].size;
  c_acc_uint64 best = ~(c_acc_uint64)0;
  const int first = row_starts[row], end = row_starts[row + 1],
            stride = neighbour_stride(end - first);
  for (int at = first + c_acc_global_index(0) % NEIGHBOUR_THREADS * stride; at < end;
       at += NEIGHBOUR_THREADS * stride) {
    const int other = labels[columns[at]];
    if (other == own) continue;
    const float size = clusters[other].size;
    union {
      float value;
      unsigned bits;
    } cost = {own_size * size / (own_size + size) *
              squared_distance(&centres[own], &centres[other])};
    /* A lattice has many equal costs. Broken by the clusters' numbers, those ties would let only
     * one pair merge in each round. */
    const unsigned key = (cost.bits & ~1023u) | (hash(hash(own) + hash(other)) & 1023);
    best = MIN(best, (c_acc_uint64)key << 32 | other);
  }
  if (best == ~(c_acc_uint64)0) return;
#if C_ACC_HAS_ATOMIC_INT64 /* without these no clusters merge, and the order is the user's */
  c_acc_atomic_min_uint64(&nearest[own], best);
  c_acc_atomic_min_uint64(&nearest[(unsigned)best], best >> 32 << 32 | own);
#endif
}

/* Of two clusters that merge, the thread of the lower does the work for both. */
C_ACC_KERNEL void bsm_merge(C_ACC_GLOBAL const c_acc_uint64 *nearest,
                            C_ACC_GLOBAL const point *points, C_ACC_GLOBAL point *centres,
                            C_ACC_GLOBAL cluster *clusters, C_ACC_GLOBAL move *moves, int rows) {
  const int own = c_acc_global_index(0);
  if (own >= rows) return;
  const int other = (int)nearest[own];
  const move stay = {own, 0, 1};
  if (other < 0 || (int)nearest[other] != own) {
    moves[own] = stay;
    return;
  }
  if (other < own) return;

  const cluster left = clusters[own], right = clusters[other];
  int joint = 0; /* bit 0 reverses the left path, and bit 1 the right */
  float shortest = 0;
  NO_UNROLL
  for (int turned = 0; turned < 4; ++turned) {
    const float gap = squared_distance(&points[turned & 1 ? left.head : left.tail],
                                       &points[turned & 2 ? right.tail : right.head]);
    if (turned > 0 && gap >= shortest) continue;
    joint = turned;
    shortest = gap;
  }
  const int size = left.size + right.size;
  const move reverse_left = {own, left.size - 1, -1};
  const move append = {own, left.size, 1}, append_reversed = {own, size - 1, -1};
  const cluster joined = {size, joint & 1 ? left.tail : left.head,
                          joint & 2 ? right.head : right.tail};
  moves[own] = joint & 1 ? reverse_left : stay;
  moves[other] = joint & 2 ? append_reversed : append;
  clusters[own] = joined;
  clusters[other].size = 0;
  const float share = (float)right.size / size;
  for (int axis = 0; axis < COORDINATES; ++axis)
    centres[own].x[axis] += share * (centres[other].x[axis] - centres[own].x[axis]);
}
