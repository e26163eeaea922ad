/* What all tests use. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "c_smm.h"
#include "common/arithmetic.h"
#include "common/try.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define OK(call) expect_status((call), C_ACC_SUCCESS, "", __FILE__, __LINE__)

/* The call must fail with `status`, and with a message that holds `cause`. */
#define REFUSED(call, status, cause) expect_status((call), (status), (cause), __FILE__, __LINE__)

void expect_status(c_acc_status found, c_acc_status wanted, const char *cause, const char *file,
                   int line);

#define SKIP(reason)                                                                               \
  do {                                                                                             \
    print_message("skipped: %s\n", reason);                                                        \
    skip();                                                                                        \
    return;                                                                                        \
  } while (0)

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Sets C_ACC_BACKEND. Returns 0 if that backend works, or else prints why not and returns the
 * program's exit status: one that is absent is skipped, and one that is broken fails. */
int choose_backend(const char *name);
const char *chosen_backend(void);
enum { EXIT_SKIPPED = 77 };

/* The same inside a test. */
#define CHOOSE_BACKEND(name)                                                                       \
  do {                                                                                             \
    const int outcome = choose_backend(name);                                                      \
    if (outcome == EXIT_SKIPPED) SKIP("there is no " name " device");                              \
    assert_int_equal(outcome, 0);                                                                  \
  } while (0)

/* Runs the test between c_smm_init and c_smm_finalize, and fails it if it leaks memory. */
#define INITIALISED(test) cmocka_unit_test_setup_teardown(test, start_libraries, stop_libraries)
int start_libraries(void **state);
int stop_libraries(void **state);

c_acc_device_info selected_device(void);
int device_count(void);
c_acc_pool_info pool_of(c_acc_memory_kind kind);

c_acc_stream new_stream(void);
c_acc_event new_event(unsigned flags);
void *new_memory(c_acc_memory_kind kind, size_t bytes);
void *new_memory_on(c_acc_stream stream, c_acc_memory_kind kind, size_t bytes);
void *upload(const void *data, size_t bytes);

/* Fails unless all the bytes of device memory have that value, after the stream's work. */
void expect_bytes(const void *device, size_t bytes, unsigned char value, c_acc_stream stream);

/* Keeps the stream busy for a moment, so that what does not wait for it overtakes it. */
void delay(c_acc_stream stream);

/* Runs `work` in `count` threads at once, and fails with the message of one that failed. cmocka's
 * own checks must not be used inside them. */
void in_threads(int count, c_acc_status (*work)(int index, void *context), void *context);

/* From 0 to `bound` - 1. */
int random_below(uint64_t *state, int bound);

#endif
