/* The public calls on allocations and pools. */
#ifndef ACC_MEMORY_H
#define ACC_MEMORY_H

#include "block.h"
#include "pointer.h"

/* As c_acc_memory_allocate. */
c_acc_status memory_allocate(c_acc_memory_kind kind, size_t bytes, c_acc_stream stream,
                             void **pointer);

/* Frees behind the work now on `stream` or, if that is NULL, on all streams. */
c_acc_status memory_free(void *pointer, struct stream *stream);

/* Takes a retired block, with its fence placed, that held an allocation of `bytes`. */
c_acc_status memory_return(struct block *block, size_t bytes);

#endif
