/* The errors for a bad index in a c_bsm_input. The host and the devices each find the first fault
 * in their own way, and describe it here. All numbers are as the client gave them. */
#ifndef BSM_INPUT_ERROR_H
#define BSM_INPUT_ERROR_H

#include "matrix.h"

/* For the first row_starts[at] that is bad: the first must be index_base, the last must be count +
 * index_base, and none may be less than the one before it or greater than the last should be. */
c_acc_status refuse_row_start(const struct matrix *matrix, const c_bsm_input *input, int64_t at,
                              int64_t start);

/* For the first block, at place `at` from 0, that lies outside the matrix or its stored triangle
 * or, if there is none, outside input->values. Without input->offsets, `offset` is where the block
 * would start. */
c_acc_status refuse_block(const struct matrix *matrix, const c_bsm_input *input, int64_t at,
                          int64_t row, int64_t column, int64_t offset);

#endif
