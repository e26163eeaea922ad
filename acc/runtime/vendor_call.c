#include "vendor_call.h"

#include "acc/base/error.h"
#include "acc/base/variables.h"
#include "common/large_stack.h"
#include "common/write_signals.h"
#include "exit.h"
#include "first_compilation.h"
#include "signal_handlers.h"

#include <fenv.h>

enum { STACK_BYTES = 4 << 20 /* half of what a thread has by default, so that few must switch */ };

struct call {
  c_acc_status (*work)(void *context);
  void *context;
  c_acc_status status;
};

static void run_and_restore(void *opaque) {
  struct call *call = opaque;
  stack_t alternate_stack;
  fenv_t floating_point;
  signal_handlers_guard();
  sigaltstack(NULL, &alternate_stack);
  const struct write_signals blocked = write_signals_block();
  /* The vendor's threads would inherit the client's traps, and its flushing to zero. */
  fegetenv(&floating_point);
  fesetenv(FE_DFL_ENV);

  call->status = call->work(call->context);

  fesetenv(&floating_point);
  write_signals_unblock(&blocked);
  sigaltstack(&alternate_stack, NULL);
  signal_handlers_release();
}

c_acc_status vendor_call(c_acc_status (*work)(void *context), void *context) {
  struct call call = {work, context, C_ACC_SUCCESS};
  return large_stack_run(STACK_BYTES, run_and_restore, &call) ? call.status : FAIL_NO_HOST_MEMORY();
}

static c_acc_status load(void *opaque) {
  const struct call *call = opaque;
  char **variables = variables_save();
  if (!variables) return FAIL_NO_HOST_MEMORY();
  const size_t libraries = libraries_count();
  const c_acc_status status = call->work(call->context);
  libraries_attribute_to_vendors(libraries);
  variables_restore(variables);
  return status;
}

c_acc_status vendor_load(c_acc_status (*work)(void *context), void *context) {
  return vendor_call(load, &(struct call){work, context, C_ACC_SUCCESS});
}

static c_acc_status compile(void *opaque) {
  const struct call *call = opaque;
  const c_acc_status status = call->work(call->context);
  first_compilation_end();
  return status;
}

c_acc_status vendor_compile(c_acc_status (*work)(void *context), void *context) {
  TRY(exit_enter_compiler());
  const c_acc_status status = vendor_call(compile, &(struct call){work, context, C_ACC_SUCCESS});
  exit_leave_compiler();
  return status;
}
