/* Stands in for a plugin's prelude, so that the host's code can include the kernels' headers. */
#ifndef SMM_HOST_PRELUDE_H
#define SMM_HOST_PRELUDE_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define C_ACC_FUNCTION static inline __attribute__((always_inline))
#define C_ACC_GLOBAL
#define C_ACC_HAS_DOUBLE 1
#define c_acc_atomic_add_float(sum, value) (*(sum) += (value)) /* element.h names it */

typedef int64_t c_acc_int64;

#endif
