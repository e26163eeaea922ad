/* A workload is a list of stacks, with the arrays A, B and C that they work on. The blocks of B are
 * stored transposed, as n x k. */
#ifndef TUNE_WORKLOAD_H
#define TUNE_WORKLOAD_H

#include "common/hash.h"
#include "smm/base/problem.h"
#include "tune/base/program.h"

struct shape {
  int32_t m, n, k;
};

struct task {
  int32_t m, n, k, a, b, c;
};

struct stack {
  bool is_mixed;
  c_smm_type type; /* as recorded, like the layout */
  c_smm_layout layout;
  int count;
  struct task *tasks;
};

enum array { ARRAY_A, ARRAY_B, ARRAY_C, ARRAY_COUNT };

struct workload {
  char name[256];
  int stack_count;
  struct stack *stacks;
  c_smm_layout layout; /* in which c_smm is given B */
  bool is_apart;       /* c_smm is kept from overlapping neighbouring stacks */
  /* Set by workload_complete: */
  c_smm_type type;
  size_t elements[ARRAY_COUNT];
  void *a, *b;
  double flops;
};

struct block {
  int32_t offset, rows, columns;
};

struct blocks {
  struct block *items; /* ordered by offset */
  size_t count;
};

/* Sizes the arrays for the stacks, and fills A and B with values between -1 and 1. */
void workload_complete(struct workload *workload, c_smm_type type, uint64_t seed);

static inline size_t workload_bytes(const struct workload *workload, enum array array) {
  return workload->elements[array] * (size_t)type_bytes(workload->type);
}

/* Returns the largest m, the largest n and the largest k of the stack's entries. */
struct shape stack_bounds(const struct stack *stack);

/* Returns an array of random reals between -1 and 1, which the caller frees. */
void *random_array(c_smm_type type, size_t elements, uint64_t seed);

/* A copy of B, with the blocks that have an edge above `edge` stored k x n. The caller frees it. */
void *workload_b_normal_above(const struct workload *workload, int edge);

void workload_free(struct workload *workload);

struct block task_block(const struct task *task, enum array array);

/* The distinct blocks that the stacks use. The caller frees the items. */
struct blocks blocks_of(const struct stack *stacks, int stack_count, enum array array);

size_t blocks_index(const struct blocks *blocks, struct block block);

/* Returns the fewest bytes that must cross the memory bus. In each stack, each distinct block of A
 * and B is read once, and each of C is read and written. */
double workload_least_bytes(const struct workload *workload);

/* Returns a random number in [0, 1). It depends only on the arguments, so threads can fill an array
 * in any order. */
static inline double random_at(uint64_t seed, uint64_t index) {
  return hash_to_fraction(hash_mix((seed * 0xd1342543de82ef95 + index) * HASH_STEP));
}

#endif
