#ifndef SMM_LIFECYCLE_H
#define SMM_LIFECYCLE_H

#include "c_smm.h"

c_acc_status lifecycle_check(void);

#endif
