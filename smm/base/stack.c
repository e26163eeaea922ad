#include "stack.h"

#include "common/input.h"
#include "common/status.h"
#include "settings.h"

#include <string.h>

static c_acc_status read_problem(const c_smm_stack *given, struct stack *stack) {
  TRY(input_check_range("stack->m", given->m, C_SMM_MAX_EDGE));
  TRY(input_check_range("stack->n", given->n, C_SMM_MAX_EDGE));
  TRY(input_check_range("stack->k", given->k, C_SMM_MAX_EDGE));
  TRY(input_check_range("stack->type", (int)given->type, TYPE_COUNT - 1));
  TRY(input_check_range("stack->layout", (int)given->layout, C_SMM_B_TRANSPOSED));
  TRY(input_check_range("stack->format", (int)given->format, C_SMM_MIXED_COMPACT));
  TRY(input_check_range("stack->flags", (int64_t)given->flags, C_SMM_DETERMINISTIC));
  if (given->plan && strnlen(given->plan, C_SMM_MAX_PLAN_BYTES) == C_SMM_MAX_PLAN_BYTES)
    return FAIL(C_ACC_ERROR_ARGUMENT, "stack->plan is longer than %d characters",
                C_SMM_MAX_PLAN_BYTES - 1);

  struct problem problem = {given->m,
                            given->n,
                            given->k,
                            given->type,
                            given->layout,
                            given->format,
                            .is_deterministic =
                                settings.is_deterministic || given->flags & C_SMM_DETERMINISTIC};
  if (format_is_mixed(given->format)) {
    problem = problem_of_class(problem);
    problem.proportion = mixed_proportion(given->m, given->n, given->k);
  }
  *stack = (struct stack){.problem = problem, .plan = given->plan ? given->plan : ""};
  return C_ACC_SUCCESS;
}

c_acc_status stack_read_problem(const c_smm_stack *theirs, struct stack *stack) {
  c_smm_stack given;
  TRY(input_read_struct("stack", theirs, &given, sizeof given));
  return read_problem(&given, stack);
}

static c_acc_status read_arrays(struct stack *stack, int device) {
  const struct problem *problem = &stack->problem;
  const size_t element = (size_t)type_bytes(problem->type);
  const size_t known = format_is_mixed(problem->format) ? 0 : element;
  const size_t m = (size_t)problem->m, n = (size_t)problem->n, k = (size_t)problem->k;
  uintptr_t entries = 0, a = 0, b = 0, c = 0;
  TRY(input_check_array("stack->entries", stack->entries, device,
                        format_index_bytes(problem->format),
                        format_entry_bytes(problem->format) * (size_t)stack->count, &entries));
  stack->lacks_operands = format_is_mixed(problem->format) && (!stack->a || !stack->b);
  if (stack->lacks_operands) return C_ACC_SUCCESS;
  TRY(input_check_array("stack->a", stack->a, device, element, known * m * k, &a));
  TRY(input_check_array("stack->b", stack->b, device, element, known * k * n, &b));
  TRY(input_check_array("stack->c", stack->c, device, element, known * m * n, &c));
  if (entries && a && b && c != entries && c != a && c != b) stack->own_c_end = c;
  return c_acc_memory_is_fine_grained(device, stack->c, &stack->problem.has_fine_grained_c);
}

c_acc_status stack_read(const c_smm_stack *theirs, int device, struct stack *stack) {
  c_smm_stack given;
  TRY(input_read_struct("stack", theirs, &given, sizeof given));
  TRY(read_problem(&given, stack));
  TRY(input_check_range("stack->count", given.count,
                        PTRDIFF_MAX / (int64_t)format_entry_bytes(given.format)));
  TRY(input_check_range("stack->index_base", given.index_base, 1));
  stack->alpha = scalar_one(given.type);
  if (given.alpha) memcpy(&stack->alpha, given.alpha, (size_t)type_bytes(given.type));
  if (!given.count || problem_is_empty(&stack->problem) ||
      scalar_equals(given.type, &stack->alpha, 0))
    return C_ACC_SUCCESS;

  stack->count = given.count;
  stack->entries = given.entries;
  stack->a = given.a;
  stack->b = given.b;
  stack->c = given.c;
  stack->index_base = (int)given.index_base;
  return read_arrays(stack, device);
}
