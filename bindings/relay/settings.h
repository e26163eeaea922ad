/* The environment variables of the bindings for whole products. docs/cp2k.md describes them. */
#ifndef RELAY_SETTINGS_H
#define RELAY_SETTINGS_H

#include "c_acc.h"

#include <stdbool.h>

struct settings {
  bool reports, checks;
  double min_flops; /* negative for the device's default */
};

c_acc_status settings_read(struct settings *settings);

#endif
