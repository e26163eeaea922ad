/* The text of the two kernels that each type has. This needs no device. */
#ifndef SMM_VECTORS_SOURCE_H
#define SMM_VECTORS_SOURCE_H

#include "common/target.h"
#include "common/type.h"

enum vector_kernel { KERNEL_CHANGE, KERNEL_REDUCE };

/* In a group of either kernel. */
int vector_threads(const struct target *target);

/* The caller frees source->text. */
c_acc_status vector_source(enum vector_kernel kernel, c_smm_type type, const struct target *target,
                           c_acc_kernel_source *source);

#endif
