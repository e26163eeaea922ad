/* Copies between the device and any of a client's memory. Those from or to host memory block. */
#ifndef BSM_TRANSFER_H
#define BSM_TRANSFER_H

#include "bsm/base/call.h"

c_acc_status transfer_in(struct call *call, void *on_device, const void *theirs,
                         c_bsm_memory memory, size_t bytes);
c_acc_status transfer_out(struct call *call, void *theirs, c_bsm_memory memory,
                          const void *on_device, size_t bytes);

/* Points *on_device at the client's array if that is device memory or NULL, and else at a copy. */
c_acc_status transfer_borrow(struct call *call, const void *theirs, c_bsm_memory memory,
                             size_t bytes, const void **on_device);

#endif
