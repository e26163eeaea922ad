/* Asking the ICD loader for GPUs starts every driver that is installed, and PoCL's threads then
 * stay in the process for good. So `auto` first looks whether there can be a GPU at all. */
#ifndef OPENCL_PRESENCE_H
#define OPENCL_PRESENCE_H

#include <stdbool.h>

bool gpu_may_be_present(void);

#endif
