/* What the C side offers to c_bsm_dbcsr.f90 and to preload.c. */
#ifndef DBCSR_MULTIPLY_MULTIPLY_H
#define DBCSR_MULTIPLY_MULTIPLY_H

#include "access.h"

/* Returns the flops, if the arguments ask for them. */
int64_t c_bsm_dbcsr_relay(const struct arguments *arguments);

/* Whether this thread is inside c_bsm_dbcsr_relay. Its calls are then meant for DBCSR itself. */
C_ACC_API bool c_bsm_dbcsr_is_relaying(void);

#endif
