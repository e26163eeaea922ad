/* The host's compiler, as the environment chooses it. */
#ifndef HOST_SETTINGS_H
#define HOST_SETTINGS_H

#include <limits.h>

struct host_settings {
  char compiler[PATH_MAX]; /* its absolute path; "" if there is none */
  char wanted[PATH_MAX];   /* C_ACC_HOST_COMPILER */
  char options[1024];
  char temporary_folder[PATH_MAX];
};

extern struct host_settings host_settings;

/* Looks for the compiler, but does not run it. Returns the name of a variable that is too long, or
 * else NULL. */
const char *host_settings_read(void);

#endif
