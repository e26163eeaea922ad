/* The groups of libc_bsm's suite, and what they share. */
#ifndef TESTS_BSM_SUITE_H
#define TESTS_BSM_SUITE_H

#include "cases.h"

/* Runs the test between c_bsm_init and c_bsm_finalize, and fails it if it leaks memory. Matrices
 * that the test leaves are destroyed. */
#define WITH_BSM(test) cmocka_unit_test_setup_teardown(test, start_bsm, stop_bsm)
int start_bsm(void **state);
int stop_bsm(void **state);

/* TEST_SCALE, or else the scale that suits the device. */
enum scale chosen_scale(void);

int test_property(void);

#endif
