/* The count of c_smm's inits. */
#ifndef SMM_LIFECYCLE_H
#define SMM_LIFECYCLE_H

#include "c_smm.h"
#include "common/references.h"

extern struct references inits;

/* Refuses a call outside init and finalize. */
static inline c_acc_status lifecycle_check(void) { return references_check(&inits); }

#endif
