/* The devices that DBCSR is shown. It spreads its ranks over all of them, so a CPU that OpenCL
 * lists beside the GPUs, for example, must be left out. Both functions need an init of the core. */
#ifndef DBCSR_DEVICES_H
#define DBCSR_DEVICES_H

#include "c_acc.h"

c_acc_status devices_count_shown(int *count);

/* Turns DBCSR's index into c_acc's. An index beyond the shown devices stays as it is. */
c_acc_status devices_translate(int *device);

#endif
