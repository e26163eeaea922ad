/* Mapped data: references, copies and look-ups. */
#ifndef ACC_MAP_H
#define ACC_MAP_H

#include "acc/runtime/device.h"
#include "table.h"

enum reference { REFERENCE_DYNAMIC, REFERENCE_STRUCTURED };

/* c_acc_map, for either kind of reference. Sets *device to that of the table. */
c_acc_status map_enter(struct request request, enum reference reference, unsigned flags,
                       c_acc_stream stream, void **address, struct device **device);

/* Drops a structured reference, even if the copy that C_ACC_MAP_OUT asks for fails. Blocks. */
c_acc_status map_leave_structured(struct device *device, struct request request, unsigned flags);

/* Ends the mappings that the client left, and reports them. The streams must be idle. */
void map_abandon_all(void);

#endif
