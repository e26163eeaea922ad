/* A client's stack, checked. */
#ifndef SMM_STACK_H
#define SMM_STACK_H

#include "problem.h"

struct stack {
  struct problem problem; /* of a mixed stack: m and n are a class of sizes, and k is 0 */
  int64_t count;
  const void *entries, *a, *b;
  void *c;
  uintptr_t own_c_end; /* of C's allocation, if that is known to hold none of the inputs; else 0 */
  union scalar alpha;
  int index_base;
  bool lacks_operands; /* it is mixed, and A or B is NULL; neither they nor C have been checked */
  const char *plan;
};

/* An entry of any format, with offsets from 0. */
struct entry {
  int64_t m, n, k, a, b, c;
};

/* `entries` is the stack's, or a copy of them. */
static inline struct entry stack_entry(const struct stack *stack, const void *entries, int64_t at) {
  const struct problem *problem = &stack->problem;
  const c_smm_format format = problem->format;
  struct entry entry = {problem->m, problem->n, problem->k, 0, 0, 0};
  const int64_t first = format_fields(format) * at, next = first + format_fields(format) - 3;
  if (format == C_SMM_MIXED_COMPACT) {
    const int64_t shape = index_at(format, entries, first);
    entry.m = COMPACT_EDGE(shape, 0);
    entry.n = COMPACT_EDGE(shape, 1);
    entry.k = COMPACT_EDGE(shape, 2);
  } else if (format_is_mixed(format)) {
    entry.m = index_at(format, entries, first);
    entry.n = index_at(format, entries, first + 1);
    entry.k = index_at(format, entries, first + 2);
  }
  entry.a = index_at(format, entries, next) - stack->index_base;
  entry.b = index_at(format, entries, next + 1) - stack->index_base;
  entry.c = index_at(format, entries, next + 2) - stack->index_base;
  return entry;
}

static inline bool problem_is_empty(const struct problem *problem) {
  return !format_is_mixed(problem->format) && (!problem->m || !problem->n || !problem->k);
}

/* Of a uniform stack. */
static inline double stack_flops(const struct stack *stack) {
  const struct problem *problem = &stack->problem;
  return (double)stack->count * type_flops(problem->type) * problem->m * problem->n * problem->k;
}

/* Reads only `problem` and `plan`. */
c_acc_status stack_read_problem(const c_smm_stack *theirs, struct stack *stack);

/* Reads all of it. Sets the count to zero if there is nothing to do. */
c_acc_status stack_read(const c_smm_stack *theirs, int device, struct stack *stack);

#endif
