/* Turns a strided copy into boxes, which are the only strided form that the vendors take. */
#ifndef ACC_BOXES_H
#define ACC_BOXES_H

#include "acc/runtime/stream.h"
#include "section.h"

/* Submits the fewest boxes that it can find. For most sections that is one. */
c_acc_status boxes_submit(c_acc_direction direction, struct pieces pieces, struct stream *stream);

#endif
