/* Child processes and their files. Unlike scene.h, this does not need the libraries. */
#ifndef TESTS_FAULTS_CHILD_H
#define TESTS_FAULTS_CHILD_H

#include <sys/types.h>

/* Runs `work` in a forked child, where a failed check aborts, on any thread. */
pid_t start_child(void (*work)(void));

/* Its exit status, or 128 plus the signal that ended it. */
int await_child(pid_t child);

/* The child must succeed. */
void in_child(void (*work)(void));

/* The same, but a child that exits with EXIT_SKIPPED skips the test for this reason. */
void in_child_or_skip(void (*work)(void), const char *reason);

/* For a child: it can start no more threads. */
void deny_threads(void);

/* Ignores a path that does not exist. */
void remove_tree(const char *path);

#endif
