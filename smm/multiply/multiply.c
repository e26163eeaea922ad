#include "common/status.h"
#include "launch.h"
#include "smm/base/lifecycle.h"
#include "smm/base/profiled.h"
#include "smm/base/settings.h"
#include "smm/host/host.h"
#include "stand_in.h"
#include "statistics.h"
#include "trace.h"
#include "verify.h"
#include "without_operands.h"

/* Gets the kernel that sorts the stack for `kernel`, or NULL if none is needed. */
static c_acc_status get_order(const struct row *row, const struct kernel *kernel,
                              const struct kernel **order) {
  *order = NULL;
  const bool is_deterministic = row->problem.is_deterministic;
  const bool bins = kernel->plan.sort && format_is_mixed(row->problem.format);
  if (!kernel->on_device || !(is_deterministic || bins)) return C_ACC_SUCCESS;
  const struct problem sorting = {.type = C_SMM_FLOAT,
                                  .format = row->problem.format,
                                  .operation = is_deterministic ? OPERATION_ORDER : OPERATION_BIN};
  return kernel_table_get(row->device, &sorting, "", order);
}

static c_acc_status run(int device, const struct stack *stack, c_acc_stream stream) {
  struct row *row = NULL;
  const struct kernel *kernel = NULL, *order = NULL;
  TRY(kernel_table_find(device, &stack->problem, stack->plan, &row));
  TRY(choose_kernel(row, stack, stream, &kernel));
  TRY(get_order(row, kernel, &order));
  TRY(trace_offer(row, stack, stream));
  TRY(kernel->on_device ? launch_stack(kernel, order, stack, stream)
                        : host_multiply(&kernel->plan, stack, kernel->counters, stream));
  statistics_count(row, stack->count);
  return C_ACC_SUCCESS;
}

static c_acc_status run_verified(int device, const struct stack *stack, c_acc_stream stream) {
  int is_recording = 0;
  TRY(c_acc_stream_is_recording(stream, &is_recording));
  if (is_recording)
    return FAIL(C_ACC_ERROR_RECORDING, "C_SMM_VERIFY cannot check a stack that a graph records");
  return verify_around(run, device, stack, stream);
}

static c_acc_status multiply(const c_smm_stack *given, c_acc_stream stream) {
  TRY(lifecycle_check());
  int device = 0;
  struct stack stack;
  TRY(c_acc_stream_device(stream, &device));
  TRY(stack_read(given, device, &stack));
  if (!stack.count) return C_ACC_SUCCESS;
  if (stack.lacks_operands) return confirm_empty(&stack, stream);
  return (settings.verifies ? run_verified : run)(device, &stack, stream);
}

static c_acc_status prepare(const c_smm_stack *given, int device, char *plan) {
  TRY(lifecycle_check());
  struct stack stack;
  struct row *row = NULL;
  const struct kernel *order = NULL;
  TRY(stack_read_problem(given, &stack));
  if (device == C_ACC_SELECTED) TRY(c_acc_device_selected(&device));
  if (problem_is_empty(&stack.problem)) {
    if (plan) *plan = '\0';
    return C_ACC_SUCCESS;
  }
  TRY(kernel_table_find(device, &stack.problem, stack.plan, &row));
  TRY(row_build(row, false));
  TRY(get_order(row, &row->kernel, &order));
  if (plan) plan_print(&row->kernel.plan, plan); /* last, since it may be stack->plan's buffer */
  return C_ACC_SUCCESS;
}

c_acc_status c_smm_multiply(const c_smm_stack *stack, c_acc_stream stream) {
  return PROFILED(multiply(stack, stream));
}

c_acc_status c_smm_prepare(const c_smm_stack *stack, int device, char plan[C_SMM_MAX_PLAN_BYTES]) {
  return PROFILED(prepare(stack, device, plan));
}
