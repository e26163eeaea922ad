/* For the tests of files: a working folder of their own, and ways to fill and read it. */
#ifndef TESTS_BSM_SCRATCH_H
#define TESTS_BSM_SCRATCH_H

#include "dense.h"
#include "suite.h"

/* Like WITH_BSM, and in a new, empty working directory. */
#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)
int enter_scratch(void **state);
int leave_scratch(void **state);

/* The path of a file in tests/bsm/data, or in the folder that the variable TEST_DATA names. It
 * holds until the next call. */
const char *data_path(const char *name);

void put_bytes(const char *path, const void *data, size_t bytes);
void put_text(const char *path, const char *text);

/* The content of a small file, with a NUL after it. It holds until the next call. */
char *bytes_of(const char *path, size_t *bytes);

/* Sizes with a count of 0 are left to the library. */
c_acc_status read_as(const char *path, struct sizes rows, struct sizes columns,
                     c_bsm_matrix *matrix);
c_bsm_matrix read_path(const char *path);
#define NO_SIZES ((struct sizes){0})

/* Reading must fail with that cause, and leave the handle alone. */
#define UNREADABLE(path, cause)                                                                    \
  do {                                                                                             \
    c_bsm_matrix unread = NULL;                                                                    \
    REFUSED(read_as(path, NO_SIZES, NO_SIZES, &unread), C_ACC_ERROR_FILE, cause);                  \
    assert_null(unread);                                                                           \
  } while (0)

/* Whether the library was built with liblzma. */
bool has_xz(void);

struct dense elements_of(c_bsm_matrix matrix);

/* Fails unless the matrix has those elements, which are given row by row. */
void expect_elements(c_bsm_matrix matrix, int height, int width, const double complex *wanted);

void expect_row_sizes(c_bsm_matrix matrix, struct sizes wanted);

#endif
