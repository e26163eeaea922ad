/* Makes c_bsm's matrices, and moves their blocks from and to the host. These die at an error. */
#ifndef TUNE_DEVICE_MATRIX_H
#define TUNE_DEVICE_MATRIX_H

#include "tune/workloads/block_matrix.h"

void set_blocks(c_bsm_matrix target, const struct block_matrix *matrix, c_acc_stream stream);

/* Makes a matrix on the stream's device. On several ranks, it must have no blocks on any, or some
 * on each. */
c_bsm_matrix upload_matrix(const struct block_matrix *matrix, c_acc_stream stream);

c_bsm_info info_of(c_bsm_matrix matrix);

/* A matrix without blocks, with the sizes, type and symmetry that `info` has. */
c_bsm_matrix matrix_like(c_bsm_info info);

/* Of the selected device. */
double live_device_bytes(void);

/* Returns a host matrix with this one's sizes, and with room for its blocks. */
struct block_matrix room_for(c_bsm_matrix matrix);

/* The room must be large enough. The end of its offsets is not set. */
void get_blocks(c_bsm_matrix matrix, const struct block_matrix *room, c_acc_stream stream);

#endif
