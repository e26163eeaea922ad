/* Packs a product's operands, and groups their blocks into panels. */
#ifndef BSM_OPERANDS_H
#define BSM_OPERANDS_H

#include "job.h"

static inline kernel_set operand_kernels(bool is_dense) {
  return KERNEL_BIT(COUNT_QUADS) | KERNEL_BIT(PACK) |
         (is_dense ? KERNEL_BIT(DENSE_PANELS) : KERNEL_BIT(PANELS_OF_A) | KERNEL_BIT(PANELS_OF_B));
}

/* Completes the job's two sides, which have their bandings. May block for the stream. */
c_acc_status operands_prepare(struct job *job);

#endif
