#include "workload.h"

#include <stdlib.h>
#include <string.h>

struct block task_block(const struct task *task, enum array array) {
  if (array == ARRAY_A) return (struct block){task->a, task->m, task->k};
  if (array == ARRAY_B) return (struct block){task->b, task->n, task->k};
  return (struct block){task->c, task->m, task->n};
}

static size_t block_end(struct block block) {
  return (size_t)block.offset + (size_t)block.rows * (size_t)block.columns;
}

void *random_array(c_smm_type type, size_t elements, uint64_t seed) {
  void *values = allocate_array(elements * (size_t)type_bytes(type));
#pragma omp parallel for
  for (size_t i = 0; i < elements * (size_t)type_parts(type); ++i)
    real_set(type, values, i, 2 * random_at(seed, i) - 1);
  return values;
}

struct shape stack_bounds(const struct stack *stack) {
  struct shape bounds = {0};
  for (const struct task *task = stack->tasks; task < stack->tasks + stack->count; ++task)
    bounds = (struct shape){MAX(bounds.m, task->m), MAX(bounds.n, task->n), MAX(bounds.k, task->k)};
  return bounds;
}

void workload_complete(struct workload *workload, c_smm_type type, uint64_t seed) {
  workload->type = type;
  for (int s = 0; s < workload->stack_count; ++s) {
    for (int i = 0; i < workload->stacks[s].count; ++i) {
      const struct task *task = &workload->stacks[s].tasks[i];
      workload->flops += (double)type_flops(type) * task->m * task->n * task->k;
      for (enum array array = 0; array < ARRAY_COUNT; ++array)
        workload->elements[array] =
            MAX(workload->elements[array], block_end(task_block(task, array)));
    }
  }
  if (workload->flops == 0) die("%s has nothing to multiply", workload->name);
  double bytes = 0;
  for (enum array array = 0; array < ARRAY_COUNT; ++array)
    bytes += (double)workload_bytes(workload, array);
  const double memory = (double)selected_device(NULL).memory_bytes;
  if (bytes > memory)
    die("%s needs %.1f GB, and the device has %.1f", workload->name, 1e-9 * bytes, 1e-9 * memory);
  workload->a = random_array(type, workload->elements[ARRAY_A], seed + 1);
  workload->b = random_array(type, workload->elements[ARRAY_B], seed + 2);
}

void *workload_b_normal_above(const struct workload *workload, int edge) {
  const size_t bytes = workload_bytes(workload, ARRAY_B);
  const struct blocks blocks = blocks_of(workload->stacks, workload->stack_count, ARRAY_B);
  const size_t element = (size_t)type_bytes(workload->type);
  size_t end = 0;
  for (const struct block *block = blocks.items; block < blocks.items + blocks.count; ++block) {
    if (!block->rows || !block->columns || MAX(block->rows, block->columns) <= edge) continue;
    if ((size_t)block->offset < end)
      die("%s has B blocks that overlap, so they cannot be stored k x n", workload->name);
    end = block_end(*block);
  }
  char *b = memcpy(allocate_array(bytes), workload->b, bytes);
#pragma omp parallel for
  for (size_t i = 0; i < blocks.count; ++i) {
    const struct block block = blocks.items[i];
    if (block.rows <= edge && block.columns <= edge) continue;
    for (int n = 0; n < block.rows; ++n)
      for (int k = 0; k < block.columns; ++k)
        memcpy(b + (size_t)(block.offset + k + n * block.columns) * element,
               (char *)workload->b + (size_t)(block.offset + n + k * block.rows) * element,
               element);
  }
  free(blocks.items);
  return b;
}

void workload_free(struct workload *workload) {
  for (int s = 0; s < workload->stack_count; ++s) free(workload->stacks[s].tasks);
  free(workload->stacks);
  free(workload->a);
  free(workload->b);
}

static int compare_blocks(const void *left, const void *right) {
  const struct block *a = left, *b = right;
  if (a->offset != b->offset) return a->offset < b->offset ? -1 : 1;
  return a->rows != b->rows ? a->rows - b->rows : a->columns - b->columns;
}

struct blocks blocks_of(const struct stack *stacks, int stack_count, enum array array) {
  size_t total = 0, count = 0;
  for (int s = 0; s < stack_count; ++s) total += (size_t)stacks[s].count;
  struct block *items = allocate_zeroed(total, sizeof *items), *end = items;
  for (int s = 0; s < stack_count; ++s)
    for (int i = 0; i < stacks[s].count; ++i) *end++ = task_block(&stacks[s].tasks[i], array);
  qsort(items, total, sizeof *items, compare_blocks);
  for (size_t i = 0; i < total; ++i)
    if (count == 0 || compare_blocks(&items[count - 1], &items[i]) != 0) items[count++] = items[i];
  return (struct blocks){items, count};
}

size_t blocks_index(const struct blocks *blocks, struct block block) {
  const struct block *found =
      bsearch(&block, blocks->items, blocks->count, sizeof block, compare_blocks);
  return (size_t)(found - blocks->items);
}

double workload_least_bytes(const struct workload *workload) {
  double elements = 0;
#pragma omp parallel for reduction(+ : elements) schedule(dynamic)
  for (int job = 0; job < workload->stack_count * ARRAY_COUNT; ++job) {
    const enum array array = job % ARRAY_COUNT;
    const struct blocks blocks = blocks_of(&workload->stacks[job / ARRAY_COUNT], 1, array);
    for (size_t i = 0; i < blocks.count; ++i)
      elements += (array == ARRAY_C ? 2.0 : 1.0) * blocks.items[i].rows * blocks.items[i].columns;
    free(blocks.items);
  }
  return elements * type_bytes(workload->type);
}
