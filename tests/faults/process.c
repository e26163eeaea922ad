/* process BACKEND: what a client does to its process. Each test runs in a child, since one that has
 * made an init cannot fork another that does. */
#include "../sample.h"
#include "scene.h"

#include <locale.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *backend;

/* Enough work for all cores, so that the host starts OpenMP's threads. */
static void multiply(void) { check_recipe((struct recipe){23, 23, 23, .count = 400}); }

static void start(void) {
  setenv("C_ACC_BACKEND", backend, 1);
  OK(c_smm_init());
}

static void expect_refusals(void) {
  const c_smm_stack stack = {sizeof stack, .m = 23, .n = 23, .k = 23};
  const char *const cause = "forked after c_acc_init";
  REFUSED(c_smm_init(), C_ACC_ERROR_LIFECYCLE, cause);
  REFUSED(c_acc_stream_synchronize(NULL), C_ACC_ERROR_LIFECYCLE, cause);
  REFUSED(c_acc_finalize(), C_ACC_ERROR_LIFECYCLE, cause);
  REFUSED(c_smm_multiply(&stack, NULL), C_ACC_ERROR_LIFECYCLE, "init");
  REFUSED(c_smm_prepare(&stack, 0, NULL), C_ACC_ERROR_LIFECYCLE, "init");
  REFUSED(c_smm_finalize(), C_ACC_ERROR_LIFECYCLE, "init");
}

static void fork_after_init(void) {
  start();
  multiply();
  in_child(expect_refusals);
  multiply();
  OK(c_smm_finalize());
  in_child(expect_refusals);
}

/* The stacks are still on their stream, and on a GPU their kernels are still being compiled. */
static void exit_with_work_pending(void) {
  static struct sample samples[3];
  assert_non_null(freopen("output", "w", stdout));
  assert_int_equal(dup2(STDOUT_FILENO, STDERR_FILENO), STDERR_FILENO);
  start();
  c_acc_stream stream = new_stream();
  for (int i = 0; i < 3; ++i)
    sample_create(&samples[i], (struct recipe){.m = 6 + i, .n = 7, .k = 8});
  for (int i = 0; i < 3; ++i) OK(c_smm_multiply(&samples[i].stack, stream));
  exit(42);
}

/* Turkish has a decimal comma, and an I whose lower case is not i. */
static void speak_turkish(void) {
  assert_non_null(setlocale(LC_ALL, "tr_TR"));
  setenv("C_ACC_BACKEND", "HIP", 1);
  if (c_acc_init() == C_ACC_SUCCESS)
    OK(c_acc_finalize());
  else
    assert_non_null(strstr(c_acc_error_message(), "backend hip cannot be used"));
  start();
  check_recipe((struct recipe){23, 23, 23, .alpha = 0.5, .has_fractions = true});
  OK(c_smm_finalize());
}

TEST(a_forked_child_is_refused_and_its_parent_goes_on) { in_child(fork_after_init); }

TEST(exit_without_finalize_is_silent_and_keeps_its_status) {
  struct stat output;
  assert_int_equal(await_child(start_child(exit_with_work_pending)), 42);
  assert_int_equal(stat("output", &output), 0);
  assert_int_equal(output.st_size, 0);
}

TEST(the_locale_changes_nothing) {
  if (system("localedef -i tr_TR -f ISO-8859-9 ./tr_TR") != 0) SKIP("it needs the package locales");
  setenv("LOCPATH", scene_folder(), 1);
  in_child(speak_turkish);
}

int main(int argc, char **argv) {
  backend = argc > 1 ? argv[1] : "host";
  const int absence = choose_backend_in_child(backend);
  if (absence) return absence;
  const struct CMUnitTest process[] = {
      IN_SCENE(a_forked_child_is_refused_and_its_parent_goes_on),
      IN_SCENE(exit_without_finalize_is_silent_and_keeps_its_status),
      IN_SCENE(the_locale_changes_nothing),
  };
  return cmocka_run_group_tests(process, NULL, NULL);
}
