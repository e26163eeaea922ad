/* Finds the usual mistakes with mapped data. Most of it is done only in the checking mode. Each
 * function that takes a mapping needs it held. */
#ifndef ACC_CHECKS_H
#define ACC_CHECKS_H

#include "acc/runtime/stream.h"
#include "table.h"

/* For a new mapping: notes what the later checks compare with. */
c_acc_status checks_begin(struct mapping *mapping);

/* Fails if the mapping's host array is known to be gone. */
c_acc_status check_host_is_live(const struct mapping *mapping);

/* For a map with C_ACC_MAP_IN that finds the range present, and so will not copy it. */
c_acc_status check_nothing_to_copy(struct device *device, struct mapping *mapping,
                                   struct request request);

/* Notes that a copy on the stream has made both sides of the range alike. */
c_acc_status checks_note_copy(struct mapping *mapping, const char *host, size_t bytes,
                              struct stream *stream);

/* The error for a range that is not mapped, which may be a device's address. */
c_acc_status refuse_absent(struct device *device, struct request request);

#endif
