#include "background.h"
#include "common/profile.h"
#include "common/status.h"
#include "launch.h"
#include "smm/base/lifecycle.h"
#include "smm/base/settings.h"
#include "smm/host/host.h"
#include "statistics.h"
#include "trace.h"
#include "verify.h"

/* While a new shape's kernel compiles in the background, the plain kernel stands in for it. These
 * limits are about what the plain kernel gets done on a GPU during one compilation. With more work
 * than that, it is faster to wait for the compiler. */
#define STAND_IN_FLOPS 5e10
#define STAND_IN_STACKS 10000

static c_acc_status may_stand_in(const struct row *row, const struct stack *stack,
                                 c_acc_stream stream, bool *may) {
  const struct problem *problem = &row->problem;
  struct stack so_far = *stack;
  so_far.count += (int64_t)row->entries;
  c_acc_device_info device = {.size = sizeof device};
  TRY(c_acc_device_query(row->device, &device));
  int is_recording = 0; /* a graph would keep the plain kernel for good */
  TRY(c_acc_stream_is_recording(stream, &is_recording));
  *may = !is_recording && device.kind != C_ACC_DEVICE_CPU &&
         device.language != C_ACC_LANGUAGE_HOST && !*row->plan && !problem->is_deterministic &&
         !format_is_mixed(problem->format) && !settings.verifies &&
         stack_flops(&so_far) < STAND_IN_FLOPS && row->stacks < STAND_IN_STACKS;
  return C_ACC_SUCCESS;
}

/* Chooses the row's own kernel if that is built, cached or worth waiting for. Otherwise it chooses
 * the plain kernel, and has the row's own compiled in the background. */
static c_acc_status choose_kernel(struct row *row, const struct stack *stack, c_acc_stream stream,
                                  const struct kernel **kernel) {
  *kernel = &row->kernel;
  if (row->is_built) return C_ACC_SUCCESS;
  bool may_wait_behind = false;
  TRY(may_stand_in(row, stack, stream, &may_wait_behind));
  if (!may_wait_behind) return row_build(row, false);
  if (!row->is_deferred && row_build(row, true) == C_ACC_SUCCESS) return C_ACC_SUCCESS;

  struct problem any_shape = row->problem;
  any_shape.m = any_shape.n = any_shape.k = 0;
  TRY(kernel_table_get(row->device, &any_shape, "plain groups=16 share=64 teams=4", kernel));
  background_build(row);
  return C_ACC_SUCCESS;
}

/* Gets the kernel that sorts a deterministic stack on the device, or NULL if none is needed. */
static c_acc_status get_order(const struct row *row, const struct kernel **order) {
  *order = NULL;
  if (!row->problem.is_deterministic || !row->kernel.on_device) return C_ACC_SUCCESS;
  const struct problem sorting = {
      .type = C_SMM_FLOAT, .format = row->problem.format, .operation = OPERATION_ORDER};
  return kernel_table_get(row->device, &sorting, "", order);
}

static c_acc_status run(int device, const struct stack *stack, c_acc_stream stream) {
  struct row *row = NULL;
  const struct kernel *kernel = NULL, *order = NULL;
  TRY(kernel_table_find(device, &stack->problem, stack->plan, &row));
  TRY(choose_kernel(row, stack, stream, &kernel));
  TRY(get_order(row, &order));
  TRY(trace_offer(row, stack, stream));
  TRY(kernel->on_device ? launch_stack(kernel, order, stack, stream)
                        : host_multiply(&kernel->plan, stack, kernel->tallies, stream));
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
  return (settings.verifies ? run_verified : run)(device, &stack, stream);
}

static c_acc_status prepare(const c_smm_stack *given, int device, char *plan) {
  TRY(lifecycle_check());
  struct stack stack;
  struct row *row = NULL;
  const struct kernel *order = NULL;
  TRY(stack_read_problem(given, &stack));
  if (device == C_ACC_SELECTED) TRY(c_acc_device_selected(&device));
  if (plan) *plan = '\0';
  if (problem_is_empty(&stack.problem)) return C_ACC_SUCCESS;
  TRY(kernel_table_find(device, &stack.problem, stack.plan, &row));
  TRY(row_build(row, false));
  if (plan) plan_print(&row->kernel.plan, plan);
  return get_order(row, &order);
}

c_acc_status c_smm_multiply(const c_smm_stack *stack, c_acc_stream stream) {
  PROFILE_BEGIN();
  const c_acc_status status = multiply(stack, stream);
  PROFILE_END();
  return named(__func__, status);
}

c_acc_status c_smm_prepare(const c_smm_stack *stack, int device, char plan[C_SMM_MAX_PLAN_BYTES]) {
  PROFILE_BEGIN();
  const c_acc_status status = prepare(stack, device, plan);
  PROFILE_END();
  return named(__func__, status);
}
