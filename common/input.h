/* Checks on what clients pass. */
#ifndef SMM_INPUT_H
#define SMM_INPUT_H

#include "c_smm.h"

/* For structs that start with their size: the client's may be of an earlier release, and shorter,
 * or of a later one. */
c_acc_status input_check_size(const char *name, const void *theirs);
c_acc_status input_read_struct(const char *name, const void *theirs, void *ours, size_t our_size);

c_acc_status input_check_range(const char *name, int64_t value, int64_t most);

/* Unless `end` is NULL, it receives the end of the array's allocation, or 0 if that is unknown. */
c_acc_status input_check_array(const char *name, const void *array, int device,
                               size_t element_bytes, size_t least_bytes, uintptr_t *end);

#endif
