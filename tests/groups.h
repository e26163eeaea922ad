/* The command line of a suite whose tests come in groups:
 *
 *     PROGRAM BACKEND [GROUP[:PATTERN]... | -GROUP]
 *
 * A pattern, with * for any text, chooses among the group's tests. -GROUP runs all groups but that
 * one. */
#ifndef TESTS_GROUPS_H
#define TESTS_GROUPS_H

#include <stddef.h>

struct group {
  const char *name;
  int (*run)(void); /* returns the count of failed tests */
};

/* Returns the program's exit status. */
int run_suite(int argc, char **argv, const struct group *groups, size_t count);

#endif
