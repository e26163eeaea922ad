/* The groups of libc_bsm's suite, and what they share. */
#ifndef TESTS_BSM_SUITE_H
#define TESTS_BSM_SUITE_H

#include "cases.h"

/* Runs the test between c_bsm_init and c_bsm_finalize, and fails it if it leaks memory, or if a
 * product falls back to a simpler kernel. Matrices that the test leaves are destroyed. */
#define WITH_BSM(test) cmocka_unit_test_setup_teardown(test, start_bsm, stop_bsm)
int start_bsm(void **state);
int stop_bsm(void **state);

/* If it is set, start_bsm calls it for tested_ranks. */
extern c_bsm_ranks (*find_ranks)(void);

/* TEST_SCALE, or else the scale that suits the device. */
enum scale chosen_scale(void);

/* Each device compiles kernels for each type, so the slow ones test only this many, from double on.
 */
int tested_types(void);

/* Fails unless the product agrees with the plain loop. */
#define CHECK_PRODUCT(...) assert_true(product_is_right(&(struct product){__VA_ARGS__}, NULL))

#define BAD(call, cause) REFUSED(call, C_ACC_ERROR_ARGUMENT, cause)
#define HOLDS(matrix, wanted) assert_true(matrix_holds((matrix), (wanted), NULL))

int test_lifecycle(void);
int test_refusals(void);
int test_transfers(void);
int test_views(void);
int test_edges(void);
int test_paths(void);
int test_symmetry(void);
int test_property(void);
int test_algebra(void);
int test_functions(void);
int test_liquids(void);
int test_concurrency(void);
int test_text_files(void);
int test_binary_files(void);
int test_writing(void);
int test_pooling(void);
int test_large(void);

#endif
