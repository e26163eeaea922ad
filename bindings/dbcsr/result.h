#ifndef DBCSR_RESULT_H
#define DBCSR_RESULT_H

#include "c_acc.h"

#include <stdio.h>

/* Turns a status into the result that DBCSR expects, and prints the cause of a failure. */
#define RESULT(status) result_of(__func__, (status))

static inline int result_of(const char *call, c_acc_status status) {
  if (status != C_ACC_SUCCESS) fprintf(stderr, "c_acc: %s: %s\n", call, c_acc_error_message());
  return -(int)status;
}

#endif
