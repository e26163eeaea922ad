/* The environment variables, read by the first init. An empty variable counts as unset. */
#ifndef ACC_SETTINGS_H
#define ACC_SETTINGS_H

#include "c_acc.h"

#include <limits.h>

/* The levels of the checking mode. Each includes the one before it. */
enum { CHECK_ADDRESSES = 1, CHECK_CONTENTS = 2 };

struct settings {
  char backend[64];           /* "" for auto */
  char plugin_path[PATH_MAX]; /* absolute folders, separated by colons */
  char cache_dir[PATH_MAX];   /* "" for no cache on disk */
  int device;                 /* -1 to follow the rank */
  int local_rank;
  int verbosity;
  uint64_t compiler_variables; /* a hash of those that change what a compiler makes */
  int checks;                  /* CHECK_..., or 0 */
};

extern struct settings settings;

/* The message of a failure lacks the call's name. */
c_acc_status settings_read(void);

#endif
