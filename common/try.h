#ifndef COMMON_TRY_H
#define COMMON_TRY_H

#include "c_acc.h"

/* Returns from the calling function with the status of `call`, unless that succeeds. */
#define TRY(call)                                                                                  \
  do {                                                                                             \
    const c_acc_status tried = (call);                                                             \
    if (tried != C_ACC_SUCCESS) return tried;                                                      \
  } while (0)

#endif
