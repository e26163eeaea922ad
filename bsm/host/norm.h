/* Frobenius norms of `count` elements. No square overflows or underflows on the way, and the norm
 * is infinite if an element is NaN. */
#ifndef BSM_HOST_NORM_H
#define BSM_HOST_NORM_H

#include "common/type.h"

double norm_of(c_smm_type type, const void *elements, int64_t count);

/* It stops reading once the answer is no. */
bool norm_is_below(c_smm_type type, const void *elements, int64_t count, double limit);

#endif
