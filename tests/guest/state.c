#include "state.h"

#include "tests/support.h"

#include <fenv.h>
#include <float.h>
#include <glob.h>
#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio_ext.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wchar.h>

enum { SEED = 7, PATIENCE_MILLISECONDS = 2000 };

static void describe_handler(FILE *output, int number) {
  const int flags = SA_NODEFER | SA_ONSTACK | SA_RESETHAND | SA_RESTART | SA_SIGINFO;
  struct sigaction action = {0};
  sigaction(number, NULL, &action);
  fprintf(output, "signal %d: handler %#zx, flags %#x\n", number, (size_t)action.sa_handler,
          action.sa_flags & flags);
}

void describe_handlers(FILE *output) {
  for (int number = 1; number <= SIGRTMAX; ++number)
    if (number != SIGFPE) describe_handler(output, number);
}

static void describe_signals(FILE *output) {
  sigset_t mask, pending;
  stack_t stack;
  describe_handlers(output);
  describe_handler(output, SIGFPE);
  pthread_sigmask(SIG_SETMASK, NULL, &mask);
  sigpending(&pending);
  for (int number = 1; number <= SIGRTMAX; ++number)
    fprintf(output, "signal %d: blocked %d, pending %d\n", number, sigismember(&mask, number),
            sigismember(&pending, number));
  sigaltstack(NULL, &stack);
  fprintf(output, "alternate stack: %p, flags %d\n", stack.ss_sp, stack.ss_flags);
  for (int which = ITIMER_VIRTUAL; which <= ITIMER_PROF; ++which) {
    struct itimerval timer;
    getitimer(which, &timer);
    fprintf(output, "timer %d: set %d\n", which, timerisset(&timer.it_value));
  }
}

static void describe_arithmetic(FILE *output) {
  volatile double smallest = DBL_MIN, subnormal = smallest / 2;
  fprintf(output, "rounding %d, traps %#x, subnormals %d\n", fegetround(), fegetexcept(),
          2 * subnormal == smallest);
}

static void describe_scheduling(FILE *output) {
  cpu_set_t cores = {0};
  char name[16] = "";
  sched_getaffinity(0, sizeof cores, &cores);
  for (int core = 0; core < CPU_SETSIZE; ++core)
    if (CPU_ISSET(core, &cores)) fprintf(output, "may run on core %d\n", core);
  prctl(PR_GET_NAME, name);
  fprintf(output, "thread %s: policy %d, priority %d, timer slack %d\n", name,
          sched_getscheduler(0), getpriority(PRIO_PROCESS, 0), prctl(PR_GET_TIMERSLACK));
  pthread_attr_t defaults;
  size_t stack_bytes = 0;
  pthread_getattr_default_np(&defaults);
  pthread_attr_getstacksize(&defaults, &stack_bytes);
  pthread_attr_destroy(&defaults);
  fprintf(output, "a new thread's stack: %zu\n", stack_bytes);
}

static void describe_process(FILE *output) {
  for (int resource = 0; resource < RLIMIT_NLIMITS; ++resource) {
    struct rlimit limit;
    getrlimit(resource, &limit);
    fprintf(output, "limit %d: %lu, %lu\n", resource, limit.rlim_cur, limit.rlim_max);
  }
  const mode_t mask = umask(0);
  char *folder = getcwd(NULL, 0);
  umask(mask);
  fprintf(output, "umask %o, in %s\n", mask, folder);
  free(folder);
  fprintf(output, "personality %d, dumpable %d, without huge pages %d\n", personality(UINT_MAX),
          prctl(PR_GET_DUMPABLE), prctl(PR_GET_THP_DISABLE, 0, 0, 0, 0));
  fprintf(output, "has children %d\n", waitpid(-1, NULL, WNOHANG) >= 0);
}

void describe_settings(FILE *output) {
  describe_signals(output);
  describe_arithmetic(output);
  describe_scheduling(output);
  describe_process(output);
  fprintf(output, "locale %s, thread's %p\n", setlocale(LC_ALL, NULL), (void *)uselocale(NULL));
  fprintf(output, "stdout: %zu bytes pending, wide %d\n", __fpending(stdout), fwide(stdout, 0));
  for (char **variable = environ; *variable; ++variable) fprintf(output, "%s\n", *variable);
}

void describe_resources(FILE *output) {
  glob_t found = {0};
  glob("/proc/self/task/*", 0, NULL, &found);
  fprintf(output, "%zu threads\n", found.gl_pathc);
  globfree(&found);
  glob("/proc/self/fd/*", 0, NULL, &found);
  for (size_t i = 0; i < found.gl_pathc; ++i) {
    char target[256] = "";
    if (readlink(found.gl_pathv[i], target, sizeof target - 1) > 0)
      fprintf(output, "open: %.*s\n", (int)strcspn(target, "["), target);
  }
  globfree(&found);
}

void describe_keys(FILE *output) {
  static pthread_key_t keys[PTHREAD_KEYS_MAX];
  int count = 0;
  while (count < PTHREAD_KEYS_MAX && pthread_key_create(&keys[count], NULL) == 0) ++count;
  fprintf(output, "%d keys are left\n", count);
  while (count--) pthread_key_delete(keys[count]);
}

char *state_of(void (*describe)(FILE *output)) {
  char *text = NULL;
  size_t bytes = 0;
  FILE *output = open_memstream(&text, &bytes);
  assert_non_null(output);
  describe(output);
  fclose(output);
  return text;
}

void expect_state(void (*describe)(FILE *output), const char *wanted) {
  char *found = state_of(describe);
  /* The kernel still lists a thread for a moment after it was joined. */
  for (int waited = 0; strcmp(found, wanted) != 0 && waited < PATIENCE_MILLISECONDS; waited += 10) {
    usleep(10000);
    free(found);
    found = state_of(describe);
  }
  size_t line = 0, at = 0;
  for (; found[at] && found[at] == wanted[at]; ++at)
    if (found[at] == '\n') line = at + 1;
  if (found[at] != wanted[at])
    fail_msg("\"%.*s\" has become \"%.*s\"", (int)strcspn(wanted + line, "\n"), wanted + line,
             (int)strcspn(found + line, "\n"), found + line);
  free(found);
}

void seed_random_numbers(void) {
  srand(SEED);
  srand48(SEED);
}

void expect_no_random_number_drawn(void) {
  const long found[] = {rand(), lrand48()};
  seed_random_numbers();
  assert_int_equal(found[0], rand());
  assert_int_equal(found[1], lrand48());
}

int count_mappings(void) {
  FILE *file = fopen("/proc/self/maps", "re");
  assert_non_null(file);
  int count = 0;
  for (int letter; (letter = getc(file)) != EOF;) count += letter == '\n';
  fclose(file);
  return count;
}
