/* One public call: its stream and device, and the memory that it holds. Whatever the call has not
 * freed or handed to a matrix is freed when it ends, so an error needs no cleaning up. */
#ifndef BSM_CALL_H
#define BSM_CALL_H

#include "c_bsm.h"
#include "common/arithmetic.h"
#include "common/hash.h"

#include <stdbool.h>

struct call {
  c_acc_stream stream;
  int device;
  c_acc_device_info info;

  struct ranks *ranks; /* NULL unless the call is collective */
  uint64_t signature;  /* a hash of the arguments that must be the same on all of them */
  bool is_settled;     /* all of them know how it ends */

  struct holding {
    void *pointer;
    size_t device_bytes; /* 0 for pinned memory */
  } * holdings;          /* the oldest first; a pointer is NULL once it is freed or kept */
  size_t holding_count, holding_capacity;
  size_t held_bytes, peak_bytes; /* of device memory */
};

/* Refuses a call before init, and a stream that records a graph. */
c_acc_status call_begin(c_acc_stream stream, struct call *call);

/* Frees what the call still holds, and passes on `status` with its message. */
c_acc_status call_end(struct call *call, c_acc_status status);

/* Whether device memory is host memory, so that the code in host/ does the work. */
static inline bool call_is_on_host(const struct call *call) {
  return call->info.language == C_ACC_LANGUAGE_HOST;
}

/* `pointer` is the address of a pointer of any type. Zero bytes give an allocation too. */
c_acc_status call_allocate(struct call *call, c_acc_memory_kind kind, size_t bytes, void *pointer);

/* Points `array` at device memory for `count` of its elements. */
#define ALLOCATE(call, array, count)                                                               \
  call_allocate((call), C_ACC_MEMORY_DEVICE, (size_t)(count) * sizeof *(array), &(array))

/* The same for host memory, which is pinned. */
#define ALLOCATE_ON_HOST(call, array, count)                                                       \
  call_allocate((call), C_ACC_MEMORY_PINNED, (size_t)(count) * sizeof *(array), &(array))

/* Frees one allocation now, in the stream's order. NULL is ignored. */
c_acc_status call_free(struct call *call, const void *pointer);

/* Frees all that was allocated since holding_count was `mark`, except the `spared` pointers. */
c_acc_status call_free_since(struct call *call, size_t mark, const void *const *spared,
                             size_t spared_count);

#define FREE_SINCE(call, mark, ...)                                                                \
  call_free_since((call), (mark), (const void *[]){__VA_ARGS__},                                   \
                  COUNT_OF(((const void *[]){__VA_ARGS__})))

/* Lets an allocation outlive the call. */
void call_keep(struct call *call, const void *pointer);

/* Adds a variable without padding to the signature. */
#define SIGN(call, variable)                                                                       \
  ((call)->signature = hash_of((call)->signature, &(variable), sizeof(variable)))

#endif
