#include "compiler.h"

#include "../plugin.h"
#include "language/compiled.h"
#include "processor.h"
#include "settings.h"
#include "translation/translate.h"
#include "workshop.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_WORDS = 1024, SHARED_BYTES = 256 << 10, PRELUDE_BYTES = 32 << 10 };

extern const char embedded_definitions_h[];

static char name[NAME_MAX + 1], prelude[PRELUDE_BYTES];
static pthread_mutex_t prelude_lock = PTHREAD_MUTEX_INITIALIZER;

c_acc_status host_compiler_open(void) {
  const char *too_long = host_settings_read();
  if (too_long) return FAIL(C_ACC_ERROR_ARGUMENT, "%s is too long", too_long);
  /* The file behind the links has the version in its name, as a rule. */
  char *file = *host_settings.compiler ? realpath(host_settings.compiler, NULL) : NULL;
  const char *slash = strrchr(file ? file : host_settings.compiler, '/');
  snprintf(name, sizeof name, "%s", slash ? slash + 1 : "");
  free(file);
  *prelude = '\0';
  return C_ACC_SUCCESS;
}

void host_compiler_describe(c_acc_device_info *info) {
  info->compiler = name;
  info->group_threads = C_ACC_MOST_THREADS;
  info->shared_bytes = SHARED_BYTES;
}

/* The prelude is part of the cache's key, so its last lines hold the rest that a binary depends
 * on. The compiler's file stands for its version, so that a hit in the cache starts no process. */
static void write_prelude(void) {
  struct stat file = {0};
  char processor[PROCESSOR_BYTES];
  stat(host_settings.compiler, &file);
  processor_identify(processor);
  const int start = snprintf(prelude, sizeof prelude, "%s\n// ", embedded_definitions_h);
  snprintf(prelude + start, sizeof prelude - (size_t)start, "%s %lld %lld %s %s.",
           host_settings.compiler, (long long)file.st_size, (long long)file.st_mtime,
           host_settings.options, processor);
  for (char *at = prelude + start; (at = strpbrk(at, "\r\n"));) *at = ' ';
}

const char *host_compiler_prelude(int device) {
  (void)device;
  pthread_mutex_lock(&prelude_lock);
  if (!*prelude) write_prelude();
  pthread_mutex_unlock(&prelude_lock);
  return prelude;
}

struct command {
  const char *words[MAX_WORDS];
  int count;
  char site_options[sizeof host_settings.options];
};

static void add(struct command *command, const char *const *words) {
  while (*words && command->count < MAX_WORDS - 1) command->words[command->count++] = *words++;
}

#define ADD(command, ...) add(command, (const char *const[]){__VA_ARGS__, NULL})

static void begin_command(struct command *command, const struct workshop *workshop) {
  *command = (struct command){0};
  ADD(command, host_settings.compiler, "-std=gnu11", "-fPIC", "-fno-math-errno",
      "-fno-trapping-math", "-ffp-contract=fast", "-o", workshop->output, "-xc", "-");
  memcpy(command->site_options, host_settings.options, sizeof command->site_options);
  for (char *rest = command->site_options, *word; (word = strtok_r(rest, " \t\n", &rest));)
    ADD(command, word);
}

static c_acc_status preprocess(const struct workshop *workshop, const char *text,
                               const char *const *options, char **source) {
  struct command command;
  size_t bytes = 0;
  begin_command(&command, workshop);
  ADD(&command, "-E");
  add(&command, options);
  return workshop_run(workshop, command.words, text, source, &bytes);
}

/* The client's macros have done their work, and must not touch the translation. */
static bool concerns_code(const char *option) {
  return option[0] == '-' && option[1] && strchr("OWfgmw", option[1]);
}

static c_acc_status compile(const struct workshop *workshop, const char *source,
                            enum translation wanted, const char *const *options, void **binary,
                            size_t *bytes) {
  struct command command;
  begin_command(&command, workshop);
  /* Without the start files, not even -ffast-math changes the process's floating-point modes. */
  ADD(&command, "-shared", "-nostartfiles", "-fvisibility=hidden", "-Wl,-z,defs", "-lm",
      "-Werror=implicit-function-declaration");
  for (; *options; ++options)
    if (concerns_code(*options)) ADD(&command, *options);
  char *translated = NULL;
  TRY(translate(source, wanted, &translated));
  const c_acc_status status =
      workshop_run(workshop, command.words, translated, (char **)binary, bytes);
  free(translated);
  return status;
}

static enum translation translation_by(const char *const *options) {
  enum translation wanted = TRANSLATE_WHAT_CAN_BE;
  for (; *options; ++options) {
    if (strcmp(*options, "-DC_ACC_HOST_LOOPS=0") == 0) wanted = TRANSLATE_NONE;
    if (strcmp(*options, "-DC_ACC_HOST_LOOPS=1") == 0) wanted = TRANSLATE_ALL;
  }
  return wanted;
}

static c_acc_status fail_without_compiler(void) {
  if (*host_settings.wanted)
    return FAIL(C_ACC_ERROR_UNSUPPORTED,
                "C_ACC_HOST_COMPILER is \"%s\", which is neither a program in PATH nor the "
                "absolute path of one",
                host_settings.wanted);
  return FAIL(C_ACC_ERROR_UNSUPPORTED,
              "kernels on the host need a C compiler, but PATH has no gcc, clang or cc; name one "
              "in C_ACC_HOST_COMPILER, or use c_acc_stream_call");
}

c_acc_status host_compiler_run(int device, const char *text, const char *const *options,
                               void **binary, size_t *bytes) {
  (void)device;
  if (!*host_settings.compiler) return fail_without_compiler();
  struct workshop workshop;
  char *source = NULL;
  const enum translation wanted = translation_by(options);
  TRY(workshop_open(&workshop, host_settings.temporary_folder));
  c_acc_status status = preprocess(&workshop, text, options, &source);
  if (status == C_ACC_SUCCESS) {
    status = compile(&workshop, source, wanted, options, binary, bytes);
    /* Either the source is wrong, and this gives a log that speaks only of it, or the translation
     * has misread it, and this gives a kernel all the same. */
    if (status == C_ACC_ERROR_COMPILE && wanted == TRANSLATE_WHAT_CAN_BE)
      status = compile(&workshop, source, TRANSLATE_NONE, options, binary, bytes);
  }
  free(source);
  workshop_close(&workshop);
  return status;
}
