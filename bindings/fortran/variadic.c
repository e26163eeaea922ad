/* Fortran cannot call variadic functions, so these wrap the calls that take a format. */
#include "c_acc.h"

void c_acc_fortran_error_set(c_acc_status status, const char *message) {
  c_acc_error_set(status, "%s", message);
}

void c_acc_fortran_log(int level, const char *line) { c_acc_log(level, "%s", line); }
