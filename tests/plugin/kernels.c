/* Kernels of the test plugin. A "binary" is the checked text with its options: only the load knows
 * the entry's name, which the call into it needs. */
#include "test_plugin.h"

#include <dlfcn.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_VALUE_BYTES = 64 };

extern const char embedded_emulation_hpp[];

struct kernel {
  void (*run)(const c_acc_grid *grid, void *const *values);
  int count;
  size_t bytes[C_ACC_MAX_ARGUMENTS];
  char entry[64];
};

/* Libraries are kept for the life of the process, so that a test can repeat a kernel's whole life
 * hundreds of times without running the compiler again. */
static struct library {
  const struct library *older;
  void *handle;
  char *text, *entry;
} * _Atomic newest_library;

/* With any entry, if that is NULL. */
static void *find_library(const char *text, const char *entry) {
  for (const struct library *at = newest_library; at; at = at->older)
    if (strcmp(at->text, text) == 0 && (!entry || strcmp(at->entry, entry) == 0)) return at->handle;
  return NULL;
}

static void keep_library(const char *text, const char *entry, void *handle) {
  struct library *library = malloc(sizeof *library + strlen(text) + strlen(entry) + 2);
  if (!library) return;
  *library = (struct library){.handle = handle, .text = (char *)(library + 1)};
  library->entry = stpcpy(library->text, text) + 1;
  stpcpy(library->entry, entry);
  struct library *older = newest_library;
  do library->older = older;
  while (!atomic_compare_exchange_weak(&newest_library, &older, library));
}

static const char *kernel_prelude(int device) {
  (void)device;
  return embedded_emulation_hpp;
}

/* Compiles the text to `output` or, if that is NULL, only checks it. */
static c_acc_status run_compiler(const char *text, const char *output) {
  char *command[] = {"c++",          "-std=c++17", "-w", "-fPIC",
                     "-shared",      "-xc++",      "-",  output ? "-o" : "-fsyntax-only",
                     (char *)output, NULL};
  FILE *input = tmpfile(), *log = tmpfile();
  char message[4096] = "the compiler does not start";
  int result = -1;
  if (input && log && fputs(text, input) >= 0 && fseek(input, 0, SEEK_SET) == 0) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(log), STDERR_FILENO);
    pid_t child = 0;
    if (posix_spawnp(&child, *command, &files, NULL, command, environ) == 0 &&
        waitpid(child, &result, 0) == child && fseek(log, 0, SEEK_SET) == 0)
      message[fread(message, 1, sizeof message - 1, log)] = '\0';
    posix_spawn_file_actions_destroy(&files);
  }
  if (input) fclose(input);
  if (log) fclose(log);
  return result == 0 ? C_ACC_SUCCESS : FAIL(C_ACC_ERROR_COMPILE, "%s", message);
}

/* Tells the prelude which GPU to emulate. That is no part of a binary, since the core's cache does
 * not tell devices apart by their features. */
static char *with_hardware(const char *text) {
  char mma[64] = "", *whole = NULL;
  if (posed_capability() >= 80)
    snprintf(mma, sizeof mma, "#define C_ACC_EMULATED_MMA %d\n", 10 * posed_capability());
  const int length = asprintf(&whole,
                              "#define EMULATED_WARP_THREADS %d\n#define C_ACC_HAS_DOUBLE %d\n"
                              "#define C_ACC_HAS_ATOMIC_DOUBLE %d\n%s%s",
                              posed_warp_threads(), !!(posed_features() & C_ACC_FEATURE_DOUBLE),
                              !!(posed_features() & C_ACC_FEATURE_ATOMIC_DOUBLE), mma, text);
  return length < 0 ? NULL : whole;
}

/* Only -DNAME=VALUE has an effect. */
static char *with_options(const char *text, const char *const *options) {
  char *whole = strdup(text);
  for (; whole && *options; ++options) {
    if (strncmp(*options, "-D", strlen("-D")) != 0) continue;
    const char *name = *options + strlen("-D"), *value = strchrnul(name, '=');
    char *longer = NULL;
    if (asprintf(&longer, "#define %.*s %s\n%s", (int)(value - name), name,
                 *value ? value + 1 : "1", whole) < 0)
      longer = NULL;
    free(whole);
    whole = longer;
  }
  return whole;
}

static c_acc_status kernel_compile(int device, const char *text, const char *const *options,
                                   void **binary, size_t *bytes) {
  (void)device;
  MAY_FAIL();
  ++controls.compilations;
  if (getenv("C_ACC_TEST_DIE_IN_COMPILER")) raise(SIGKILL);
  char *made = with_options(text, options), *whole = made ? with_hardware(made) : NULL;
  const c_acc_status status = !whole                      ? FAIL_NO_HOST_MEMORY()
                              : find_library(whole, NULL) ? C_ACC_SUCCESS
                                                          : run_compiler(whole, NULL);
  free(whole);
  if (status != C_ACC_SUCCESS) {
    free(made);
    return status;
  }
  *binary = made;
  *bytes = strlen(made) + 1;
  return C_ACC_SUCCESS;
}

static c_acc_status build_library(const char *text, const char *entry, void **library) {
  char path[] = P_tmpdir "/c_acc-test-kernel-XXXXXX", *whole = NULL;
  if (asprintf(&whole,
               "%s\nextern \"C\" void test_run(const unsigned *grid, void *const *values) {\n"
               "  emulation::launch([] { emulation::call(%s); }, grid, values); }\n"
               "extern \"C\" int test_parameters(size_t *bytes) {\n"
               "  return emulation::parameters(%s, bytes); }\n",
               text, entry, entry) < 0)
    return FAIL_NO_HOST_MEMORY();
  const int file = mkstemp(path);
  if (file >= 0 && close(file) == 0 && run_compiler(whole, path) == C_ACC_SUCCESS)
    *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  unlink(path);
  free(whole);
  if (!*library)
    return FAIL(C_ACC_ERROR_ARGUMENT, "the source has no C_ACC_KERNEL named \"%s\"", entry);
  keep_library(text, entry, *library);
  return C_ACC_SUCCESS;
}

static c_acc_status kernel_load(int device, const c_acc_kernel_source *source, const void *binary,
                                size_t bytes, void **result) {
  (void)device, (void)bytes;
  MAY_FAIL();
  char *whole = with_hardware(binary);
  if (!whole) return FAIL_NO_HOST_MEMORY();
  void *library = find_library(whole, source->entry);
  const c_acc_status status =
      library ? C_ACC_SUCCESS : build_library(whole, source->entry, &library);
  free(whole);
  TRY(status);
  struct kernel *kernel = calloc(1, sizeof *kernel);
  if (!kernel) return FAIL_NO_HOST_MEMORY();
  int (*parameters)(size_t *) = NULL;
  *(void **)&parameters = dlsym(library, "test_parameters");
  *(void **)&kernel->run = dlsym(library, "test_run");
  kernel->count = parameters(kernel->bytes);
  snprintf(kernel->entry, sizeof kernel->entry, "%s", source->entry);
  ++controls.live_objects;
  *result = kernel;
  return C_ACC_SUCCESS;
}

static void kernel_unload(void *kernel) {
  free(kernel);
  --controls.live_objects;
}

struct launch {
  const struct kernel *kernel;
  c_acc_grid grid;
  char values[C_ACC_MAX_ARGUMENTS][MAX_VALUE_BYTES];
};

static void run_launch(void *data) {
  struct launch *launch = data;
  void *values[C_ACC_MAX_ARGUMENTS];
  for (int i = 0; i < launch->kernel->count; ++i) values[i] = launch->values[i];
  launch->kernel->run(&launch->grid, values);
}

static c_acc_status kernel_check(void *opaque, const c_acc_argument *arguments, int count) {
  const struct kernel *kernel = opaque;
  if (count != kernel->count)
    return FAIL(C_ACC_ERROR_ARGUMENT, "the kernel takes %d arguments", kernel->count);
  for (int i = 0; i < count; ++i) {
    const size_t bytes = arguments[i].bytes ? arguments[i].bytes : sizeof(void *);
    if (bytes != kernel->bytes[i] || bytes > MAX_VALUE_BYTES)
      return FAIL(C_ACC_ERROR_ARGUMENT, "argument %d has the wrong size", i);
  }
  return C_ACC_SUCCESS;
}

static c_acc_status kernel_launch(void *kernel, const c_acc_grid *grid,
                                  const c_acc_argument *arguments, int count, void *stream) {
  MAY_FAIL();
  TRY(kernel_check(kernel, arguments, count));
  struct launch launch = {kernel, *grid, {{0}}};
  controls.launched_entry = launch.kernel->entry;
  for (int i = 0; i < count; ++i)
    memcpy(launch.values[i], arguments[i].bytes ? arguments[i].value : &arguments[i].value,
           launch.kernel->bytes[i]);
  return queue_push(stream, (struct mark){0}, run_launch, &launch, sizeof launch)
             ? C_ACC_SUCCESS
             : FAIL_NO_HOST_MEMORY();
}

void add_kernels(c_acc_backend *table) {
  table->kernel_prelude = kernel_prelude;
  table->kernel_compile = kernel_compile;
  table->kernel_load = kernel_load;
  table->kernel_unload = kernel_unload;
  table->kernel_launch = kernel_launch;
  table->kernel_check = kernel_check;
}
