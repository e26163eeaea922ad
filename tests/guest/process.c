/* guest_process BACKEND [PATTERN]: loads the libraries as a plugin host would, and looks at what
 * they do to its process. Each test is a child of its own, which has not loaded them yet. */
#include "state.h"
#include "tests/faults/child.h"
#include "tests/support.h"
#include "tour.h"

#include <dlfcn.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

enum { SMALL_STACK_BYTES = 64 << 10, RELOADS = 12 };

static const char *backend;
static void *module;
static const struct tour *tour;

static void load(void) {
  module = dlopen(TOUR_PATH, RTLD_NOW | RTLD_LOCAL);
  if (!module) fail_msg("%s", dlerror());
  tour = dlsym(module, "guest_tour");
}

static void unload(void) { assert_int_equal(dlclose(module), 0); }

static void *call(void *function) {
  (*(void (**)(void))function)();
  return NULL;
}

/* The guard is large, so that no frame can jump over it. */
static void on_a_small_stack(void (*work)(void)) {
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, MAX(SMALL_STACK_BYTES, PTHREAD_STACK_MIN));
  pthread_attr_setguardsize(&attributes, 16 << 20);
  assert_int_equal(pthread_create(&thread, &attributes, call, &work), 0);
  pthread_join(thread, NULL);
}

static void ignore(int number) { (void)number; }

/* Handlers and a locale as in Python, and traps as in a Fortran program that is being debugged. */
static void have_own_settings(void) {
  static const int numbers[] = {SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};
  for (size_t i = 0; i < COUNT_OF(numbers); ++i) signal(numbers[i], ignore);
  setlocale(LC_ALL, "C.UTF-8");
  feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
  seed_random_numbers();
}

static bool has_driver(void) {
  return strcmp(backend, "host") != 0 && strcmp(backend, "test") != 0;
}

/* From before the libraries are loaded until after they are unloaded. */
static void expect_process_as_found(void (*work)(void)) {
  have_own_settings();
  char *settings = state_of(describe_settings), *handlers = state_of(describe_handlers),
       *resources = state_of(describe_resources);
  load();
  expect_state(describe_resources, resources);
  char *openmp = state_of(tour->describe_openmp);
  free(resources);
  resources = state_of(describe_resources);

  tour->init();
  work();
  expect_state(describe_handlers, handlers);
  tour->finalize();

  expect_state(tour->describe_openmp, openmp);
  unload();
  expect_state(describe_settings, settings);
  expect_no_random_number_drawn();
  if (!has_driver()) expect_state(describe_resources, resources);
  free(settings), free(handlers), free(resources), free(openmp);
}

static void visit_all(void) { tour->visit_all(); }

static void take_the_tour(void) {
  setenv("C_SMM_TRACE", "trace", 1);
  expect_process_as_found(visit_all);
}

static void take_the_tour_on_a_small_stack(void) { on_a_small_stack(take_the_tour); }

TEST(the_tour_fits_a_small_stack_and_leaves_no_mark) { in_child(take_the_tour_on_a_small_stack); }

static void compile(void) { tour->compile(); }

/* A driver starts only once in a process, so the second init is not like the first. */
static void compile_after_a_second_init(void) {
  tour->finalize();
  tour->init();
  compile();
}

static void start_the_compiler(void) {
  char *folder = getcwd(NULL, 0);
  setenv("C_ACC_CACHE_DIR", folder, 1);
  free(folder);
  expect_process_as_found(compile_after_a_second_init);
}

static void start_the_compiler_on_a_small_stack(void) { on_a_small_stack(start_the_compiler); }

TEST(the_compiler_fits_a_small_stack_and_leaves_no_mark) {
  in_child(start_the_compiler_on_a_small_stack);
}

static pthread_barrier_t unloading;

static void *multiply_and_outlive_the_module(void *unused) {
  tour->multiply();
  pthread_barrier_wait(&unloading);
  pthread_barrier_wait(&unloading);
  return unused;
}

static void load_use_and_unload(void) {
  pthread_t thread;
  load();
  tour->init();
  assert_int_equal(pthread_create(&thread, NULL, multiply_and_outlive_the_module, NULL), 0);
  pthread_barrier_wait(&unloading);
  tour->finalize();
  unload();
  assert_null(dlopen(TOUR_PATH, RTLD_NOW | RTLD_NOLOAD));
  pthread_barrier_wait(&unloading);
  pthread_join(thread, NULL);
}

/* Not on the main thread, whose calls would keep the core loaded by themselves. */
static void reload(void) {
  pthread_barrier_init(&unloading, NULL, 2);
  for (int i = 0; i < 2; ++i) on_a_small_stack(load_use_and_unload);
  usleep(50000); /* for OpenMP's threads, which end after the thread that started them */
  char *resources = state_of(describe_resources), *keys = state_of(describe_keys);
  const int mappings = count_mappings();
  for (int i = 0; i < RELOADS; ++i) on_a_small_stack(load_use_and_unload);
  expect_state(describe_resources, resources);
  expect_state(describe_keys, keys);
  assert_in_range(count_mappings(), 0, mappings + RELOADS - 1);
}

TEST(reloading_is_clean_any_number_of_times) { in_child(reload); }

static void choose(void) {
  load();
  _exit(tour->choose_backend(backend));
}

int main(int argc, char **argv) {
  backend = argc > 1 ? argv[1] : "host";
  if (argc > 2) cmocka_set_test_filter(argv[2]);
  const int absence = await_child(start_child(choose));
  if (absence) return absence;
  char folder[] = P_tmpdir "/c_acc-guest-XXXXXX";
  if (!mkdtemp(folder) || chdir(folder) != 0) return EXIT_FAILURE;
  setenv("C_ACC_BACKEND", backend, 1);
  /* With more, OpenMP would end and start threads as the sizes of our teams change. */
  setenv("OMP_NUM_THREADS", "2", 1);
  setenv("OMP_STACKSIZE", "64K", 1);
  const struct CMUnitTest process[] = {
      cmocka_unit_test(the_tour_fits_a_small_stack_and_leaves_no_mark),
      cmocka_unit_test(the_compiler_fits_a_small_stack_and_leaves_no_mark),
      cmocka_unit_test(reloading_is_clean_any_number_of_times)};
  const int failures = cmocka_run_group_tests(process, NULL, NULL);
  remove_tree(folder);
  return failures;
}
