/* The environment variables, read by the first init. */
#ifndef BSM_SETTINGS_H
#define BSM_SETTINGS_H

#include "c_acc.h"

struct settings {
  int is_gpu_aware; /* whether the transport takes device memory; -1 if it must say so itself */
};

extern struct settings settings;

c_acc_status settings_read(void);

#endif
