#include "plugin.h"

#include "acc/base/settings.h"
#include "common/arithmetic.h"
#include "common/device_choice.h"
#include "common/input_struct.h"
#include "discovery.h"
#include "lifecycle.h"
#include "vendor_call.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MAX_CANDIDATES = 32 };

struct candidate {
  char name[NAME_MAX];
  char path[PATH_MAX];
  char reason[1024];
  c_acc_backend_state state;
};

static const char *const auto_order[] = {"cuda", "hip", "opencl", "host"};
enum { AUTO_COUNT = COUNT_OF(auto_order) };

c_acc_backend backend;
static struct candidate candidates[MAX_CANDIDATES];
static int candidate_count;
static const struct candidate *active;

static struct candidate *find_candidate(const char *name) {
  for (int i = 0; i < candidate_count; ++i)
    if (strcasecmp(candidates[i].name, name) == 0) return &candidates[i];
  return NULL;
}

static c_acc_status add_candidate(const char *name, const char *path) {
  struct candidate *candidate = find_candidate(name);
  if (!candidate) {
    if (candidate_count == MAX_CANDIDATES)
      return FAIL(C_ACC_ERROR_UNAVAILABLE, "found more than %d backends", MAX_CANDIDATES);
    candidate = &candidates[candidate_count++];
    *candidate = (struct candidate){0};
    snprintf(candidate->name, sizeof candidate->name, "%s", name);
  }
  if (!*candidate->path) snprintf(candidate->path, sizeof candidate->path, "%s", path);
  return C_ACC_SUCCESS;
}

/* The first function that the table needs and lacks, or NULL. */
static const char *find_missing_function(const c_acc_backend *table) {
#define NEEDS(function)                                                                            \
  { #function, table->function }
#define NEEDS_WITH(first, function)                                                                \
  { #function, table->function || !table->first }
  const struct {
    const char *name;
    bool is_met;
  } needs[] = {NEEDS(open),
               NEEDS(close),
               NEEDS(device_query),
               NEEDS(device_open),
               NEEDS(device_close),
               NEEDS(device_memory),
               NEEDS(stream_create),
               NEEDS(stream_destroy),
               NEEDS(stream_synchronize),
               NEEDS(stream_wait),
               NEEDS(stream_call),
               NEEDS(event_create),
               NEEDS(event_destroy),
               NEEDS(event_record),
               NEEDS(event_query),
               NEEDS(event_synchronize),
               NEEDS(event_elapsed),
               NEEDS(memory_allocate),
               NEEDS(memory_free),
               NEEDS(copy),
               NEEDS(fill),
               NEEDS_WITH(kernel_compile, kernel_prelude),
               NEEDS_WITH(kernel_compile, kernel_load),
               NEEDS_WITH(kernel_compile, kernel_unload),
               NEEDS_WITH(kernel_compile, kernel_launch),
               NEEDS_WITH(graph_begin, graph_end),
               NEEDS_WITH(graph_begin, graph_destroy),
               NEEDS_WITH(graph_begin, graph_launch),
               NEEDS_WITH(memory_pin, memory_unpin)};
  for (size_t i = 0; i < COUNT_OF(needs); ++i)
    if (!needs[i].is_met) return needs[i].name;
  return NULL;
}

static c_acc_status load_table(const struct candidate *candidate) {
  const char *path = candidate->path;
  const c_acc_backend *table = NULL;
  TRY(discovered_table(candidate->name, path, &table));
  backend = (c_acc_backend){0};
  memcpy(&backend, table, MIN(table->size, sizeof backend));
  if (backend.abi != C_ACC_BACKEND_ABI)
    return FAIL(C_ACC_ERROR_UNAVAILABLE, "%s has plugin ABI version %llu; this library needs %d",
                path, (unsigned long long)backend.abi, C_ACC_BACKEND_ABI);
  const char *missing = find_missing_function(&backend);
  if (!missing) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_UNAVAILABLE, "the table of %s lacks the function %s", path, missing);
}

static c_acc_status check_devices(int device_count, bool needs_gpu) {
  if (device_count < 1) return FAIL(C_ACC_ERROR_UNAVAILABLE, "it has no device");
  const char *lesser_gpu = NULL;
  for (int device = 0; device < device_count; ++device) {
    c_acc_device_info info = {.size = sizeof info};
    TRY(backend.device_query(device, &info));
    if (!needs_gpu || is_gpu_with_fp64(&info)) return C_ACC_SUCCESS;
    if (info.kind == C_ACC_DEVICE_GPU) lesser_gpu = info.name ? info.name : "its GPU";
  }
  if (lesser_gpu)
    return FAIL(C_ACC_ERROR_UNAVAILABLE,
                "%s lacks FP64 or 64-bit atomics, and such a GPU is only taken by name",
                lesser_gpu);
  return FAIL(C_ACC_ERROR_UNAVAILABLE, "it has no GPU, and other devices are only taken by name");
}

static c_acc_status open_candidate(struct candidate *candidate, bool needs_gpu, int *device_count) {
  static c_acc_services services = {.size = sizeof services, .fail = error_fail};
  services.is_automatic = needs_gpu;
  TRY(load_table(candidate));
  TRY(backend.open(&services, device_count));
  const c_acc_status status = check_devices(*device_count, needs_gpu);
  if (status != C_ACC_SUCCESS) {
    backend.close();
    return status;
  }
  candidate->state = C_ACC_BACKEND_ACTIVE;
  active = candidate;
  return C_ACC_SUCCESS;
}

static c_acc_status open_named(const char *name, int *device_count) {
  struct candidate *candidate = find_candidate(name);
  if (!candidate) {
    char names[MAX_CANDIDATES * (NAME_MAX + 2)] = "", *end = names;
    for (int i = 0; i < candidate_count; ++i) end = stpcpy(stpcpy(end, ", "), candidates[i].name);
    return FAIL(C_ACC_ERROR_UNAVAILABLE, "C_ACC_BACKEND is \"%s\"; use one of auto%s", name, names);
  }
  const c_acc_status status = open_candidate(candidate, false, device_count);
  if (status == C_ACC_SUCCESS) return status;
  return FAIL(status, "backend %s cannot be used: %s", candidate->name, error_cause());
}

static c_acc_status open_first_usable(int *device_count) {
  for (int i = 0; i < AUTO_COUNT; ++i) {
    struct candidate *candidate = &candidates[i];
    if (open_candidate(candidate, i < AUTO_COUNT - 1, device_count) == C_ACC_SUCCESS)
      return c_acc_error_set(C_ACC_SUCCESS, "%s", ""); /* passing over is no error */
    candidate->state = C_ACC_BACKEND_PASSED_OVER;
    snprintf(candidate->reason, sizeof candidate->reason, "%s", error_cause());
    c_acc_log(1, "passed over %s: %s", candidate->name, candidate->reason);
  }
  return FAIL(C_ACC_ERROR_UNAVAILABLE, "no backend can be used, not even host: %s", error_cause());
}

static c_acc_status choose_and_open(void *device_count) {
  candidate_count = 0;
  for (int i = 0; i < AUTO_COUNT; ++i) TRY(add_candidate(auto_order[i], ""));
  TRY(discover_plugins(add_candidate));
  return *settings.backend ? open_named(settings.backend, device_count)
                           : open_first_usable(device_count);
}

c_acc_status plugin_open(int *device_count) { return vendor_load(choose_and_open, device_count); }

void plugin_close(void) { backend.close(); }

const char *plugin_name(void) { return active->name; }

c_acc_status plugin_lacks(const char *feature) {
  return FAIL(C_ACC_ERROR_UNSUPPORTED, "backend %s has no %s", active->name, feature);
}

c_acc_status c_acc_backend_count(int *count) {
  ENTER();
  REQUIRE_POINTER(count);
  *count = candidate_count;
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_backend_query(int index, c_acc_backend_info *info) {
  ENTER();
  if (index < 0 || index >= candidate_count)
    return FAIL(C_ACC_ERROR_ARGUMENT, "index is %d; use 0 to %d", index, candidate_count - 1);
  const struct candidate *candidate = &candidates[index];
  const c_acc_backend_info ours = {sizeof ours, candidate->name, candidate->path, candidate->reason,
                                   candidate->state};
  return error_in_call(input_write_struct("info", info, &ours, sizeof ours));
}
