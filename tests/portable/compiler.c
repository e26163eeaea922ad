/* How the host finds and runs its compiler, and what that leaves behind. */
#include "../faults/scene.h"
#include "../sample.h"
#include "suite.h"

#include <errno.h>
#include <float.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef _OPENMP
#  include <omp.h>
#endif

#define STORES_VALUE "C_ACC_KERNEL void store(int *out) { *out = VALUE; }"

static void start_host(void) {
  setenv("C_ACC_BACKEND", "host", 1);
  setenv("C_ACC_HOST_OPTIONS", "-O0", 0);
  OK(c_smm_init());
}

static void set_to_folder(const char *variable, const char *name) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s", scene_folder(), name);
  setenv(variable, path, 1);
}

static int stored_by(const char *text, const char *options) {
  int out = 0;
  c_acc_kernel kernel = NULL;
  OK(create_kernel(text, "store", options, &kernel));
  OK(c_acc_kernel_launch(kernel, &(c_acc_grid){{1}, {1}}, &(c_acc_argument){&out, 0}, 1, NULL));
  return out;
}

/* Writes a compiler that leaves a file for each of its runs, and then does `rest`. */
static void write_compiler(const char *rest) {
  FILE *script = fopen("compiler", "w");
  fprintf(script, "#!/bin/sh\n: >run.$$\n%s\n", rest);
  fclose(script);
  assert_int_equal(chmod("compiler", S_IRWXU), 0);
  set_to_folder("C_ACC_HOST_COMPILER", "compiler");
}

TEST(without_a_compiler_kernels_are_refused_and_stacks_still_run) {
  c_acc_kernel kernel = NULL;
  write_compiler("");
  assert_int_equal(rename("compiler", "gcc"), 0);
  unsetenv("C_ACC_HOST_COMPILER");
  setenv("PATH", ".:", 1);
  start_host();
  assert_string_equal(selected_device().compiler, "");
  REFUSED(create_kernel(STORES_VALUE, "store", NULL, &kernel), C_ACC_ERROR_UNSUPPORTED,
          "PATH has no gcc, clang or cc");
  check_recipe((struct recipe){5, 5, 5, .count = 3});
  OK(c_smm_finalize());

  setenv("C_ACC_HOST_COMPILER", "./gcc", 1);
  start_host();
  REFUSED(create_kernel(STORES_VALUE, "store", NULL, &kernel), C_ACC_ERROR_UNSUPPORTED,
          "C_ACC_HOST_COMPILER is \"./gcc\"");
  OK(c_smm_finalize());
  assert_int_equal(count_files("run.*"), 0);
}

static int runs_for_one_kernel(void) {
  const int before = count_files("run.*");
  start_host();
  assert_int_equal(count_files("run.*"), before);
  assert_int_equal(stored_by(STORES_VALUE, "-DVALUE=3"), 3);
  OK(c_smm_finalize());
  return count_files("run.*") - before;
}

TEST(a_cached_kernel_starts_no_process_until_the_compiler_or_its_options_change) {
  write_compiler("exec cc \"$@\"");
  assert_true(runs_for_one_kernel() > 0);
  assert_int_equal(runs_for_one_kernel(), 0);
  write_compiler("exec cc \"$@\" # another version");
  assert_true(runs_for_one_kernel() > 0);
  setenv("C_ACC_HOST_OPTIONS", "-O0 -g", 1);
  assert_true(runs_for_one_kernel() > 0);
}

TEST(options_and_text_stay_text) {
  start_host();
  assert_int_equal(stored_by("// $(touch made) `touch made`\n" STORES_VALUE,
                             "-DVALUE=sizeof\"$(:>made);`:>made`'%s\""),
                   sizeof "$(:>made);`:>made`'%s");
  OK(c_smm_finalize());
  assert_int_equal(count_files("made"), 0);
}

TEST(the_process_is_left_as_it_was_found) {
  c_acc_kernel kernel = NULL;
  assert_int_equal(mkdir("a b", S_IRWXU), 0);
  set_to_folder("TMPDIR", "a b");
  start_host();
  const int descriptors = count_files("/proc/self/fd/*");
  /* Both stay loaded, and they had the same descriptor. */
  assert_int_equal(stored_by(STORES_VALUE, "-DVALUE=1 -ffast-math"), 1);
  assert_int_equal(stored_by(STORES_VALUE, "-DVALUE=2"), 2);
  REFUSED(create_kernel(STORES_VALUE, "store", NULL, &kernel), C_ACC_ERROR_COMPILE, "VALUE");
  assert_null(strstr(c_acc_error_message(), "translation"));

  volatile double least = DBL_MIN;
  assert_true(least / 2 > 0);
  assert_int_equal(count_files("/proc/self/fd/*"), descriptors);
  assert_int_equal(count_files("a b/*"), 0);
  assert_true(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
  OK(c_smm_finalize());
}

TEST(a_client_may_ignore_its_children) {
  c_acc_kernel kernel = NULL;
  start_host();
  signal(SIGCHLD, SIG_IGN);
  const int stored = stored_by(STORES_VALUE, "-DVALUE=4");
  const c_acc_status status = create_kernel("#error mistaken", "store", NULL, &kernel);
  signal(SIGCHLD, SIG_DFL);
  assert_int_equal(stored, 4);
  REFUSED(status, C_ACC_ERROR_COMPILE, "mistaken");
  OK(c_smm_finalize());
}

TEST(a_compiler_that_dies_and_a_missing_folder_are_named) {
  c_acc_kernel kernel = NULL;
  write_compiler(": >\"$TMPDIR/half-written\"; kill -KILL $$");
  set_to_folder("TMPDIR", "temporary");
  start_host();
  REFUSED(create_kernel(STORES_VALUE, "store", NULL, &kernel), C_ACC_ERROR_BACKEND, "TMPDIR");
  assert_int_equal(mkdir("temporary", S_IRWXU), 0);
  REFUSED(create_kernel(STORES_VALUE, "store", NULL, &kernel), C_ACC_ERROR_COMPILE, "signal 9");
  assert_int_equal(count_files("temporary/*"), 0);
  OK(c_smm_finalize());
}

TEST(a_limit_on_the_size_of_files_is_named) {
  c_acc_kernel kernel = NULL;
  struct rlimit before;
  start_host();
  assert_int_equal(stored_by(STORES_VALUE, "-DVALUE=5"), 5);
  assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
  assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, before.rlim_max}), 0);
  const c_acc_status status = create_kernel(STORES_VALUE, "store", "-DVALUE=5", &kernel);
  assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
  REFUSED(status, C_ACC_ERROR_BACKEND, strerror(EFBIG));
  OK(c_smm_finalize());
}

/* Each group waits for all others, so the launch ends in time only if they run at once. */
TEST(a_launch_uses_all_threads) {
#ifdef _OPENMP
  static const char text[] =
      "C_ACC_KERNEL void meet(int *arrived, int *met) {\n"
      "  c_acc_atomic_add_int(arrived, 1);\n"
      "  c_acc_barrier();\n"
      "  int tries = 1 << 30;\n"
      "  while (c_acc_atomic_add_int(arrived, 0) < c_acc_group_count(0) && --tries) continue;\n"
      "  c_acc_atomic_add_int(met, tries > 0);\n"
      "}\n";
  const int threads_before = omp_get_max_threads();
  int arrived = 0, met = 0;
  c_acc_kernel kernel = NULL;
  start_host();
  OK(create_kernel(text, "meet", NULL, &kernel));
  omp_set_num_threads(3);
  const c_acc_argument arguments[] = {{&arrived, 0}, {&met, 0}};
  OK(c_acc_kernel_launch(kernel, &(c_acc_grid){{3}, {1}}, arguments, 2, NULL));
  omp_set_num_threads(threads_before);
  assert_int_equal(met, 3);
  OK(c_smm_finalize());
#else
  SKIP("the build has no OpenMP");
#endif
}

int test_compiler(void) {
  const struct CMUnitTest compiler[] = {
      IN_SCENE(without_a_compiler_kernels_are_refused_and_stacks_still_run),
      IN_SCENE(a_cached_kernel_starts_no_process_until_the_compiler_or_its_options_change),
      IN_SCENE(options_and_text_stay_text),
      IN_SCENE(the_process_is_left_as_it_was_found),
      IN_SCENE(a_client_may_ignore_its_children),
      IN_SCENE(a_compiler_that_dies_and_a_missing_folder_are_named),
      IN_SCENE(a_limit_on_the_size_of_files_is_named),
      IN_SCENE(a_launch_uses_all_threads),
  };
  return cmocka_run_group_tests(compiler, NULL, NULL);
}
