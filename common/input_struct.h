/* Structs that start with their size. The client may have been compiled against an earlier release,
 * so that its struct is shorter than ours, or against a later one. `name` is the argument's. */
#ifndef COMMON_INPUT_STRUCT_H
#define COMMON_INPUT_STRUCT_H

#include "c_acc.h"

/* Refuses NULL, and a size that no release can have. The other two begin with this. */
c_acc_status input_check_size(const char *name, const void *theirs);

/* Copies the client's struct into ours, with zero for the members that it lacks. */
c_acc_status input_read_struct(const char *name, const void *theirs, void *ours, size_t our_size);

/* Copies ours into the client's struct, which keeps its size and gets zero for what ours lacks. */
c_acc_status input_write_struct(const char *name, void *theirs, const void *ours, size_t our_size);

#endif
