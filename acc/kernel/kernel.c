#include "kernel.h"

#include "acc/base/handle.h"
#include "acc/memory/memory.h"
#include "acc/runtime/fence.h"
#include "acc/runtime/lifecycle.h"
#include "acc/runtime/plugin.h"
#include "acc/runtime/stream.h"
#include "acc/runtime/vendor_call.h"
#include "common/input_struct.h"
#include "compile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct kernel {
  struct device *device;
  void *object;          /* the plugin's */
  atomic_int references; /* the handle's, and one for each recorded launch */
};

void kernel_reference(void *kernel) { ++((struct kernel *)kernel)->references; }

void kernel_unreference(void *opaque) {
  struct kernel *kernel = opaque;
  if (--kernel->references > 0) return;
  backend.kernel_unload(kernel->object);
  free(kernel);
}

static c_acc_status check_source(const c_acc_kernel_source *source, const struct device *device) {
  REQUIRE_POINTER(source->text);
  REQUIRE_POINTER(source->entry);
  if (strnlen(source->text, C_ACC_MAX_SOURCE_BYTES + 1) > C_ACC_MAX_SOURCE_BYTES)
    return FAIL(C_ACC_ERROR_ARGUMENT, "source->text is longer than %d bytes",
                C_ACC_MAX_SOURCE_BYTES);
  if (source->flags & ~(uint64_t)(C_ACC_KERNEL_EARLY_START | C_ACC_KERNEL_ONLY_IF_CACHED))
    return FAIL(C_ACC_ERROR_ARGUMENT, "source->flags has unknown bits: %#" PRIx64, source->flags);
  if (source->shared_bytes > device->info.shared_bytes)
    return FAIL(C_ACC_ERROR_UNSUPPORTED, "source->shared_bytes is %zu; device %d has %" PRIu64,
                source->shared_bytes, device->index, device->info.shared_bytes);
  return C_ACC_SUCCESS;
}

struct build {
  const c_acc_kernel_source *source;
  struct kernel *kernel;
};

static c_acc_status build_kernel(void *context) {
  const struct build *build = context;
  return compile_and_load(build->kernel->device, build->source, &build->kernel->object);
}

c_acc_status c_acc_kernel_create(int device, const c_acc_kernel_source *source,
                                 c_acc_kernel *kernel) {
  ENTER();
  REQUIRE_POINTER(kernel);
  if (!backend.kernel_compile) return plugin_lacks("kernel compiler; use c_acc_stream_call");
  c_acc_kernel_source ours;
  struct kernel value = {.references = 1};
  TRY(error_in_call(input_read_struct("source", source, &ours, sizeof ours)));
  ours.size = sizeof ours;
  TRY(device_get(device, &value.device));
  TRY(check_source(&ours, value.device));
  TRY(vendor_compile(build_kernel, &(struct build){&ours, &value}));

  struct kernel *created = malloc(sizeof *created);
  if (!created) {
    backend.kernel_unload(value.object);
    return FAIL_NO_HOST_MEMORY();
  }
  *created = value;
  void *handle = NULL;
  const c_acc_status status = handle_create(HANDLE_KERNEL, created, &handle);
  if (status == C_ACC_SUCCESS)
    *kernel = handle;
  else
    kernel_unreference(created);
  return status;
}

c_acc_status c_acc_kernel_destroy(c_acc_kernel kernel) {
  ENTER();
  if (!kernel) return C_ACC_SUCCESS;
  void *object = NULL;
  TRY(handle_take(HANDLE_KERNEL, kernel, &object));
  const c_acc_status status = streams_synchronize(((struct kernel *)object)->device);
  kernel_unreference(object);
  return status;
}

/* Replaces each zero by one, and holds every backend to the limits of the strictest. */
static c_acc_status complete_grid(const struct device *device, c_acc_grid *grid) {
  static const uint32_t most_groups[3] = {INT32_MAX, UINT16_MAX, UINT16_MAX};
  double threads = 1;
  for (int i = 0; i < 3; ++i) {
    if (!grid->groups[i]) grid->groups[i] = 1;
    if (!grid->threads[i]) grid->threads[i] = 1;
    threads *= grid->threads[i];
    if (grid->groups[i] > most_groups[i])
      return FAIL(C_ACC_ERROR_ARGUMENT, "grid->groups[%d] is %" PRIu32 "; the limit is %" PRIu32, i,
                  grid->groups[i], most_groups[i]);
  }
  if (threads <= device->info.group_threads) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "a group has %.0f threads; device %d allows %d", threads,
              device->index, device->info.group_threads);
}

static c_acc_status check_arguments(struct device *device, const c_acc_argument *arguments,
                                    int count) {
  if (count < 0 || count > C_ACC_MAX_ARGUMENTS)
    return FAIL(C_ACC_ERROR_ARGUMENT, "count is %d; use 0 to %d", count, C_ACC_MAX_ARGUMENTS);
  if (count) REQUIRE_POINTER(arguments);
  for (int i = 0; i < count; ++i) {
    if (arguments[i].bytes && !arguments[i].value)
      return FAIL(C_ACC_ERROR_ARGUMENT, "argument %d has a size, but its value is NULL", i);
    if (arguments[i].bytes || !arguments[i].value) continue;
    const c_acc_status status = memory_check_device(device, "the pointer", arguments[i].value, 0);
    if (status != C_ACC_SUCCESS) return FAIL(status, "argument %d: %s", i, error_cause());
  }
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_kernel_launch(c_acc_kernel kernel, const c_acc_grid *grid,
                                 const c_acc_argument *arguments, int count, c_acc_stream stream) {
  ENTER();
  REQUIRE_POINTER(grid);
  void *object = NULL;
  struct stream *on = NULL;
  TRY(handle_find(HANDLE_KERNEL, kernel, &object));
  TRY(stream_get(stream, &on));
  struct kernel *found = object;
  TRY(stream_check_device(on, "kernel", found->device));
  if (!grid->groups[0]) return C_ACC_SUCCESS;

  c_acc_grid whole = *grid;
  TRY(complete_grid(on->device, &whole));
  TRY(check_arguments(on->device, arguments, count));
  return stream_submit(on, &(struct command){COMMAND_LAUNCH, .launch = {found->object, found, whole,
                                                                        arguments, count}});
}
