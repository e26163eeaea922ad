/* The per-thread error message. */
#ifndef ACC_ERROR_H
#define ACC_ERROR_H

#include "c_acc.h"
#include "common/try.h"

/* Sets the message and yields `status`; a macro, so that analysers see the value. */
#define FAIL(status, ...) (error_fail((status), __VA_ARGS__), (status))

#define FAIL_NO_HOST_MEMORY() FAIL(C_ACC_ERROR_OUT_OF_MEMORY, "out of host memory")

#define REQUIRE_POINTER(argument)                                                                  \
  do {                                                                                             \
    if (!(argument)) return FAIL(C_ACC_ERROR_ARGUMENT, "%s is NULL", #argument);                   \
  } while (0)

#define REQUIRE_FLAGS(flags, allowed)                                                              \
  do {                                                                                             \
    if ((flags) & ~(unsigned)(allowed))                                                            \
      return FAIL(C_ACC_ERROR_ARGUMENT, "flags is %#x; this call takes %s", flags, #allowed);      \
  } while (0)

/* Names the public call that this thread's next messages begin with. */
void error_name_call(const char *call);
const char *error_call(void);

/* Sets the message to "call: cause". The values may include error_cause(). */
c_acc_status error_fail(c_acc_status status, const char *format, ...) C_ACC_PRINTF(2, 3);

/* Passes on the status of a function of common/, whose message lacks the call's name. */
static inline c_acc_status error_in_call(c_acc_status status) {
  if (status != C_ACC_SUCCESS) error_fail(status, "%s", c_acc_error_message());
  return status;
}

/* The message without the call's name. */
const char *error_cause(void);

#endif
