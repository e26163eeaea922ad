/* Queries the host's processor and memory. */
#ifndef HOST_MACHINE_H
#define HOST_MACHINE_H

#include "c_acc.h"

void machine_describe(c_acc_device_info *info);

uint64_t machine_available_bytes(void);

#endif
