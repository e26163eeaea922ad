/* A warp's part of a tile, where its strip of rows meets its strip of columns. It holds ROWS by
 * COLUMNS fragments of C in registers, through all steps of the tile.
 *
 * The host defines what warp.h needs, and:
 * - STRIPS_M and STRIPS_N, the strips in a band of rows and of columns;
 * - PIECE_EDGE, the largest edge of a piece;
 * - WHOLE_STRIPS, which is 1 if every piece fills its strip;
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
  const int row = warp / STRIPS_N, twist = STRIPS_N == 4 ? (row & 1) * 2 + (row >> 1 & 1) : 0;
  const strips own = {row * SLOT_PITCH(ROWS), (warp % STRIPS_N ^ twist) * SLOT_PITCH(COLUMNS)};
  return own;
}

/* The steps of a tile that one of its `parts` takes. */
C_ACC_FUNCTION c_tile part_of(c_tile tile, int part, int parts) {
  const int before = (c_acc_int64)tile.steps * part / parts;
  tile.first_step += before;
  tile.steps = (c_acc_int64)tile.steps * (part + 1) / parts - before;
  return tile;
}

/* The quads along k of the piece that starts at `k` of a block with that depth. */
C_ACC_FUNCTION int depth_quads(int depth, int k) {
  return DEPTH_QUADS ? DEPTH_QUADS : QUADS_OF(MIN(PIECE_EDGE, depth - k));
}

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
    sums_add_product(piece, &step, WARP_M, WARP_N, ~mask & FULL_MASK);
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

/* Stores alpha times the sums in the blocks that have a destination. The slots are the warp's. */
C_ACC_FUNCTION void store_sums(const sums *piece, element alpha, C_ACC_GLOBAL element *c,
                               OPERAND const slot *rows, OPERAND const slot *columns,
                               OPERAND const c_acc_int64 *destinations, int column_members,
                               int lane) {
  UNROLL
  for (int i = 0; i < ROWS; ++i) {
    const slot row = rows[i];
    UNROLL
    for (int j = 0; j < COLUMNS; ++j) {
      const slot column = columns[j];
      if (row.member == NO_MEMBER || column.member == NO_MEMBER) continue;
      const c_acc_int64 destination = destinations[row.member * column_members + column.member];
      if (destination < 0) continue;
      C_ACC_GLOBAL element *const corner = c + destination + (row.start + column.start * row.edge);
      UNROLL
      for (int s = 0; s < SUMS; ++s) {
        const int down = tile_sum_row(lane, i, j, s), across = tile_sum_column(lane, i, j, s);
        if (down < row.extent && across < column.extent)
          corner[down + across * row.edge] = element_times(alpha, sums_at(piece, i, j, s));
      }
    }
  }
}

#endif
