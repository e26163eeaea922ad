/* The devices that DBCSR is shown. It spreads its ranks over all of them, so they are only those
 * that suit ranks: not a CPU that OpenCL lists beside the GPUs, for one. The core is initialised.
 */
#ifndef DBCSR_DEVICES_H
#define DBCSR_DEVICES_H

#include "c_acc.h"

c_acc_status devices_count_shown(int *count);

/* Turns DBCSR's index into c_acc's. One past those that are shown is taken to be c_acc's already.
 */
c_acc_status devices_translate(int *device);

#endif
