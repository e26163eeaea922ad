/* The groups of tests of kernels on the host. Each returns its number of failures. */
#ifndef TESTS_PORTABLE_SUITE_H
#define TESTS_PORTABLE_SUITE_H

#include "../support.h"

int test_constructs(void);
int test_random_kernels(void);
int test_compiler(void);

#define AS_LOOPS "-DC_ACC_HOST_LOOPS=1"
#define AS_WRITTEN "-DC_ACC_HOST_LOOPS=0 -O0 -fwrapv"

enum { ELEMENTS = 8192 };

c_acc_status create_kernel(const char *text, const char *entry, const char *options,
                           c_acc_kernel *kernel);

/* Runs "entry(const int *in, int *out, int n)" with these options and as it is written, on grids of
 * several shapes, and fails unless the results are equal. Both arrays have ELEMENTS elements, n is
 * less than that, and no grid has more than a quarter as many threads. */
void compare_with_written(const char *text, const char *entry, const char *options);

#endif
