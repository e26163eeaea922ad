/* Builds a storage on the device, from lists of blocks in any order. */
#ifndef BSM_ASSEMBLE_H
#define BSM_ASSEMBLE_H

#include "bsm/base/matrix.h"
#include "bsm/device/scan.h"

#define PATTERN_KERNELS (BUCKET_KERNELS | KERNEL_BIT(MEASURE_ROWS) | KERNEL_BIT(WRITE_ROWS))
#define ASSEMBLE_KERNELS (PATTERN_KERNELS | KERNEL_BIT(MOVE_BLOCKS))
#define FOLD_KERNELS (PATTERN_KERNELS | KERNEL_BIT(FOLD_INDEX) | KERNEL_BIT(FOLD_BLOCKS))

/* All in device memory. */
struct block_list {
  int64_t count;
  const int32_t *rows, *columns; /* a block with a negative row is left out */
  const int64_t *offsets;
  const void *values;        /* NULL for zeros */
  const union scalar *scale; /* in host memory; NULL for 1 */
  int64_t elements;          /* of all blocks, if none is left out or listed twice; else 0 */
};

/* Makes a storage, with the block sizes of `shape`, that has the list's blocks but no values yet.
 * *places gets the place in it of each listed block. Blocks for the stream, unless the list tells
 * its elements. */
c_acc_status assemble_pattern(struct launcher *launcher, const struct matrix *shape,
                              const struct block_list *list, struct storage *storage,
                              int32_t **places);

/* Copies the values there, if no block is listed twice. */
c_acc_status move_blocks(struct launcher *launcher, const struct matrix *shape,
                         const struct block_list *list, const int32_t *places,
                         const struct storage *storage);

/* The same for a list with duplicates, which has values, no scale and no negative row. */
c_acc_status sum_blocks(struct launcher *launcher, const struct matrix *shape,
                        const struct block_list *list, const int32_t *places,
                        const struct storage *storage);

/* Replaces the list by a copy without the blocks that are left out. Unlike assemble, this takes no
 * time for the rows that have no blocks. Blocks for the stream. */
c_acc_status compact_list(struct launcher *launcher, const struct matrix *shape,
                          struct block_list *list);

/* Makes a storage of several lists, in which no block occurs twice. For a symmetric or Hermitian
 * shape, they have each block or else its mirror image, and a diagonal block is made from its upper
 * half. */
c_acc_status assemble(struct launcher *launcher, const struct matrix *shape,
                      const struct block_list *lists, int count, struct storage *storage);

#endif
