/* What our copy of libxsmm calls in place of the C library's functions, so that it leaves the
 * process alone. cmake/Libxsmm.cmake makes that copy. */
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/mman.h>

/* Its exit handler unmaps the generated code, which other threads may be running. */
int stand_in_atexit(void (*handler)(void)) {
  (void)handler;
  return 0;
}

/* It sets OMP_PROC_BIND, which pins the threads of the program and of its children. */
int stand_in_putenv(const char *assignment) {
  (void)assignment;
  return 0;
}

/* It hands out code that it has failed to make executable. common/host/xsmm.c reads this flag. */
atomic_bool xsmm_code_may_crash;

int stand_in_mprotect(void *address, size_t bytes, int protection) {
  const int result = mprotect(address, bytes, protection);
  if (result != 0) xsmm_code_may_crash = true;
  return result;
}

/* It keeps a locked file in /tmp open, only to choose the process that prints its statistics. */
int stand_in_open(const char *path, int flags, ...) {
  (void)path, (void)flags;
  errno = EACCES;
  return -1;
}

/* Version 2 takes SIGABRT and SIGSEGV for good. On Arm it also catches SIGILL for a moment, while
 * it probes the processor. */
sighandler_t stand_in_signal(int number, sighandler_t handler) {
  return number == SIGILL ? signal(number, handler) : SIG_DFL;
}
