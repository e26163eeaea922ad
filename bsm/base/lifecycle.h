/* The count of c_bsm's inits. */
#ifndef BSM_LIFECYCLE_H
#define BSM_LIFECYCLE_H

#include "common/references.h"

extern struct references inits;

#endif
