/* c_smm as a contender. */
#include "contender.h"

#include <stdlib.h>
#include <string.h>

struct our_run {
  struct run base;
  c_acc_stream stream, apart_stream, used_stream;
  void *a, *b, *c;
  c_smm_stack *stacks;
  int stack_count;
};

static c_smm_stack upload_stack(const struct our_run *run, const struct stack *stack) {
  const size_t count = (size_t)stack->count;
  int32_t(*offsets)[3] = allocate_zeroed(count, sizeof *offsets);
  for (size_t i = 0; i < count; ++i) memcpy(offsets[i], &stack->tasks[i].a, sizeof *offsets);
  const void *entries = stack->is_mixed
                            ? upload(stack->tasks, count * sizeof *stack->tasks, run->stream)
                            : upload(offsets, count * sizeof *offsets, run->stream);
  free(offsets);
  const struct shape bounds = stack_bounds(stack);
  return (c_smm_stack){.size = sizeof(c_smm_stack),
                       .count = stack->count,
                       .entries = entries,
                       .a = run->a,
                       .b = run->b,
                       .c = run->c,
                       .m = bounds.m,
                       .n = bounds.n,
                       .k = bounds.k,
                       .type = run->base.workload->type,
                       .layout = run->base.workload->layout,
                       .format = stack->is_mixed ? C_SMM_MIXED_32 : C_SMM_UNIFORM_32};
}

void ours_keep_apart(struct run *base, bool is_apart) {
  struct our_run *run = (struct our_run *)base;
  run->used_stream = is_apart ? run->apart_stream : run->stream;
}

static struct run *open_run(const struct contender *self, const struct workload *workload) {
  struct our_run *run = allocate_zeroed(1, sizeof *run);
  run->base = (struct run){self, workload};
  must(c_acc_stream_create(C_ACC_SELECTED, 0, &run->stream));
  /* Taking a stream's native handle turns overlap off on it, because c_smm can then no longer know
   * what lies between two stacks. */
  must(c_acc_stream_create(C_ACC_SELECTED, 0, &run->apart_stream));
  must(c_acc_stream_native(run->apart_stream, &(void *){NULL}));
  ours_keep_apart(&run->base, workload->is_apart);
  run->a = upload(workload->a, workload_bytes(workload, ARRAY_A), run->stream);
  void *normal = workload->layout == C_SMM_B_NORMAL ? workload_b_normal_above(workload, 0) : NULL;
  run->b = upload(normal ? normal : workload->b, workload_bytes(workload, ARRAY_B), run->stream);
  free(normal);
  must(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, workload_bytes(workload, ARRAY_C), run->stream,
                             &run->c));
  run->stack_count = workload->stack_count;
  run->stacks = allocate_zeroed((size_t)run->stack_count, sizeof *run->stacks);
  for (int s = 0; s < run->stack_count; ++s)
    run->stacks[s] = upload_stack(run, &workload->stacks[s]);
  return &run->base;
}

void ours_use_plan(struct run *base, const char *plan) {
  struct our_run *run = (struct our_run *)base;
  for (int s = 0; s < run->stack_count; ++s) run->stacks[s].plan = plan;
}

c_acc_status ours_prepare(const struct run *base, const char *plan,
                          char in_full[C_SMM_MAX_PLAN_BYTES]) {
  const struct our_run *run = (const struct our_run *)base;
  int device = 0;
  c_acc_status status = c_acc_stream_device(run->stream, &device);
  for (int s = 0; s < run->stack_count && status == C_ACC_SUCCESS; ++s) {
    c_smm_stack stack = run->stacks[s];
    stack.plan = plan;
    status = c_smm_prepare(&stack, device, in_full);
  }
  return status;
}

static void multiply(struct run *base, int rounds) {
  const struct our_run *run = (struct our_run *)base;
  for (int round = 0; round < rounds; ++round)
    for (int s = 0; s < run->stack_count; ++s)
      must(c_smm_multiply(&run->stacks[s], run->used_stream));
  must(c_acc_stream_synchronize(run->used_stream));
}

static enum verdict check(struct run *base, const struct oracle *oracle) {
  const struct our_run *run = (struct our_run *)base;
  /* Without this, the check would test the plain kernel that stands in during compilation. */
  must(ours_prepare(base, run->stacks->plan, NULL));
  const size_t bytes = workload_bytes(base->workload, ARRAY_C);
  void *result = NULL; /* from the pool, since a trial checks many times */
  must(c_acc_memory_allocate(C_ACC_MEMORY_PINNED, bytes, run->stream, &result));
  must(c_acc_fill(run->c, 0, bytes, run->stream));
  must(c_acc_stream_synchronize(run->stream));
  multiply(base, 1);
  must(c_acc_copy_to_host(result, run->c, bytes, run->stream));
  must(c_acc_stream_synchronize(run->stream));
  const bool is_right = oracle_accepts(oracle, result);
  must(c_acc_memory_free(result, run->stream));
  return is_right ? VERDICT_RIGHT : VERDICT_WRONG;
}

static void close_run(struct run *base) {
  struct our_run *run = (struct our_run *)base;
  for (int s = 0; s < run->stack_count; ++s)
    must(c_acc_memory_free((void *)run->stacks[s].entries, run->stream));
  must(c_acc_memory_free(run->a, run->stream));
  must(c_acc_memory_free(run->b, run->stream));
  must(c_acc_memory_free(run->c, run->stream));
  must(c_acc_stream_destroy(run->stream));
  must(c_acc_stream_destroy(run->apart_stream));
  free(run->stacks);
  free(run);
}

static struct run *open_untuned(const struct contender *self, const struct workload *workload) {
  struct run *run = open_run(self, workload);
  ours_use_plan(run, "heuristic");
  return run;
}

const struct contender ours = {"c_smm", open_run, check, multiply, close_run, NULL};
const struct contender untuned = {"heuristic", open_untuned, check, multiply, close_run, NULL};
