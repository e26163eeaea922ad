/* Copies the blocks of an operand into the packed form of layout.h, and takes their norms. The
 * host defines the type, as for element.h. `rows` and the like are those after the transposition.
 * With a symmetry, they are those of bsm_unfold_index, and a negative row leaves a block out. */
#include "norm.h"

enum { LOADS_IN_FLIGHT = 4 };

/* Counts each block's quads, for a scan. */
C_ACC_KERNEL void bsm_count_quads(C_ACC_GLOBAL const int *rows, C_ACC_GLOBAL const int *columns,
                                  C_ACC_GLOBAL const int *row_sizes,
                                  C_ACC_GLOBAL const int *column_sizes,
                                  C_ACC_GLOBAL c_acc_int64 *quads, int count) {
  const c_acc_int64 block = c_acc_global_index(0);
  if (block < count)
    quads[block] = rows[block] < 0
                       ? 0
                       : QUADS_OF(row_sizes[rows[block]]) * QUADS_OF(column_sizes[columns[block]]);
}

/* A place in a block, in quads. */
typedef struct {
  int row, column;
} quad;

/* Where a quad lies in a packed block of `size`, whose pieces have an edge of `piece` quads. */
C_ACC_FUNCTION int packed_place(quad at, quad size, int piece) {
  if (size.row <= piece) return at.row + at.column * size.row;
  const int top = at.row / piece * piece, left = at.column / piece * piece;
  return left * size.row + top * MIN(piece, size.column - left) + (at.row - top) +
         (at.column - left) * MIN(piece, size.row - top);
}

/* Each sixteen threads of a team take a quad. `starts` is NULL if all blocks have as many quads. */
C_ACC_KERNEL void C_ACC_BOUNDS(GROUP_THREADS, 1)
    bsm_pack(C_ACC_GLOBAL const int *rows, C_ACC_GLOBAL const int *columns,
             C_ACC_GLOBAL const int *row_sizes, C_ACC_GLOBAL const int *column_sizes,
             C_ACC_GLOBAL const c_acc_int64 *offsets, C_ACC_GLOBAL const element *values,
             C_ACC_GLOBAL const c_acc_int64 *starts, C_ACC_GLOBAL element *packed,
             C_ACC_GLOBAL magnitude *norms, int count, int team_threads, int piece_quads,
             int is_transposed, int is_conjugated, int symmetry) {
  C_ACC_SHARED magnitude scratch[GROUP_THREADS];
  const team mine = team_of(team_threads);
  const int block = MIN(mine.block, count - 1);
  const int height = mine.block < count && rows[block] >= 0 ? row_sizes[rows[block]] : 0;
  const int width = height ? column_sizes[columns[block]] : 0;
  const quad size = {MAX(1, QUADS_OF(height)), QUADS_OF(width)};
  if (symmetry && block % 2) {
    is_transposed = true;
    is_conjugated ^= symmetry == SYMMETRY_HERMITIAN;
  }
  values += offsets[symmetry ? block / 2 : block];
  packed += (starts ? starts[block] : (c_acc_int64)block * size.row * size.column) * QUAD_ELEMENTS;

  const int within = mine.thread % QUAD_ELEMENTS, first = mine.thread / QUAD_ELEMENTS;
  const int row_stride = is_transposed ? width : 1, column_stride = is_transposed ? 1 : height;
  const int quads_at_once = team_threads / QUAD_ELEMENTS;
  const quad stride = {quads_at_once % size.row, quads_at_once / size.row};
  magnitude squares = 0;
  for (quad at = {first % size.row, first / size.row}; at.column < size.column;) {
    element loaded[LOADS_IN_FLIGHT];
    int places[LOADS_IN_FLIGHT];
    UNROLL
    for (int i = 0; i < LOADS_IN_FLIGHT; ++i) {
      const int row = at.row * QUAD_EDGE + within % QUAD_EDGE;
      const int column = at.column * QUAD_EDGE + within / QUAD_EDGE;
      loaded[i] = row < height && column < width ? values[row * row_stride + column * column_stride]
                                                 : element_zero();
      places[i] = at.column < size.column ? packed_place(at, size, piece_quads) : -1;
      at.row += stride.row;
      at.column += stride.column + (at.row >= size.row);
      if (at.row >= size.row) at.row -= size.row;
    }
    UNROLL
    for (int i = 0; i < LOADS_IN_FLIGHT; ++i) {
      if (PARTS == 2 && is_conjugated) loaded[i].part[PARTS - 1] = -loaded[i].part[PARTS - 1];
      if (places[i] >= 0) packed[places[i] * QUAD_ELEMENTS + within] = loaded[i];
      squares = add_square(squares, loaded[i]);
    }
  }
  squares = team_sum(mine, squares, scratch);
  if (mine.thread == 0 && mine.block < count)
    norms[block] = norm_from(squares, values, height * width);
}
