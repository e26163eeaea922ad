#include "compile.h"

#include "acc/base/error.h"
#include "acc/runtime/first_compilation.h"
#include "acc/runtime/plugin.h"
#include "cache.h"
#include "cache_key.h"
#include "common/kernel_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 256, MAX_OPTION_BYTES = 16384 };

#define SOURCE_START "\n#line 1 \"source\"\n"

extern const char embedded_c_acc_primitives_h[];

/* The headers that any source may include. */
static const struct kernel_file headers[] = {{"c_acc_primitives.h", embedded_c_acc_primitives_h},
                                             {NULL, NULL}};

struct job {
  struct device *device;
  const c_acc_kernel_source *source;
  const char *options;
  const char *text; /* the prelude and the source */
  void **object;
};

static c_acc_status compile(void *context, struct binary *binary) {
  const struct job *job = context;
  if (job->source->flags & C_ACC_KERNEL_ONLY_IF_CACHED)
    return FAIL(C_ACC_ERROR_UNAVAILABLE, "%s is in no cache", job->source->entry);
  char words[MAX_OPTION_BYTES], *rest = NULL;
  const char *options[MAX_OPTIONS + 1] = {0};
  if ((size_t)snprintf(words, sizeof words, "%s", job->options) >= sizeof words)
    return FAIL(C_ACC_ERROR_ARGUMENT, "the options are longer than %zu bytes", sizeof words - 1);
  int count = 0;
  for (char *word = strtok_r(words, " \t\n", &rest); word; word = strtok_r(NULL, " \t\n", &rest)) {
    if (count == MAX_OPTIONS)
      return FAIL(C_ACC_ERROR_ARGUMENT, "there are more than %d options", MAX_OPTIONS);
    options[count++] = word;
  }

  const c_acc_device_info *info = &job->device->info;
  c_acc_log(2, "compiling %s for %s: %s", job->source->entry, info->architecture, job->options);
  first_compilation_begin();
  const c_acc_status status =
      backend.kernel_compile(job->device->index, job->text, options, &binary->data, &binary->bytes);
  if (status != C_ACC_ERROR_COMPILE) return status;
  return FAIL(status, "%s cannot compile %s for %s:\n%s", info->compiler, job->source->entry,
              info->architecture, error_cause());
}

static c_acc_status load(void *context, const struct binary *binary) {
  const struct job *job = context;
  return device_result(job->device, backend.kernel_load(job->device->index, job->source,
                                                        binary->data, binary->bytes, job->object));
}

/* Puts the prelude before the source. #line keeps the client's own line numbers in the log. */
static c_acc_status complete_text(const struct device *device, const c_acc_kernel_source *source,
                                  char **text) {
  char *resolved = NULL;
  const c_acc_status status = kernel_text_resolve(source->text, headers, &resolved);
  if (status != C_ACC_SUCCESS) return FAIL(status, "%s", error_cause());
  const int length =
      asprintf(text, "#define C_ACC_SHARED_BYTES %zu\n%s" SOURCE_START "%s\n", source->shared_bytes,
               backend.kernel_prelude(device->index), resolved);
  free(resolved);
  return length < 0 ? FAIL_NO_HOST_MEMORY() : C_ACC_SUCCESS;
}

static c_acc_status load_without_cache(struct job *job) {
  struct binary binary = {0};
  TRY(compile(job, &binary));
  const c_acc_status status = load(job, &binary);
  free(binary.data);
  return status;
}

static c_acc_status load_through_cache(struct job *job) {
  char *key = cache_key_of(&job->device->info, job->text, job->options);
  if (!key) return FAIL_NO_HOST_MEMORY();
  const c_acc_status status = cache_use(&(struct cache_request){key, job, compile, load});
  free(key);
  return status;
}

c_acc_status compile_and_load(struct device *device, const c_acc_kernel_source *source,
                              void **object) {
  char *text = NULL;
  TRY(complete_text(device, source, &text));
  struct job job = {device, source, source->options ? source->options : "", text, object};
  const c_acc_status status = cache_key_misses_files(strstr(text, SOURCE_START), job.options)
                                  ? load_without_cache(&job)
                                  : load_through_cache(&job);
  free(text);
  return status;
}
