/* For fast paths that have never run on their hardware: one small stack, beside the plain kernel.
 */
#ifndef SMM_SELF_CHECK_H
#define SMM_SELF_CHECK_H

#include "kernel.h"

/* Blocks. C_ACC_ERROR_UNSUPPORTED if the two kernels' results differ. */
c_acc_status self_check(int device, const struct problem *problem, const struct kernel *fast,
                        const struct kernel *plain);

#endif
