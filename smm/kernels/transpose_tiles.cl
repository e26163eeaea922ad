/* Transposes blocks of any shape in place, also those that shared memory cannot hold. A group moves
 * square tiles. In a square block they swap with their mirror images, in one launch. Other blocks
 * are transposed into `scratch` by a first launch, and copied back by a second.
 *
 * Besides what element.h needs, the host defines the offsets' type OFFSET, the THREADS in a group,
 * and the EDGE of a tile. */
#include "element.h"

typedef OFFSET offset;

#define TURNS DIVIDE_UP(EDGE *EDGE, THREADS)
#define PITCH (EDGE + 1)

/* A tile of an m by n block. */
typedef struct {
  int m, n, row, column;
} place;

/* Where element `i` of the tile lies in the block, or -1. */
C_ACC_FUNCTION int locate(place at, int i) {
  const int row = at.row + i % EDGE, column = at.column + i / EDGE;
  return i < EDGE * EDGE && row < at.m && column < at.n ? row + column * at.m : -1;
}

C_ACC_FUNCTION void load_tile(element *values, C_ACC_GLOBAL const element *block, place at,
                              int thread) {
  UNROLL
  for (int t = 0; t < TURNS; ++t) {
    const int index = locate(at, thread + t * THREADS);
    values[t] = index < 0 ? element_zero() : block[index];
  }
}

C_ACC_FUNCTION void store_tile(const element *values, C_ACC_GLOBAL element *block, place at,
                               int thread) {
  UNROLL
  for (int t = 0; t < TURNS; ++t) {
    const int index = locate(at, thread + t * THREADS);
    if (index >= 0) block[index] = values[t];
  }
}

C_ACC_FUNCTION void turn_tile(element *values, C_ACC_LOCAL element *tile, int thread) {
  UNROLL
  for (int t = 0, i = thread; t < TURNS; ++t, i += THREADS)
    if (i < EDGE * EDGE) tile[i / EDGE * PITCH + i % EDGE] = values[t];
  c_acc_barrier();
  UNROLL
  for (int t = 0, i = thread; t < TURNS; ++t, i += THREADS)
    if (i < EDGE * EDGE) values[t] = tile[i % EDGE * PITCH + i / EDGE];
}

C_ACC_KERNEL void C_ACC_BOUNDS(THREADS, 1)
    smm_transpose_tiles(C_ACC_GLOBAL const offset *offsets, C_ACC_GLOBAL element *data,
                        C_ACC_GLOBAL element *scratch, int index_base, int m, int n,
                        int is_second) {
  C_ACC_SHARED element turned[EDGE * PITCH];
  const int thread = c_acc_thread_index(0), rows = DIVIDE_UP(m, EDGE),
            count = rows * DIVIDE_UP(n, EDGE);
  const int block = c_acc_group_index(0) / count, tile = c_acc_group_index(0) % count;
  const place mine = {m, n, tile % rows * EDGE, tile / rows * EDGE};
  const place mirror = {n, m, mine.column, mine.row};
  c_acc_await_previous();
  c_acc_admit_next();
  if (m == n && mine.row > mine.column) return;
  data += offsets[block] - index_base;
  C_ACC_GLOBAL element *const other = m == n ? data : scratch + (c_acc_int64)block * m * n;

  element values[TURNS], mirrored[TURNS];
  if (is_second) {
    load_tile(values, other, mirror, thread);
    store_tile(values, data, mirror, thread);
    return;
  }
  const bool swaps = m == n && mine.row < mine.column;
  load_tile(values, data, mine, thread);
  if (swaps) load_tile(mirrored, data, mirror, thread);
  turn_tile(values, turned, thread);
  store_tile(values, other, mirror, thread);
  if (!swaps) return;
  c_acc_barrier();
  turn_tile(mirrored, turned, thread);
  store_tile(mirrored, data, mine, thread);
}
