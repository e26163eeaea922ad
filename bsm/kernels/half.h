/* Of a symmetric or Hermitian C, the half is computed whose rows do not come after their columns in
 * the order. Unlike a triangle in the user's numbering, that half is made of whole tiles. */
#ifndef BSM_KERNELS_HALF_H
#define BSM_KERNELS_HALF_H

#include "basics.h"

/* The columns' tables of pieces, as in panels.cl. They are NULL if all of C is computed. */
typedef struct {
  C_ACC_GLOBAL const int *piece_starts, *piece_places;
} computed_half;

/* It ascends along the order. */
C_ACC_FUNCTION int place_in_order(computed_half part, int block) {
  return part.piece_places[part.piece_starts[block]];
}

C_ACC_FUNCTION bool is_computed(computed_half part, int row, int column) {
  return !part.piece_places || place_in_order(part, row) <= place_in_order(part, column);
}

/* The first band of columns in which a band of rows has a block to compute. */
C_ACC_FUNCTION int first_column_band(computed_half part, C_ACC_GLOBAL const band *rows) {
  return part.piece_places ? place_in_order(part, rows->members[0].block) / BAND_MEMBERS : 0;
}

#endif
