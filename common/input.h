/* Checks on what clients pass. */
#ifndef COMMON_INPUT_H
#define COMMON_INPUT_H

#include "input_struct.h"

c_acc_status input_check_range(const char *name, int64_t value, int64_t most);

/* Unless `end` is NULL, it receives the end of the array's allocation, or 0 if that is unknown. */
c_acc_status input_check_array(const char *name, const void *array, int device,
                               size_t element_bytes, size_t least_bytes, uintptr_t *end);

#endif
