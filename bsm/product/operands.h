/* Packs a product's operands, and groups their blocks into panels. */
#ifndef BSM_OPERANDS_H
#define BSM_OPERANDS_H

#include "job.h"

#define OPERAND_KERNELS                                                                            \
  (KERNEL_BIT(COUNT_QUADS) | KERNEL_BIT(PACK) | KERNEL_BIT(PANELS_OF_A) | KERNEL_BIT(PANELS_OF_B))

/* Completes the job's two sides, which have their bandings. Blocks for the stream. */
c_acc_status operands_prepare(struct job *job);

#endif
