/* exits BACKEND [COUNT [SCENARIO [SECONDS]]]: ends COUNT processes in each scenario while they
 * compile or multiply, as many at once as there are cores. Each has empty caches and a delay of its
 * own, of up to SECONDS, and must end silently with the status that it chose. */
#include "../sample.h"
#include "common/clock.h"
#include "scene.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  OWN_STATUS = 42,
  SHAPES = 4,
  MAX_JOBS = 64,
  HANG_SECONDS = 60,
  LINGER_MICROSECONDS = 100000
};

static struct sample samples[SHAPES];
static long delay_microseconds;
static double longest_delay_seconds = 1;

/* Like most programs, this one gives up at its first error. */
static void must(c_acc_status status) {
  if (status == C_ACC_SUCCESS) return;
  fprintf(stderr, "%s\n", c_acc_error_message());
  _exit(EXIT_FAILURE);
}

static void start(void) {
  must(c_smm_init());
  for (int i = 0; i < SHAPES; ++i)
    sample_create(&samples[i], (struct recipe){6 + 9 * i, 7 + 8 * i, 23, .count = 400,
                                               .type = i % 2 ? C_SMM_FLOAT : C_SMM_DOUBLE});
}

/* On a GPU, this leaves the stacks' kernels to the library's thread. */
static void submit(void) {
  for (int i = 0; i < SHAPES; ++i) must(c_smm_multiply(&samples[i].stack, NULL));
}

static void *multiply_forever(void *unused) {
  c_acc_stream stream = NULL;
  must(c_acc_stream_create(C_ACC_SELECTED, 0, &stream));
  for (int round = 0;; ++round) {
    c_smm_stack stack = samples[round % SHAPES].stack;
    stack.k -= round / 1000 % stack.k; /* a new shape now and then */
    must(c_smm_multiply(&stack, stream));
    if (round % 8 == 7) must(c_acc_stream_synchronize(stream));
  }
  return unused;
}

/* c_smm_prepare calls c_acc_kernel_create on this thread, or libxsmm on the host. */
static void *compile_forever(void *sample) {
  c_smm_stack stack = ((struct sample *)sample)->stack;
  for (int round = 0;; ++round) {
    stack.m = 4 + round % 60;
    must(c_smm_prepare(&stack, C_ACC_SELECTED, NULL));
  }
  return NULL;
}

static void detach(void *(*work)(void *), void *argument) {
  pthread_t thread;
  assert_int_equal(pthread_create(&thread, NULL, work, argument), 0);
  pthread_detach(thread);
}

/* Waits for the moment to end, and notes it for the parent. */
static int await_end(void) {
  usleep((useconds_t)delay_microseconds);
  FILE *file = fopen("ended", "w");
  assert_non_null(file);
  fprintf(file, "%f\n", seconds_now());
  fclose(file);
  return OWN_STATUS;
}

static void *exit_later(void *makes_a_call) {
  if (makes_a_call) must(c_acc_device_count(&(int){0}));
  exit(await_end());
}

/* It may fail, since the vendor's own exit handlers may have run. */
static void finalize(void) { c_smm_finalize(); }

/* Runs last, and takes as long as a driver does to shut down. A thread that uses what the earlier
 * handlers have destroyed then has the time to crash. */
static void linger(void) { usleep(LINGER_MICROSECONDS); }

static int return_after_submitting(void) {
  start();
  submit();
  return await_end();
}

static int finalize_registered_before_init(void) {
  atexit(finalize);
  return return_after_submitting();
}

static int finalize_registered_after_init(void) {
  start();
  atexit(finalize);
  submit();
  exit(await_end());
}

static int threads_multiply(void) {
  start();
  for (int i = 0; i < 2; ++i) detach(multiply_forever, NULL);
  exit(await_end());
}

static int threads_compile(void) {
  start();
  for (int i = 0; i < 2; ++i) detach(compile_forever, &samples[i]);
  return await_end();
}

static int a_caller_exits(void) {
  start();
  detach(exit_later, samples);
  compile_forever(samples);
  return EXIT_FAILURE;
}

/* A bystander is a thread that has never made a call. */
static int exit_on_a_bystander(void) {
  detach(exit_later, NULL);
  compile_forever(samples);
  return EXIT_FAILURE;
}

static int a_bystander_exits(void) {
  start();
  must(c_smm_prepare(&samples[0].stack, C_ACC_SELECTED, NULL));
  return exit_on_a_bystander();
}

static int a_bystander_exits_in_the_first_compilation(void) {
  start();
  return exit_on_a_bystander();
}

static pthread_t worker;
static atomic_bool is_dismissed;

static void *work_until_dismissed(void *unused) {
  while (!is_dismissed) must(c_acc_stream_synchronize(NULL));
  must(c_acc_stream_synchronize(NULL));
  return unused;
}

static void join_worker(void) {
  is_dismissed = true;
  pthread_join(worker, NULL);
}

static int a_handler_joins_a_caller(void) {
  start();
  assert_int_equal(pthread_create(&worker, NULL, work_until_dismissed, NULL), 0);
  atexit(join_worker);
  return await_end();
}

#define SCENARIO(function)                                                                         \
  { #function, function }
static const struct scenario {
  const char *name;
  int (*run)(void);
} scenarios[] = {SCENARIO(return_after_submitting),
                 SCENARIO(finalize_registered_before_init),
                 SCENARIO(finalize_registered_after_init),
                 SCENARIO(threads_multiply),
                 SCENARIO(threads_compile),
                 SCENARIO(a_caller_exits),
                 SCENARIO(a_bystander_exits),
                 SCENARIO(a_bystander_exits_in_the_first_compilation),
                 SCENARIO(a_handler_joins_a_caller)};

struct child {
  pid_t pid; /* 0 if the slot is free */
  long delay_microseconds;
  char folder[32];
};

/* The child is a new program, so that it can return from main. */
static void launch(const struct scenario *scenario, int index, struct child *child) {
  /* From a 200th of the longest delay up, in a sequence that covers the logarithmic scale evenly at
   * any length. */
  const double fraction = fmod(0.618034 * (index + 1 + 3 * (int)(scenario - scenarios)), 1);
  *child = (struct child){0, (long)(1e6 * longest_delay_seconds * pow(200, fraction - 1)),
                          P_tmpdir "/c_acc-exit-XXXXXX"};
  assert_non_null(mkdtemp(child->folder));
  fflush(NULL);
  child->pid = fork();
  assert_true(child->pid >= 0);
  if (child->pid) return;
  char delay[32];
  snprintf(delay, sizeof delay, "%ld", child->delay_microseconds);
  setenv("C_ACC_CACHE_DIR", child->folder, 1);
  setenv("POCL_CACHE_DIR", child->folder, 1);
  setenv("CUDA_CACHE_DISABLE", "1", 1);
  unsetenv("POCL_WORK_GROUP_SPECIALIZATION"); /* so that PoCL's own threads compile at a launch */
  alarm(HANG_SECONDS);
  if (chdir(child->folder) == 0 && freopen("output", "w", stdout) &&
      dup2(STDOUT_FILENO, STDERR_FILENO) >= 0)
    execl("/proc/self/exe", "exits", "--child", scenario->name, delay, NULL);
  _exit(EXIT_FAILURE);
}

static void read_start_of(const struct child *child, const char *name, char text[static 256]) {
  snprintf(text, 256, "%s/%s", child->folder, name);
  FILE *file = fopen(text, "r");
  text[file ? fread(text, 1, 255, file) : 0] = '\0';
  if (file) fclose(file);
}

struct tally {
  int clean;
  double slowest_seconds;
};

/* Returns the slot that has become free. */
static struct child *reap(struct child *children, struct tally *tally) {
  int status = 0;
  const pid_t pid = wait(&status);
  assert_true(pid > 0);
  struct child *child = children;
  while (child->pid != pid) ++child;
  char output[256], ended[256];
  read_start_of(child, "output", output);
  read_start_of(child, "ended", ended);
  if (*ended)
    tally->slowest_seconds = fmax(tally->slowest_seconds, seconds_now() - strtod(ended, NULL));
  if (WIFEXITED(status) && WEXITSTATUS(status) == OWN_STATUS && !*output)
    ++tally->clean;
  else if (WIFEXITED(status))
    printf("  after %ld us: status %d %s\n", child->delay_microseconds, WEXITSTATUS(status),
           output);
  else
    printf("  after %ld us: %s %s\n", child->delay_microseconds, strsignal(WTERMSIG(status)),
           output);
  remove_tree(child->folder);
  return child;
}

static bool is_always_clean(const struct scenario *scenario, int count) {
  cpu_set_t cores;
  assert_int_equal(sched_getaffinity(0, sizeof cores, &cores), 0);
  const int jobs = MIN(MIN(CPU_COUNT(&cores), MAX_JOBS), count);
  struct child children[MAX_JOBS] = {0};
  struct tally tally = {0};
  const double started = seconds_now();
  for (int i = 0; i < count; ++i)
    launch(scenario, i, i < jobs ? &children[i] : reap(children, &tally));
  for (int i = 0; i < jobs; ++i) reap(children, &tally)->pid = 0;
  printf("%s: %d of %d clean in %.1f s; the slowest exit took %.2f s\n", scenario->name,
         tally.clean, count, seconds_now() - started, tally.slowest_seconds);
  return tally.clean == count;
}

static const struct scenario *find_scenario(const char *name) {
  for (size_t i = 0; i < COUNT_OF(scenarios); ++i)
    if (strcmp(scenarios[i].name, name) == 0) return &scenarios[i];
  fprintf(stderr, "there is no scenario %s\n", name);
  exit(EXIT_FAILURE);
}

int main(int argc, char **argv) {
  if (argc == 4 && strcmp(argv[1], "--child") == 0) {
    delay_microseconds = strtol(argv[3], NULL, 10);
    atexit(linger);
    return find_scenario(argv[2])->run();
  }
  const int count = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 100;
  if (argc > 4) longest_delay_seconds = strtod(argv[4], NULL);
  if (argc < 2 || argc > 5 || count < 1 || !(longest_delay_seconds > 0)) {
    fprintf(stderr, "usage: faults_exits BACKEND [COUNT [SCENARIO [SECONDS]]]\n");
    return EXIT_FAILURE;
  }
  const int absence = choose_backend_in_child(argv[1]);
  if (absence) return absence;
  if (argc > 3) return !is_always_clean(find_scenario(argv[3]), count);
  bool is_clean = true;
  for (size_t i = 0; i < COUNT_OF(scenarios); ++i)
    is_clean &= is_always_clean(&scenarios[i], count);
  return !is_clean;
}
