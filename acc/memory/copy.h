/* Copies and fills. */
#ifndef ACC_COPY_H
#define ACC_COPY_H

#include "acc/runtime/stream.h"
#include "section.h"

/* Both check the two sides and submit the copy. They block if the host side is not pinned. */
c_acc_status copy_submit(c_acc_direction direction, void *destination, const void *source,
                         size_t bytes, struct stream *stream);
c_acc_status copy_submit_sections(c_acc_direction direction, const struct section *destination,
                                  const struct section *source, struct stream *stream);

#endif
