/* Copies between the two sides of a mapping. */
#ifndef ACC_UPDATE_H
#define ACC_UPDATE_H

#include "acc/runtime/stream.h"
#include "table.h"

/* Copies a range of a mapping that is held, except for its attached pointers, which differ between
 * the two sides on purpose. On the default stream it blocks. */
c_acc_status mapping_transfer(struct mapping *mapping, c_acc_direction direction,
                              struct request request, struct stream *stream);

#endif
