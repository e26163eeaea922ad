#include "source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KEPT_ALIGNMENT = 256 };

static bool has_one_type_and_layout(const struct recording *recording) {
  const struct stack *stacks = recording->stacks;
  for (int s = 1; s < recording->stack_count; ++s)
    if (stacks[s].type != stacks->type || stacks[s].layout != stacks->layout) return false;
  return true;
}

/* Lowers all offsets so that each array starts at its first used block. A few stacks from a large
 * trace then need only small arrays. */
static void drop_unused_starts(struct workload *workload) {
  struct stack *const end = workload->stacks + workload->stack_count;
  struct task least = {.a = INT32_MAX, .b = INT32_MAX, .c = INT32_MAX};
  for (const struct stack *stack = workload->stacks; stack < end; ++stack)
    for (const struct task *task = stack->tasks; task < stack->tasks + stack->count; ++task)
      least = (struct task){
          .a = MIN(least.a, task->a), .b = MIN(least.b, task->b), .c = MIN(least.c, task->c)};
  for (const struct stack *stack = workload->stacks; stack < end; ++stack) {
    for (struct task *task = stack->tasks; task < stack->tasks + stack->count; ++task) {
      task->a -= least.a / KEPT_ALIGNMENT * KEPT_ALIGNMENT;
      task->b -= least.b / KEPT_ALIGNMENT * KEPT_ALIGNMENT;
      task->c -= least.c / KEPT_ALIGNMENT * KEPT_ALIGNMENT;
    }
  }
}

/* A trace with a single type and layout is replayed in whichever are asked for. From a trace with
 * several, only the stacks that match are taken. */
static void select_stacks(const struct source *source, struct workload *workload) {
  const struct recording *recording = source->recording;
  const struct shape shape = source->recipe.shape;
  const bool converts = has_one_type_and_layout(recording);
  *workload = (struct workload){
      .stacks = allocate_zeroed((size_t)recording->stack_count, sizeof *workload->stacks)};
  snprintf(workload->name, sizeof workload->name, shape.m ? "%s %dx%dx%d" : "%s", recording->name,
           shape.m, shape.n, shape.k);
  for (int s = 0; s < recording->stack_count; ++s) {
    struct stack stack = recording->stacks[s];
    const struct kind kind = stack_kind(&stack);
    if (shape.m && memcmp(&kind.shape, &shape, sizeof shape) != 0) continue;
    if (!converts && (kind.type != source->recipe.type || kind.layout != source->layout)) continue;
    const size_t bytes = (size_t)stack.count * sizeof *stack.tasks;
    stack.tasks = memcpy(allocate_zeroed(bytes, 1), stack.tasks, bytes);
    workload->stacks[workload->stack_count++] = stack;
  }
  if (!workload->stack_count)
    die("%s has no stack of that shape, type and layout; see c_acc shapes", workload->name);
  if (!converts && !shape.m)
    fprintf(stderr, "c_acc: replaying the %d of %d stacks that are --type %s --layout %s\n",
            workload->stack_count, recording->stack_count, type_name(source->recipe.type),
            layout_name(source->layout));
  drop_unused_starts(workload);
  workload_complete(workload, source->recipe.type, source->recipe.seed);
}

void source_load(const struct source *source, struct workload *workload) {
  if (source->recording)
    select_stacks(source, workload);
  else
    source->generate(&source->recipe, workload);
  workload->layout = source->layout;
  workload->is_apart = source->is_apart;
}
