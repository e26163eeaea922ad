#include "child.h"

#include "../support.h"

#include <ftw.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHILD_SECONDS = 120 /* then it is taken to hang */ };

pid_t start_child(void (*work)(void)) {
  fflush(NULL);
  const pid_t child = fork();
  assert_true(child >= 0);
  if (child) return child;
  setenv("CMOCKA_TEST_ABORT", "1", 1);
  alarm(CHILD_SECONDS);
  work();
  _exit(EXIT_SUCCESS);
}

int await_child(pid_t child) {
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void in_child(void (*work)(void)) { assert_int_equal(await_child(start_child(work)), 0); }

void in_child_or_skip(void (*work)(void), const char *reason) {
  const int status = await_child(start_child(work));
  if (status == EXIT_SKIPPED) SKIP(reason);
  assert_int_equal(status, 0);
}

/* By a stack that cannot be mapped, since the limit on processes does not hold for root. */
void deny_threads(void) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, (size_t)1 << 60);
  assert_int_equal(pthread_setattr_default_np(&attributes), 0);
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

void remove_tree(const char *path) { nftw(path, remove_one, 8, FTW_DEPTH | FTW_PHYS); }
