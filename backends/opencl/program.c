#include "program.h"

#include "signature.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

/* While any thread builds, rand has a state of the compiler's own. */
static void count_users_of_rand(int change) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static int32_t compilers_state[32];
  static char *clients_state;
  static int users;
  pthread_mutex_lock(&lock);
  if (!users)
    clients_state = initstate((unsigned)clock(), (char *)compilers_state, sizeof compilers_state);
  users += change;
  if (!users) setstate(clients_state);
  pthread_mutex_unlock(&lock);
}

void programs_begin(const struct device *device) {
  if (device->builds_in_turn) pthread_mutex_lock(&turn);
  if (device->builds_with_rand) count_users_of_rand(1);
}

void programs_end(const struct device *device) {
  if (device->builds_with_rand) count_users_of_rand(-1);
  if (device->builds_in_turn) pthread_mutex_unlock(&turn);
}

/* Prints the file and line that the text's #line directives give to its line number `wanted`. */
static void print_position(FILE *output, const char *text, long wanted) {
  const char *name = "prelude\"";
  long line = 1;
  for (const char *end; --wanted > 0 && (end = strchr(text, '\n')); text = end + 1) {
    char *rest = NULL;
    ++line;
    if (strncmp(text, "#line ", strlen("#line ")) != 0) continue;
    line = strtol(text + strlen("#line "), &rest, 10);
    if (strncmp(rest, " \"", 2) == 0) name = rest + 2;
  }
  fprintf(output, "%.*s:%ld", (int)strcspn(name, "\"\n"), name, line);
}

/* The compilers of NVIDIA and Oclgrind ignore #line, and give the whole text one name. */
static void fail_with_log(c_acc_status status, char *log, const char *text) {
  char *corrected = NULL;
  size_t bytes = 0;
  FILE *output = open_memstream(&corrected, &bytes);
  const char *place = strstr(log, "<kernel>:") ? "<kernel>:" : "input.cl:";
  char *rest = log;
  for (char *at; output && (at = strstr(rest, place));) {
    fwrite(rest, 1, (size_t)(at - rest), output);
    print_position(output, text, strtol(at + strlen(place), &rest, 10));
  }
  if (output) fputs(rest, output), fclose(output);
  core->fail(status, "%s", corrected ? corrected : log);
  free(corrected);
}

static c_acc_status build(const struct device *device, cl_program program, const char *options,
                          const char *text) {
  const cl_int result = clBuildProgram(program, 1, &device->id, options, NULL, NULL);
  const c_acc_status status = opencl_status(result, "clBuildProgram");
  size_t bytes = 0;
  if (status != C_ACC_ERROR_COMPILE ||
      clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes) ||
      bytes < 2)
    return status;
  char *log = calloc(bytes + 1, 1);
  if (log && !clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL))
    fail_with_log(status, log, text);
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
  c_acc_status status = build(device, program, options, text);
  if (status == C_ACC_SUCCESS) status = read_binary(program, binary, bytes);
  clReleaseProgram(program);
  return status;
}

c_acc_status program_compile(int device, const char *text, const char *const *options,
                             void **binary, size_t *bytes) {
  char *joined = join(options), *rewritten = joined ? signatures_add_offsets(text, joined) : NULL;
  programs_begin(&devices[device]);
  const c_acc_status status = rewritten
                                  ? compile(&devices[device], rewritten, joined, binary, bytes)
                                  : FAIL_NO_HOST_MEMORY();
  programs_end(&devices[device]);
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
  const c_acc_status status = build(device, *program, "", "");
  if (status != C_ACC_SUCCESS) clReleaseProgram(*program);
  return status;
}
