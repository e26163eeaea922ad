#include "scratch.h"

#include "common/status.h"
#include "kept.h"

#include <pthread.h>
#include <stdlib.h>

/* The pool does not reuse memory in the order of the default stream, so each call that is still
 * pending there would get a new allocation. Those calls take turns with this one instead. */
struct reserve {
  pthread_mutex_t lock;
  void *memory;
  size_t bytes;
};

static c_acc_status make_reserve(const struct call *call, const void *request, void **thing) {
  (void)call, (void)request;
  struct reserve *reserve = malloc(sizeof *reserve);
  if (!reserve) return FAIL_NO_HOST_MEMORY();
  *reserve = (struct reserve){.lock = PTHREAD_MUTEX_INITIALIZER};
  *thing = reserve;
  return C_ACC_SUCCESS;
}

static c_acc_status destroy_reserve(void *reserve) {
  void *memory = ((struct reserve *)reserve)->memory;
  free(reserve);
  return c_acc_memory_free(memory, NULL);
}

static c_acc_status grow(struct reserve *reserve, size_t bytes) {
  TRY(c_acc_memory_free(reserve->memory, NULL));
  reserve->memory = NULL;
  reserve->bytes = 0;
  TRY(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, bytes, NULL, &reserve->memory));
  reserve->bytes = bytes;
  return C_ACC_SUCCESS;
}

c_acc_status scratch_take(const struct call *call, size_t bytes, struct scratch *scratch) {
  static const struct keeper reserves = {make_reserve, destroy_reserve};
  *scratch = (struct scratch){0};
  if (call->stream) return c_acc_scratch_allocate(bytes, call->stream, &scratch->memory);
  void *found = NULL;
  TRY(kept_get(&reserves, call, 0, NULL, &found));
  struct reserve *reserve = found;
  pthread_mutex_lock(&reserve->lock);
  const c_acc_status status = bytes > reserve->bytes ? grow(reserve, bytes) : C_ACC_SUCCESS;
  if (status == C_ACC_SUCCESS)
    *scratch = (struct scratch){reserve->memory, reserve};
  else
    pthread_mutex_unlock(&reserve->lock);
  return status;
}

c_acc_status scratch_return(const struct call *call, const struct scratch *scratch,
                            c_acc_status status) {
  if (scratch->reserve)
    pthread_mutex_unlock(&scratch->reserve->lock);
  else
    TRY(c_acc_memory_free(scratch->memory, call->stream));
  return status;
}
