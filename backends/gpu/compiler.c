/* NVRTC and hipRTC, under the neutral names of each vendor's rtc.h. */
#include "compiler.h"

#include "../plugin.h"
#include "common/build_identity.h"
#include "rtc.h"

#include <stdlib.h>

enum { MAX_OPTIONS = 512 };

c_acc_status compiler_refuse(const char *architecture, const char *remedy) {
  char name[64];
  compiler_name(name, sizeof name);
  return FAIL(C_ACC_ERROR_COMPILE, "%s does not know the architecture %s; build c_acc with %s",
              name, architecture, remedy);
}

uint64_t compiler_identity(void) { return build_identity((uintptr_t)rtc_compile); }

static c_acc_status fail_with_log(rtc_program program, rtc_result result) {
  size_t bytes = 0;
  rtc_log_size(program, &bytes);
  char *log = calloc(bytes + 1, 1);
  if (!log) return FAIL_NO_HOST_MEMORY();
  if (bytes) rtc_log(program, log);
  core->fail(C_ACC_ERROR_COMPILE, "%s", *log ? log : rtc_result_text(result));
  free(log);
  return C_ACC_ERROR_COMPILE;
}

static c_acc_status build(rtc_program program, const struct compiler_target *target,
                          const char *const *options, void **binary, size_t *bytes) {
  const char *all[MAX_OPTIONS] = {target->option};
  int count = 1;
  if (target->extra_option) all[count++] = target->extra_option;
  while (*options && count < MAX_OPTIONS) all[count++] = *options++;

  const rtc_result result = rtc_compile(program, count, all);
  if (result != RTC_SUCCESS) return fail_with_log(program, result);
  rtc_binary_size(program, target, bytes);
  *binary = malloc(*bytes);
  if (!*binary) return FAIL_NO_HOST_MEMORY();
  rtc_binary(program, target, *binary);
  const c_acc_status status = rtc_append_signatures(program, binary, bytes);
  if (status != C_ACC_SUCCESS) free(*binary);
  return status;
}

c_acc_status compiler_run(const char *architecture, const char *text, const char *const *options,
                          void **binary, size_t *bytes) {
  struct compiler_target target = {0};
  TRY(compiler_target_of(architecture, &target));
  rtc_program program = NULL;
  const rtc_result result = rtc_create(&program, text, "prelude", 0, NULL, NULL);
  if (result != RTC_SUCCESS)
    return FAIL(C_ACC_ERROR_BACKEND, "the compiler does not start: %s", rtc_result_text(result));
  const c_acc_status status = build(program, &target, options, binary, bytes);
  rtc_destroy(&program);
  return status;
}
