/* Starts the layers of the core from the bottom up, and stops them from the top down. This is the
 * only file that knows them all. */
#include "acc/base/handle.h"
#include "acc/base/settings.h"
#include "acc/graph/graph.h"
#include "acc/kernel/cache.h"
#include "acc/kernel/kernel.h"
#include "acc/mapping/map.h"
#include "acc/mapping/scope.h"
#include "acc/memory/pool.h"
#include "acc/runtime/event.h"
#include "acc/runtime/exit.h"
#include "acc/runtime/fence.h"
#include "acc/runtime/lifecycle.h"
#include "acc/runtime/plugin.h"
#include "acc/runtime/signal_handlers.h"
#include "acc/runtime/stream.h"

static c_acc_status create_device_state(int device_count) {
  TRY(devices_create(device_count));
  TRY(default_streams_create());
  TRY(pools_create());
  return tables_create();
}

/* Each step does nothing if its state was not created. */
static void destroy_device_state(void) {
  tables_destroy();
  pools_destroy();
  default_streams_destroy();
  devices_destroy();
}

/* An exit waits for devices that are CPUs: PoCL compiles at a launch, on threads of its own. */
static bool are_cpu_devices_idle(void) {
  bool are_idle = true;
  for (int i = 0; i < devices_count(); ++i) {
    const struct device *device = device_at(i);
    struct fence fence = {0};
    if (device->info.kind != C_ACC_DEVICE_CPU || device->is_lost ||
        fence_place_on_device(&fence, device) != C_ACC_SUCCESS)
      continue;
    fence_poll(&fence);
    are_idle &= fence_has_passed(&fence, NULL);
    fence_clear(&fence);
  }
  return are_idle;
}

static bool runs_kernels_in_process(void) {
  for (int i = 0; i < devices_count(); ++i) {
    const c_acc_device_info *info = &device_at(i)->info;
    if (info->kind == C_ACC_DEVICE_CPU && info->language == C_ACC_LANGUAGE_OPENCL) return true;
  }
  return false;
}

static c_acc_status start(void) {
  int device_count = 0;
  TRY(error_in_call(settings_read()));
  TRY(plugin_open(&device_count));
  const c_acc_status status = create_device_state(device_count);
  if (status != C_ACC_SUCCESS) {
    destroy_device_state();
    plugin_close();
    return status;
  }
  if (backend.kernel_compile) exit_guard(are_cpu_devices_idle);
  if (runs_kernels_in_process()) signal_handlers_lend();
  return C_ACC_SUCCESS;
}

static c_acc_status stop(void) {
  const c_acc_status status = streams_synchronize(NULL);
  exit_guard(NULL);
  map_abandon_all();
  handles_release(HANDLE_GRAPH, graph_delete);
  handles_release(HANDLE_KERNEL, kernel_unreference);
  handles_release(HANDLE_EVENT, event_delete);
  handles_release(HANDLE_STREAM, stream_delete);
  blocks_destroy_all();
  cache_clear();
  destroy_device_state();
  plugin_close();
  signal_handlers_reclaim();
  return status;
}

/* Scopes end while the library still works, since the client's destructors may call it. */
static const struct lifecycle steps = {
    .start = start, .prepare_stop = scopes_abandon_all, .stop = stop};

c_acc_status c_acc_init(void) { return lifecycle_init(__func__, &steps); }

c_acc_status c_acc_finalize(void) { return lifecycle_finalize(__func__, &steps); }
