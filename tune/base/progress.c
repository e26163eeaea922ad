#include "progress.h"

#include "program.h"
#include "world.h"

#include <ctype.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { QUIET_SECONDS = 2, SECONDS_BETWEEN_LINES = 5 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t ended = PTHREAD_COND_INITIALIZER;
static pthread_t reporter;
static bool is_running;
static char activity[200];

static void *report(void *unused) {
  const bool is_terminal = isatty(STDERR_FILENO);
  bool has_live_line = false;
  struct timespec next;
  clock_gettime(CLOCK_REALTIME, &next);
  const time_t start = next.tv_sec;
  next.tv_sec += QUIET_SECONDS;
  pthread_mutex_lock(&lock);
  while (is_running) {
    if (pthread_cond_timedwait(&ended, &lock, &next) == 0) continue;
    fprintf(stderr, is_terminal ? "\r\033[K[%ld s] %.70s" : "[%ld s] %s\n",
            (long)(next.tv_sec - start), activity);
    has_live_line = is_terminal;
    clock_gettime(CLOCK_REALTIME, &next);
    next.tv_sec += is_terminal ? 1 : SECONDS_BETWEEN_LINES;
  }
  pthread_mutex_unlock(&lock);
  if (has_live_line) fputs("\r\033[K", stderr);
  return unused;
}

void progress_set(const char *format, ...) {
  if (world.rank) return;
  pthread_mutex_lock(&lock);
  va_list values;
  va_start(values, format);
  vsnprintf(activity, sizeof activity, format, values);
  va_end(values);
  /* A user's path must not act as a control code. */
  for (char *letter = activity; *letter; ++letter)
    if (iscntrl((unsigned char)*letter)) *letter = '?';
  if (!is_running) is_running = pthread_create(&reporter, NULL, report, NULL) == 0;
  pthread_mutex_unlock(&lock);
}

int progress_of_iteration(const c_bsm_iteration *iteration, void *context) {
  (void)context;
  progress_set("%s, iteration %d: error %.1e, occupancy %.1f%%", iteration->method,
               iteration->number, iteration->error, 100 * iteration->occupancy);
  return 0;
}

void progress_end(void) {
  pthread_mutex_lock(&lock);
  const bool was_running = is_running;
  is_running = false;
  pthread_cond_signal(&ended);
  pthread_mutex_unlock(&lock);
  if (was_running) pthread_join(reporter, NULL);
}

void progress_must(c_acc_status status) {
  if (status != C_ACC_SUCCESS) progress_end();
  must(status);
}
