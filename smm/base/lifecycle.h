/* The count of inits. Each of them also holds an init of the core. */
#ifndef SMM_LIFECYCLE_H
#define SMM_LIFECYCLE_H

#include "c_smm.h"

/* Refuses a call outside init and finalize. */
c_acc_status lifecycle_check(void);

/* The first init calls `start`, and the last finalize calls `stop`. */
c_acc_status lifecycle_init(c_acc_status (*start)(void));
c_acc_status lifecycle_finalize(c_acc_status (*stop)(void));

#endif
