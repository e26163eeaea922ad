/* Exit handlers run newest first, and compilers register theirs in the middle of compilations. So a
 * handler of ours that is registered once comes too late. Two things put it first:
 * - Before any handler, exit runs the calling thread's thread-local destructors. The main thread
 *   has one of ours, and so has each thread that has made a call.
 * - For an exit on any other thread, the handler is registered anew after each compilation, and
 *   all through the first one, in which a compiler registers most of its own. */
#include "exit.h"

#include "acc/base/error.h"
#include "common/clock.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The C library's side of C++ destructors. Unlike atexit, it can take a handler off the list. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __cxa_atexit(void (*handler)(void *), void *argument, void *owner);
void __cxa_finalize(void *owner);
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *address_in_library);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* Every wait is bounded, since a thread may be waiting for the one that exits. */
enum {
  COMPILER_MILLISECONDS = 30000,
  CALL_MILLISECONDS = 100, /* for the calls in progress; a thread that is idle takes all of it */
  QUIET_MILLISECONDS = 10000,
  HOLD_MILLISECONDS = 2000 /* in case an exit handler of the client joins a thread that is held */
};

static bool (*_Atomic is_device_quiet)(void);
/* 0 without a guard. A forked child has another number, and nothing to wait for. */
static _Atomic pid_t guarded_process;
static atomic_bool is_exiting;
static _Atomic int64_t held_until = INT64_MAX;
static atomic_int callers, held, compiling; /* numbers of threads */

static _Thread_local struct {
  bool is_watched, is_caller, is_compiling, is_exiting, is_withdrawing;
} self;

static int64_t now_in_milliseconds(void) { return (int64_t)(1000 * seconds_now()); }

/* It polls, since exit may be called from a signal handler that has interrupted any lock. */
static void await(bool (*condition)(void), int64_t milliseconds) {
  const int64_t start = now_in_milliseconds();
  while (!condition() && now_in_milliseconds() - start < milliseconds) usleep(1000);
}

static bool is_compiler_idle(void) { return compiling == 0; }
static bool are_callers_held(void) { return held >= callers; }
static bool is_hold_over(void) { return now_in_milliseconds() >= held_until; }

static void stop_other_threads(void *unused) {
  (void)unused;
  bool (*const is_quiet)(void) = is_device_quiet;
  if (self.is_withdrawing || !is_quiet || guarded_process != getpid()) return;
  if (atomic_exchange(&is_exiting, true)) return;
  self.is_exiting = true;
  if (!self.is_compiling) { /* else the others may be waiting for a lock that this thread has */
    await(is_compiler_idle, COMPILER_MILLISECONDS);
    await(are_callers_held, CALL_MILLISECONDS);
    await(is_quiet, QUIET_MILLISECONDS);
  }
  held_until = now_in_milliseconds() + HOLD_MILLISECONDS;
}

/* Its address also stands for the handler's owner. */
static pthread_mutex_t handler_lock = PTHREAD_MUTEX_INITIALIZER;

/* The C library calls a handler as it takes it off the list. */
__attribute__((destructor)) static void withdraw_handler(void) {
  self.is_withdrawing = true;
  __cxa_finalize(&handler_lock);
  self.is_withdrawing = false;
}

static void make_handler_newest(void) {
  if (is_exiting || guarded_process != getpid()) return;
  pthread_mutex_lock(&handler_lock);
  withdraw_handler();
  __cxa_atexit(stop_other_threads, NULL, &handler_lock);
  pthread_mutex_unlock(&handler_lock);
}

static bool is_main_thread(void) { return syscall(SYS_gettid) == getpid(); }

/* On the main thread only exit calls this. Another thread may just be ending, which the handler
 * finds out: it runs next, or not at all. */
static void end_thread(void *unused) {
  callers -= self.is_caller;
  if (is_main_thread())
    stop_other_threads(unused);
  else
    make_handler_newest();
}

static void watch_thread(void) {
  if (!self.is_watched) __cxa_thread_atexit_impl(end_thread, NULL, &handler_lock);
  self.is_watched = true;
}

/* A program may return from main, and leave all calls to its other threads. */
__attribute__((constructor)) static void watch_main_thread(void) {
  if (is_main_thread()) watch_thread();
}

void exit_guard(bool (*is_quiet)(void)) {
  is_device_quiet = is_quiet;
  guarded_process = is_quiet ? getpid() : 0;
  if (is_quiet) watch_thread();
  make_handler_newest();
}

/* An error would make many a program end with another status, so the thread is held up instead. As
 * a rule, the process is gone before the hold is over. */
void exit_admit_call(void) {
  if (!guarded_process) return;
  if (!self.is_caller) {
    watch_thread();
    self.is_caller = true;
    ++callers;
  }
  if (!is_exiting || self.is_exiting) return;
  ++held;
  await(is_hold_over, INT64_MAX);
  --held;
}

void exit_release_threads(void) {
  if (self.is_exiting) held_until = 0;
}

c_acc_status exit_enter_compiler(void) {
  ++compiling; /* first, so that either the exit sees this thread, or this thread sees the exit */
  self.is_compiling = !is_exiting || self.is_exiting;
  if (self.is_compiling) return C_ACC_SUCCESS;
  --compiling;
  exit_admit_call();
  return FAIL(C_ACC_ERROR_LIFECYCLE, "the process is exiting, so the compiler may be gone");
}

/* It withdraws none, since an exit could begin between that and the new registration. */
void exit_renew_handler(void) {
  if (!is_exiting) __cxa_atexit(stop_other_threads, NULL, &handler_lock);
}

void exit_leave_compiler(void) {
  make_handler_newest();
  self.is_compiling = false;
  --compiling;
}
