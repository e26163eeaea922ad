#include "lifecycle.h"

#include "acc/base/handle.h"
#include "acc/base/settings.h"
#include "acc/graph/graph.h"
#include "acc/kernel/cache.h"
#include "acc/kernel/kernel.h"
#include "acc/mapping/map.h"
#include "acc/mapping/scope.h"
#include "acc/memory/block.h"
#include "device.h"
#include "event.h"
#include "plugin.h"
#include "stream.h"

#include <pthread.h>
#include <stdatomic.h>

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
  if (atomic_load_explicit(&references, memory_order_acquire)) return C_ACC_SUCCESS;
  if (is_forked) return refuse_child();
  return FAIL(C_ACC_ERROR_LIFECYCLE, "the library is not initialised; call c_acc_init first");
}

static c_acc_status start(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_forks);
  int device_count = 0;
  TRY(error_in_call(settings_read()));
  TRY(plugin_open(&device_count));
  const c_acc_status status = devices_create(device_count);
  if (status != C_ACC_SUCCESS) plugin_close();
  return status;
}

static c_acc_status stop(void) {
  const c_acc_status status = streams_synchronize(NULL);
  devices_visit(map_abandon_all);
  handles_release(HANDLE_GRAPH, graph_delete);
  handles_release(HANDLE_KERNEL, kernel_unreference);
  handles_release(HANDLE_EVENT, event_delete);
  handles_release(HANDLE_STREAM, stream_delete);
  blocks_destroy_all();
  cache_clear();
  devices_destroy();
  plugin_close();
  return status;
}

static c_acc_status refuse_worker(void) {
  return FAIL(C_ACC_ERROR_LIFECYCLE, "only the master thread, which made the first init, may call "
                                     "init and finalize");
}

static c_acc_status take_reference(void) {
  if (references == 0)
    TRY(start());
  else if (!is_master)
    return refuse_worker();
  is_master = true;
  ++references;
  return C_ACC_SUCCESS;
}

static c_acc_status drop_reference(void) {
  if (references == 0) return FAIL(C_ACC_ERROR_LIFECYCLE, "there is no init left to match it");
  if (!is_master) return refuse_worker();
  /* While the library still works, since the client's destructors may call it. */
  if (references == 1) scopes_abandon_all();
  if (--references > 0) return C_ACC_SUCCESS;
  is_master = false;
  return stop();
}

static c_acc_status under_lock(const char *call, c_acc_status (*change)(void)) {
  error_name_call(call);
  if (is_forked) return refuse_child();
  pthread_mutex_lock(&lock);
  const c_acc_status status = change();
  pthread_mutex_unlock(&lock);
  return status;
}

c_acc_status c_acc_init(void) { return under_lock(__func__, take_reference); }

c_acc_status c_acc_finalize(void) { return under_lock(__func__, drop_reference); }
