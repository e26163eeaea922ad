#include "sample.h"

#include "common/arithmetic.h"
#include "common/status.h"

#include <stdlib.h>

struct use {
  int64_t offset, rows, columns;
  int task;
};

static struct use use_of(struct entry entry, int array, int task) {
  if (array == 0) return (struct use){entry.a, entry.m, entry.k, task};
  if (array == 1) return (struct use){entry.b, entry.n, entry.k, task};
  return (struct use){entry.c, entry.m, entry.n, task};
}

static int compare_blocks(const void *left, const void *right) {
  const struct use *a = left, *b = right;
  if (a->offset != b->offset) return a->offset < b->offset ? -1 : 1;
  return (int)(a->rows != b->rows ? a->rows - b->rows : a->columns - b->columns);
}

/* Renumbers one array's offsets so that its distinct blocks lie side by side, in their old order.
 * Returns false if they need too much room. */
static bool pack_array(struct use *uses, int array, struct sample *sample) {
  qsort(uses, (size_t)sample->count, sizeof *uses, compare_blocks);
  int64_t start = 0, end = 0;
  for (int i = 0; i < sample->count; ++i) {
    if (i == 0 || compare_blocks(&uses[i - 1], &uses[i]) != 0) {
      start = end;
      end += uses[i].rows * uses[i].columns;
    }
    if (end > SAMPLE_ELEMENTS) return false;
    sample->tasks[uses[i].task].offsets[array] = (int32_t)start;
  }
  sample->elements[array] = (int32_t)end;
  return true;
}

static bool pack(const struct stack *stack, const void *entries, struct use *uses,
                 struct sample *sample) {
  double products = 0;
  for (int i = 0; i < sample->count; ++i) {
    const struct entry entry = stack_entry(stack, entries, i);
    sample->tasks[i] = (struct task){(int32_t)entry.m, (int32_t)entry.n, (int32_t)entry.k, {0}};
    products += (double)entry.m * (double)entry.n * (double)entry.k;
  }
  sample->flops_each = products * type_flops(stack->problem.type) / sample->count;
  for (int array = 0; array < 3; ++array) {
    for (int i = 0; i < sample->count; ++i)
      uses[i] = use_of(stack_entry(stack, entries, i), array, i);
    if (!pack_array(uses, array, sample)) return false;
  }
  return true;
}

c_acc_status sample_take(const struct stack *stack, c_acc_stream stream, struct sample *sample) {
  const size_t count = (size_t)MIN(stack->count, SAMPLE_ENTRIES);
  const size_t bytes = count * format_entry_bytes(stack->problem.format);
  *sample = (struct sample){.tasks = malloc(count * sizeof *sample->tasks), .count = (int)count};
  void *entries = malloc(bytes);
  struct use *uses = malloc(count * sizeof *uses);
  const c_acc_status status = sample->tasks && entries && uses
                                  ? c_acc_copy_to_host(entries, stack->entries, bytes, stream)
                                  : FAIL_NO_HOST_MEMORY();
  while (status == C_ACC_SUCCESS && sample->count && !pack(stack, entries, uses, sample))
    sample->count /= 2;
  free(entries);
  free(uses);
  return status;
}
