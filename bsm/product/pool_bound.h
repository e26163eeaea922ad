/* A product frees more memory than the core's pool keeps at first, and the next product would then
 * spend as long in the vendor's allocator as in its arithmetic. So the pool's bound is widened to
 * what products need, up to two thirds of the device, unless the client has set a bound itself. */
#ifndef BSM_POOL_BOUND_H
#define BSM_POOL_BOUND_H

#include "bsm/base/call.h"

/* Makes room for what the call has held. A failure only costs time. */
void pool_bound_widen(const struct call *call);

/* Gives each pool its first bound back. */
void pool_bounds_restore(void);

#endif
