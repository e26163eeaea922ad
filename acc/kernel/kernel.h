/* Loaded kernels, and the checks on a launch. */
#ifndef ACC_KERNEL_H
#define ACC_KERNEL_H

#include "acc/runtime/device.h"

struct kernel {
  struct device *device;
  void *object;          /* the plugin's */
  atomic_int references; /* the handle's, and one for each recorded launch */
};

/* The launches made under this reference must be done. */
void kernel_unreference(void *kernel);

#endif
