#include "generate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  MIXED_ROWS = 8000, /* of the matrices, if all blocks had the largest size */
  RANDOM_RUN = 16,
  RANDOM_BLOCKS_PER_C = 10
};

static void begin(const struct recipe *recipe, const char *kind, struct workload *workload) {
  const struct shape shape = recipe->shape;
  *workload = (struct workload){.stack_count = recipe->stacks};
  snprintf(workload->name, sizeof workload->name, "%s %dx%dx%d", kind, shape.m, shape.n, shape.k);
  workload->stacks = allocate_zeroed((size_t)recipe->stacks, sizeof *workload->stacks);
  for (int s = 0; s < recipe->stacks; ++s)
    workload->stacks[s].tasks = allocate_zeroed((size_t)recipe->entries, sizeof(struct task));
}

/* `offsets` count elements. */
static void append(struct workload *workload, int stack, struct shape shape,
                   const int64_t offsets[ARRAY_COUNT]) {
  const int64_t edge = MAX(shape.m, MAX(shape.n, shape.k));
  for (int array = 0; array < ARRAY_COUNT; ++array)
    if (offsets[array] + edge * edge > INT32_MAX)
      die("%s needs offsets beyond 32 bits; use fewer --stacks or --entries", workload->name);
  struct stack *to = &workload->stacks[stack];
  to->tasks[to->count++] = (struct task){shape.m,
                                         shape.n,
                                         shape.k,
                                         (int32_t)offsets[ARRAY_A],
                                         (int32_t)offsets[ARRAY_B],
                                         (int32_t)offsets[ARRAY_C]};
}

/* Draws which blocks of a square matrix are present. Returns their offsets row by row, with -1 for
 * an absent block. */
static int64_t *place_blocks(int edge, double occupancy, int64_t elements, uint64_t seed,
                             int64_t *end) {
  int64_t *offsets = allocate_zeroed((size_t)edge * (size_t)edge, sizeof *offsets);
  for (int i = 0; i < edge * edge; ++i) {
    offsets[i] = random_at(seed, (uint64_t)i) < occupancy ? *end : -1;
    if (offsets[i] >= 0) *end += elements;
  }
  return offsets;
}

/* Generates the entries of a product of two sparse matrices. They have `edge` blocks each way, or
 * more if that would give too few entries. */
static void multiply_matrices(const char *name, int edge, double occupancy,
                              const struct recipe *recipe, struct workload *workload) {
  const struct shape shape = recipe->shape;
  while (0.88 * occupancy * occupancy * edge * edge * edge < recipe->entries) ++edge;
  begin(recipe, name, workload);

  int64_t ends[ARRAY_COUNT] = {0};
  for (int s = 0; s < recipe->stacks; ++s) {
    const uint64_t seed = recipe->seed * 1000003 + 2 * (uint64_t)s;
    int64_t *a = place_blocks(edge, occupancy, (int64_t)shape.m * shape.k, seed, &ends[ARRAY_A]);
    int64_t *b =
        place_blocks(edge, occupancy, (int64_t)shape.n * shape.k, seed + 1, &ends[ARRAY_B]);
    const int *count = &workload->stacks[s].count;
    for (int block = 0; block < edge * edge && *count < recipe->entries; ++block) {
      const int before = *count;
      for (int k = 0; k < edge && *count < recipe->entries; ++k) {
        const int64_t offsets[] = {a[block / edge * edge + k], b[k * edge + block % edge],
                                   ends[ARRAY_C]};
        if (offsets[ARRAY_A] >= 0 && offsets[ARRAY_B] >= 0) append(workload, s, shape, offsets);
      }
      if (*count > before) ends[ARRAY_C] += (int64_t)shape.m * shape.n;
    }
    free(a);
    free(b);
  }
  workload_complete(workload, recipe->type, recipe->seed);
}

static void generate_product(const struct recipe *recipe, struct workload *workload) {
  multiply_matrices("product", 52, 0.5, recipe, workload);
}

static void generate_sparse(const struct recipe *recipe, struct workload *workload) {
  multiply_matrices("sparse", 152, 0.1, recipe, workload);
}

static void generate_random(const struct recipe *recipe, struct workload *workload) {
  const struct shape shape = recipe->shape;
  const int c_blocks = MAX(1, recipe->entries / RANDOM_RUN);
  const double blocks = (double)RANDOM_BLOCKS_PER_C * c_blocks;
  begin(recipe, "random", workload);

  uint64_t draws = 0;
  for (int s = 0; s < recipe->stacks; ++s) {
    int *runs = allocate_zeroed((size_t)c_blocks, sizeof *runs);
    for (int i = 0; i < recipe->entries; ++i)
      ++runs[(int)(random_at(recipe->seed, draws++) * c_blocks)];
    for (int64_t c = 0; c < c_blocks; ++c) {
      for (int i = 0; i < runs[c]; ++i) {
        const int64_t a = (int64_t)(random_at(recipe->seed, draws++) * blocks);
        const int64_t b = (int64_t)(random_at(recipe->seed, draws++) * blocks);
        append(workload, s, shape,
               (int64_t[]){a * shape.m * shape.k, b * shape.n * shape.k, c * shape.m * shape.n});
      }
    }
    free(runs);
  }
  workload_complete(workload, recipe->type, recipe->seed);
}

/* Draws the block sizes along a matrix's side. Returns where each block starts, and where the last
 * one ends. */
static int64_t *draw_starts(int blocks, int largest, uint64_t seed) {
  int64_t *starts = allocate_zeroed((size_t)blocks + 1, sizeof *starts);
  for (int i = 0; i < blocks; ++i)
    starts[i + 1] = starts[i] + 1 + (int)(random_at(seed, (uint64_t)i) * largest);
  return starts;
}

static void generate_mixed(const struct recipe *recipe, struct workload *workload) {
  const int edge = MAX(1, MIXED_ROWS / MAX(recipe->shape.m, recipe->shape.n)), k = recipe->shape.k;
  int64_t *rows = draw_starts(edge, recipe->shape.m, 2 * recipe->seed);
  int64_t *columns = draw_starts(edge, recipe->shape.n, 2 * recipe->seed + 1);
  begin(recipe, "mixed", workload);
  for (int64_t at = 0; at < (int64_t)recipe->stacks * recipe->entries; ++at) {
    const int64_t j = at % edge, i = at / edge % edge, step = at / edge / edge;
    const struct shape shape = {(int32_t)(rows[i + 1] - rows[i]),
                                (int32_t)(columns[j + 1] - columns[j]), k};
    const int stack = (int)(at / recipe->entries);
    workload->stacks[stack].is_mixed = true;
    append(workload, stack, shape,
           (int64_t[]){(step * rows[edge] + rows[i]) * k, (step * columns[edge] + columns[j]) * k,
                       rows[i] * columns[edge] + shape.m * columns[j]});
  }
  free(rows);
  free(columns);
  workload_complete(workload, recipe->type, recipe->seed);
}

void generate_dense(const struct recipe *recipe, struct workload *workload) {
  const struct shape shape = recipe->shape;
  begin(recipe, "dense", workload);
  for (int s = 0; s < recipe->stacks; ++s)
    for (int64_t i = 0; i < recipe->entries; ++i)
      append(workload, s, shape, (int64_t[]){0, 0, i / RANDOM_RUN * shape.m * shape.n});
  workload_complete(workload, recipe->type, recipe->seed);
}

generator *generator_named(const char *name) {
  if (strcmp(name, "product") == 0) return generate_product;
  if (strcmp(name, "sparse") == 0) return generate_sparse;
  if (strcmp(name, "mixed") == 0) return generate_mixed;
  return strcmp(name, "random") == 0 ? generate_random : NULL;
}
