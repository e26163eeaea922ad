#include "lifecycle.h"

#include "exit.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_long references;
/* Not a pthread_t, which a new thread can inherit from a master that has ended. */
static _Thread_local bool is_master;
static bool is_forked;

/* A child has the state of its parent's drivers, locks and OpenMP, but none of their threads. */
static void disable_child(void) {
  is_forked = true;
  references = 0;
}

static void watch_forks(void) { pthread_atfork(NULL, NULL, disable_child); }

static c_acc_status refuse_child(void) {
  return FAIL(C_ACC_ERROR_LIFECYCLE, "this process was forked after c_acc_init; fork before the "
                                     "first init, or exec a new program");
}

c_acc_status lifecycle_enter(const char *call) {
  error_name_call(call);
  exit_admit_call();
  if (atomic_load_explicit(&references, memory_order_acquire)) return C_ACC_SUCCESS;
  if (is_forked) return refuse_child();
  return FAIL(C_ACC_ERROR_LIFECYCLE, "the library is not initialised; call c_acc_init first");
}

static c_acc_status refuse_worker(void) {
  return FAIL(C_ACC_ERROR_LIFECYCLE, "only the master thread, which made the first init, may call "
                                     "init and finalize");
}

static c_acc_status take_reference(const struct lifecycle *steps) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_forks);
  if (references == 0)
    TRY(steps->start());
  else if (!is_master)
    return refuse_worker();
  is_master = true;
  ++references;
  return C_ACC_SUCCESS;
}

static c_acc_status drop_reference(const struct lifecycle *steps) {
  if (references == 0) return FAIL(C_ACC_ERROR_LIFECYCLE, "there is no init left to match it");
  if (!is_master) return refuse_worker();
  if (references == 1) steps->prepare_stop();
  if (--references > 0) return C_ACC_SUCCESS;
  is_master = false;
  return steps->stop();
}

static c_acc_status under_lock(const char *call, c_acc_status (*change)(const struct lifecycle *),
                               const struct lifecycle *steps) {
  error_name_call(call);
  if (is_forked) return refuse_child();
  exit_release_threads(); /* the finalize of a library above joins its threads */
  pthread_mutex_lock(&lock);
  const c_acc_status status = change(steps);
  pthread_mutex_unlock(&lock);
  return status;
}

c_acc_status lifecycle_init(const char *call, const struct lifecycle *steps) {
  return under_lock(call, take_reference, steps);
}

c_acc_status lifecycle_finalize(const char *call, const struct lifecycle *steps) {
  return under_lock(call, drop_reference, steps);
}
