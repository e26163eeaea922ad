/* Where a call on dense matrices or vectors runs. */
#ifndef SMM_CALL_H
#define SMM_CALL_H

#include "common/target.h"
#include "common/type.h"

struct call {
  c_acc_stream stream;
  int device;
  struct target target;
};

/* Checks the library's state and the stream, and that the device can compute in `type`. */
c_acc_status call_begin(c_acc_stream stream, c_smm_type type, struct call *call);

/* Checks a further type, which the message calls `name`. */
c_acc_status call_check_type(const struct call *call, const char *name, c_smm_type type);

static inline bool call_is_on_host(const struct call *call) {
  return call->target.language == C_ACC_LANGUAGE_HOST;
}

#endif
