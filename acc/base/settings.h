/* The environment variables, read by the first init. An empty variable counts as unset. */
#ifndef ACC_SETTINGS_H
#define ACC_SETTINGS_H

#include "c_acc.h"

#include <limits.h>

struct settings {
  char backend[64];           /* "" for auto */
  char plugin_path[PATH_MAX]; /* absolute folders, separated by colons */
  char cache_dir[PATH_MAX];   /* "" for no cache on disk */
  int device;                 /* -1 to follow the rank */
  int local_rank;
  int verbosity;
};

extern struct settings settings;

/* The message of a failure lacks the call's name. */
c_acc_status settings_read(void);

#endif
