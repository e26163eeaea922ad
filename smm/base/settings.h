/* The environment variables, read by the first init. An empty variable counts as unset. */
#ifndef SMM_SETTINGS_H
#define SMM_SETTINGS_H

#include "c_smm.h"

#include <limits.h>
#include <stdbool.h>

struct settings {
  bool is_deterministic, verifies;
  bool uses_tables;
  bool table_is_named;       /* by the user, so it must exist */
  char table_path[PATH_MAX]; /* or "" */
  char trace_path[PATH_MAX]; /* this rank's, or "" */
  bool uses_blas;
  bool cublas_is_inexact;   /* its own variables let it use TF32 or an emulation */
  char blas_path[PATH_MAX]; /* or "" to search for one */
};

extern struct settings settings;

c_acc_status settings_read(void);

#endif
