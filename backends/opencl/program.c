#include "program.h"

#include "signature.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long count_prelude_lines(const char *text) {
  const char *last = strstr(text, "\n#line 1 ");
  long lines = 1;
  for (; last && text <= last; ++text) lines += *text == '\n';
  return last ? lines : 0;
}

/* Some compilers ignore #line, so the line numbers in their log include the prelude. This corrects
 * each number that follows `place`. */
static void renumber(char *log, const char *place, long prelude_lines) {
  for (char *at = log; (at = strstr(at, place)); ++at) {
    char *end = NULL, own[32];
    const long line = strtol(at + strlen(place), &end, 10) - prelude_lines;
    if (line < 1) continue;
    /* The new text is never longer than the one that it replaces. */
    const size_t length = (size_t)snprintf(own, sizeof own, "source:%ld", line);
    memmove((char *)mempcpy(at, own, length), end, strlen(end) + 1);
  }
}

static c_acc_status build(const struct device *device, cl_program program, const char *options,
                          long prelude_lines) {
  static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
  if (device->builds_in_turn) pthread_mutex_lock(&turn);
  const cl_int result = clBuildProgram(program, 1, &device->id, options, NULL, NULL);
  if (device->builds_in_turn) pthread_mutex_unlock(&turn);
  const c_acc_status status = opencl_status(result, "clBuildProgram");
  size_t bytes = 0;
  if (status != C_ACC_ERROR_COMPILE ||
      clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes) ||
      bytes < 2)
    return status;
  char *log = calloc(bytes + 1, 1);
  if (log && !clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL)) {
    renumber(log, "<kernel>:", prelude_lines); /* NVIDIA */
    renumber(log, "input.cl:", prelude_lines); /* Oclgrind */
    core->fail(status, "%s", log);
  }
  free(log);
  return status;
}

static c_acc_status read_binary(cl_program program, void **binary, size_t *bytes) {
  TRY(CL_CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof *bytes, bytes, NULL)));
  if (!*bytes) return FAIL(C_ACC_ERROR_UNSUPPORTED, "the driver gives no program binary");
  *binary = malloc(*bytes);
  if (!*binary) return FAIL_NO_HOST_MEMORY();
  const c_acc_status status =
      CL_CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof *binary, binary, NULL));
  if (status != C_ACC_SUCCESS) free(*binary);
  return status;
}

static char *join(const char *const *words) {
  size_t bytes = 1;
  for (const char *const *word = words; *word; ++word) bytes += strlen(*word) + 1;
  char *text = calloc(bytes, 1), *end = text;
  for (; text && *words; ++words) end = stpcpy(stpcpy(end, " "), *words);
  return text;
}

static c_acc_status compile(const struct device *device, const char *text, const char *options,
                            void **binary, size_t *bytes) {
  cl_int result = CL_SUCCESS;
  cl_program program = clCreateProgramWithSource(device->context, 1, &text, NULL, &result);
  TRY(opencl_status(result, "clCreateProgramWithSource"));
  c_acc_status status = build(device, program, options, count_prelude_lines(text));
  if (status == C_ACC_SUCCESS) status = read_binary(program, binary, bytes);
  clReleaseProgram(program);
  return status;
}

c_acc_status program_compile(int device, const char *text, const char *const *options,
                             void **binary, size_t *bytes) {
  char *rewritten = signatures_add_offsets(text), *joined = join(options);
  const c_acc_status status = rewritten && joined
                                  ? compile(&devices[device], rewritten, joined, binary, bytes)
                                  : FAIL_NO_HOST_MEMORY();
  free(rewritten);
  free(joined);
  return status;
}

c_acc_status program_load(const struct device *device, const void *binary, size_t bytes,
                          cl_program *program) {
  const unsigned char *image = binary;
  cl_int result = CL_SUCCESS;
  *program =
      clCreateProgramWithBinary(device->context, 1, &device->id, &bytes, &image, NULL, &result);
  TRY(opencl_status(result, "clCreateProgramWithBinary"));
  const c_acc_status status = build(device, *program, "", 0);
  if (status != C_ACC_SUCCESS) clReleaseProgram(*program);
  return status;
}
