/* Checks a fast kernel that has never run on its hardware, by comparing it with the plain kernel on
 * one small stack. */
#ifndef SMM_SELF_CHECK_H
#define SMM_SELF_CHECK_H

#include "launch.h"

/* Waits for both kernels, and returns C_ACC_ERROR_UNSUPPORTED if their results differ. */
c_acc_status self_check(int device, const struct problem *problem, const struct kernel *fast,
                        const struct kernel *plain);

#endif
