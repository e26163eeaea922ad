#include "lifecycle.h"

#include "exit.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_long references;
/* The master is the thread that has a value under the key. A pthread_t would not do, since a new
 * thread can inherit it from a master that has ended. */
static pthread_key_t master_key;
static atomic_bool has_master;
static bool is_forked;

/* A child has the state of its parent's drivers, locks and OpenMP, but none of their threads. */
static void disable_child(void) {
  is_forked = true;
  references = 0;
}

static void end_master(void *unused) {
  (void)unused;
  has_master = false;
}

static c_acc_status watch_threads_and_forks(void) {
  static bool is_watching;
  if (is_watching) return C_ACC_SUCCESS;
  if (pthread_key_create(&master_key, end_master) != 0)
    return FAIL(C_ACC_ERROR_OUT_OF_MEMORY, "the process has no key for thread-specific data left");
  is_watching = pthread_atfork(NULL, NULL, disable_child) == 0;
  if (is_watching) return C_ACC_SUCCESS;
  pthread_key_delete(master_key);
  return FAIL_NO_HOST_MEMORY();
}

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

/* The calling thread becomes the master if there is none. */
static c_acc_status require_master(void) {
  if (pthread_getspecific(master_key)) return C_ACC_SUCCESS;
  if (has_master)
    return FAIL(C_ACC_ERROR_LIFECYCLE, "only the master thread, which made the first init, may "
                                       "call init and finalize while it lives");
  has_master = pthread_setspecific(master_key, &master_key) == 0;
  return has_master ? C_ACC_SUCCESS : FAIL_NO_HOST_MEMORY();
}

static void resign_as_master(void) {
  pthread_setspecific(master_key, NULL);
  has_master = false;
}

static c_acc_status take_reference(const struct lifecycle *steps) {
  TRY(watch_threads_and_forks());
  TRY(require_master());
  const c_acc_status status = references ? C_ACC_SUCCESS : steps->start();
  if (status == C_ACC_SUCCESS)
    ++references;
  else
    resign_as_master();
  return status;
}

static c_acc_status drop_reference(const struct lifecycle *steps) {
  if (references == 0) return FAIL(C_ACC_ERROR_LIFECYCLE, "there is no init left to match it");
  TRY(require_master());
  if (references == 1) steps->prepare_stop();
  if (--references > 0) return C_ACC_SUCCESS;
  resign_as_master();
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
