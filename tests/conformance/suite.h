/* The groups of the conformance suite. Each returns its number of failures. */
#ifndef TESTS_CONFORMANCE_SUITE_H
#define TESTS_CONFORMANCE_SUITE_H

#include "../support.h"

int test_lifecycle(void);
int test_devices(void);
int test_streams(void);
int test_memory(void);
int test_pool(void);
int test_kernels(void);
int test_primitives(void);
int test_native(void);
int test_stacks(void);
int test_families(void);
int test_stack_input(void);
int test_modes(void);
int test_blocks(void);
int test_dbcsr(void);
int test_threads(void);
int test_large(void);

#define NEEDS_COMPILER()                                                                           \
  if (!*selected_device().compiler) SKIP("the backend has no compiler")

#endif
