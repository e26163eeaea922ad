/* A warp's part of a tile, where its strip of rows meets its strip of columns. It holds ROWS by
 * COLUMNS fragments of C in registers, through all steps of the tile.
 *
 * The host defines what warp.h needs, and:
 * - STRIPS_M and STRIPS_N, the strips in a band of rows and of columns;
 * - PIECE_EDGE, the largest edge of a piece;
 * - WHOLE_STRIPS, which is 1 if every piece fills its strip;
 * - DEEP_BLOCKS, which is 1 if a block may have several pieces along k;
 * - ROW_QUADS and DEPTH_QUADS, the height and width of all pieces of A in quads, or 0 if they vary.
 * The kernel defines OPERAND, the address space that it reads operands from, and operand_place, the
 * type of a byte offset there. */
#ifndef BSM_KERNELS_STRIP_H
#define BSM_KERNELS_STRIP_H

#include "basics.h"
#include "smm/kernels/warp.h"

#define WARPS (STRIPS_M * STRIPS_N)
#define QUAD_BYTES (QUAD_ELEMENTS * ELEMENT_BYTES)

/* A mask has bit i * COLUMNS + j for the product of fragment row i and fragment column j. */
#define ROW_MASK ((1u << COLUMNS) - 1)
#define FULL_MASK ((1u << ROWS * COLUMNS) - 1)
#define COLUMN_MASK (FULL_MASK / ROW_MASK)

/* The first slots of a warp's two strips. */
typedef struct {
  int row, column;
} strips;

/* Warps whose numbers differ by four share a tensor core. Permuting the columns as in a sudoku
 * spreads each row, each column and each square of two by two strips over all four cores. */
C_ACC_FUNCTION strips strips_of(int warp) {
  const int row = warp / STRIPS_N, twist = STRIPS_N == 4 ? 0x3120 >> row % 4 * 4 & 3 : 0;
  const strips own = {row * SLOT_PITCH(ROWS), (warp % STRIPS_N ^ twist) * SLOT_PITCH(COLUMNS)};
  return own;
}

/* The quads along k of the piece that starts at `k` of a block with that depth. */
C_ACC_FUNCTION int depth_quads(int depth, int k) {
  return DEPTH_QUADS ? DEPTH_QUADS : QUADS_OF(MIN(PIECE_EDGE, depth - k));
}

/* Runs the statement that follows with the start of each piece along k. The depth is not zero. */
#define FOR_EACH_PIECE(k, depth) for (int k = 0; k < (DEEP_BLOCKS ? (depth) : 1); k += PIECE_EDGE)

/* Where that piece of a member lies in its packed block, in quads. */
C_ACC_FUNCTION int piece_of_a(member row, int depth, int k) {
  return k / QUAD_EDGE * QUADS_OF(row.edge) + row.start / QUAD_EDGE * depth_quads(depth, k);
}

C_ACC_FUNCTION int piece_of_b(member column, int depth, int k) {
  return column.start / QUAD_EDGE * QUADS_OF(depth) + k / QUAD_EDGE * QUADS_OF(column.extent);
}

/* Where a slot's fragments start in such a piece, in quads. */
C_ACC_FUNCTION int fragment_of_a(slot row) { return row.offset / QUAD_EDGE; }

C_ACC_FUNCTION int fragment_of_b(slot column, int quads) {
  return column.offset / QUAD_EDGE * quads;
}

/* The first fragments of the pieces that a warp multiplies. */
typedef struct {
  operand_place a[ROWS], b[COLUMNS];
  int a_quads[ROWS]; /* the height of each piece of A */
} fragment_places;

C_ACC_FUNCTION element load_element(OPERAND const void *base, operand_place place, bool is_needed) {
  return is_needed ? *(OPERAND const element *)((OPERAND const char *)base + place)
                   : element_zero();
}

#if TILE == TILE_MMA && HAS_MMA_PAIRS && PARTS == 2 && ROWS * COLUMNS % 2 && WHOLE_STRIPS
/* The last of an odd number of products has no partner in its instruction. Here its real and its
 * imaginary part are paired instead, which saves two instructions of twenty. */
C_ACC_FUNCTION void multiply_fragments(sums *piece, const fragments *step, unsigned mask) {
  sums_add_product(piece, step, WARP_M, WARP_N, 1u << (ROWS * COLUMNS - 1));
  const element a = step->a[ROWS - 1], b = step->b[COLUMNS - 1];
  const double plain[] = {a.part[0], a.part[1]}, turned[] = {-a.part[1], a.part[0]};
  double *const reals = SUMS_AT(piece->part[0], ROWS - 1, COLUMNS - 1);
  double *const imaginaries = SUMS_AT(piece->part[1], ROWS - 1, COLUMNS - 1);
  mma_m16n8k4(reals, imaginaries, plain, b.part[0]);
  mma_m16n8k4(reals, imaginaries, turned, b.part[1]);
}
#else
C_ACC_FUNCTION void multiply_fragments(sums *piece, const fragments *step, unsigned mask) {
  sums_add_product(piece, step, WARP_M, WARP_N, ~mask & FULL_MASK);
}
#endif

/* Multiplies over one quad along k, and moves the places on to the next. */
C_ACC_FUNCTION void multiply_quad(sums *piece, OPERAND const void *a, OPERAND const void *b,
                                  fragment_places *at, unsigned mask) {
  UNROLL
  for (int k = 0; k < QUAD_EDGE; k += FRAGMENT_K) {
    fragments step;
    UNROLL
    for (int i = 0; i < ROWS; ++i)
      step.a[i] =
          load_element(a, at->a[i] + k * QUAD_EDGE * ELEMENT_BYTES, mask & ROW_MASK << i * COLUMNS);
    UNROLL
    for (int j = 0; j < COLUMNS; ++j)
      step.b[j] = load_element(b, at->b[j] + k * ELEMENT_BYTES, mask & COLUMN_MASK << j);
    multiply_fragments(piece, &step, mask);
  }
  UNROLL
  for (int i = 0; i < ROWS; ++i) at->a[i] += (ROW_QUADS ? ROW_QUADS : at->a_quads[i]) * QUAD_BYTES;
  UNROLL
  for (int j = 0; j < COLUMNS; ++j) at->b[j] += QUAD_BYTES;
}

/* Adds the products in `mask` of pieces that are `quads` deep. */
C_ACC_FUNCTION void multiply_pieces(sums *piece, OPERAND const void *a, OPERAND const void *b,
                                    fragment_places at, int quads, unsigned mask, int lane) {
  const int row = tile_a_row(lane), column = tile_b_column(lane), k = tile_depth(lane);
  const int in_a = row / QUAD_EDGE * QUAD_ELEMENTS + row % QUAD_EDGE + k * QUAD_EDGE;
  const int in_b = column / QUAD_EDGE * quads * QUAD_ELEMENTS + column % QUAD_EDGE * QUAD_EDGE + k;
  UNROLL
  for (int i = 0; i < ROWS; ++i) at.a[i] += in_a * ELEMENT_BYTES;
  UNROLL
  for (int j = 0; j < COLUMNS; ++j) at.b[j] += in_b * ELEMENT_BYTES;

  if (WHOLE_STRIPS || mask == FULL_MASK) {
#if DEPTH_QUADS
    UNROLL
#else
    _Pragma("unroll 2")
#endif
    for (int q = 0; q < quads; ++q) multiply_quad(piece, a, b, &at, FULL_MASK);
  } else {
#if DEPTH_QUADS && DEPTH_QUADS <= 2
    UNROLL
#else
    NO_UNROLL
#endif
    for (int q = 0; q < quads; ++q) multiply_quad(piece, a, b, &at, mask);
  }
}

/* Where the sums go. */
typedef struct {
  C_ACC_GLOBAL element *values;
  C_ACC_GLOBAL int *rows; /* of the batch's blocks; a negative one drops its block */
  element alpha;
  /* If the warp has a whole block, and that is final, it is dropped here unless the squares of its
   * sums reach this. It is 0 otherwise. */
  magnitude least_squares;
  int column_members;
} result;

/* The slots of a warp's two strips, and the destinations of its tile. */
typedef struct {
  OPERAND const slot *rows, *columns;
  OPERAND const c_acc_int64 *destinations;
} tile_targets;

C_ACC_FUNCTION c_acc_int64 destination_of(result c, tile_targets tile, slot row, slot column) {
  return row.member == NO_MEMBER || column.member == NO_MEMBER
             ? -1
             : tile.destinations[row.member * c.column_members + column.member];
}

C_ACC_FUNCTION bool is_inside(slot row, slot column, int lane, int i, int j, int s) {
  return tile_sum_row(lane, i, j, s) < row.extent && tile_sum_column(lane, i, j, s) < column.extent;
}

#if WHOLE_STRIPS
C_ACC_FUNCTION double squares_of(const sums *piece, tile_targets tile, int lane) {
  double squares = 0;
  UNROLL
  for (int at = 0; at < ROWS * COLUMNS * SUMS; ++at) {
    const int i = at / SUMS / COLUMNS, j = at / SUMS % COLUMNS;
    UNROLL
    for (int p = 0; p < PARTS; ++p)
      if (is_inside(tile.rows[i], tile.columns[j], lane, i, j, at % SUMS))
        squares += piece->part[p][at] * piece->part[p][at];
  }
  UNROLL
  for (int distance = 1; distance < LANES; distance *= 2)
    squares += c_acc_warp_shuffle_double(squares, lane ^ distance);
  return squares;
}
#endif

/* Stores alpha times the sums in the blocks that have a destination. */
C_ACC_FUNCTION void store_sums(const sums *piece, result c, tile_targets tile, int lane) {
#if WHOLE_STRIPS
  const c_acc_int64 whole = destination_of(c, tile, tile.rows[0], tile.columns[0]);
  if (whole < 0) return;
  if (c.least_squares > 0 && squares_of(piece, tile, lane) < c.least_squares) {
    if (lane == 0) c.rows[whole >> OFFSET_BITS] = -1;
    return;
  }
#endif
  UNROLL
  for (int i = 0; i < ROWS; ++i) {
    const slot row = tile.rows[i];
    UNROLL
    for (int j = 0; j < COLUMNS; ++j) {
      const slot column = tile.columns[j];
#if WHOLE_STRIPS
      const c_acc_int64 destination = whole;
#else
      const c_acc_int64 destination = destination_of(c, tile, row, column);
      if (destination < 0) continue;
#endif
      C_ACC_GLOBAL element *const corner = c.values +
                                           (destination & (((c_acc_int64)1 << OFFSET_BITS) - 1)) +
                                           (row.start + column.start * row.edge);
      UNROLL
      for (int s = 0; s < SUMS; ++s)
        if (is_inside(row, column, lane, i, j, s))
          corner[tile_sum_row(lane, i, j, s) + tile_sum_column(lane, i, j, s) * row.edge] =
              element_times(c.alpha, sums_at(piece, i, j, s));
    }
  }
}

#endif
