/* Copies and fills. */
#ifndef ACC_COPY_H
#define ACC_COPY_H

#include "acc/runtime/stream.h"

/* Checks both sides and submits the copy. Blocks if the host side is not pinned. */
c_acc_status copy_submit(c_acc_direction direction, void *destination, const void *source,
                         size_t bytes, struct stream *stream);

#endif
