/* The present table and the pools, in words. */
#ifndef ACC_DUMP_H
#define ACC_DUMP_H

#include "acc/runtime/device.h"

/* Prints only when verbose. */
void dump_leaked_mapping(const struct device *device, const c_acc_mapping_info *mapping);

#endif
