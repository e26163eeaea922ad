/* The groups that only distributed matrices have. */
#ifndef TESTS_MPI_GROUPS_H
#define TESTS_MPI_GROUPS_H

#include "tests/bsm/suite.h"

#define NEEDS_RANKS(least)                                                                         \
  if (tested_ranks_info().count < (least)) SKIP("it needs " #least " ranks")

int test_placing(void);
int test_schemes(void);
int test_failures(void);
int test_communicators(void);
int test_large_messages(void);

#endif
