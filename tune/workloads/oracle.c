#include "oracle.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

/* For each distinct block of an array, its product with the weights: one value for each column. */
struct projections {
  struct blocks blocks;
  size_t *starts;
  double complex *values;
};

struct expectation {
  double complex value;
  double terms; /* the number of products that each element has summed */
};

struct oracle {
  c_smm_type type;
  double y[C_SMM_MAX_EDGE], x[C_SMM_MAX_EDGE];
  struct projections a, b;
  struct blocks c;
  struct expectation *expected;
};

/* Returns the dot product of the weights with `count` elements, from `first` on. */
static double complex dot(c_smm_type type, const double *weights, const void *elements,
                          ptrdiff_t first, int count) {
  const size_t parts = (size_t)type_parts(type);
  double sums[2] = {0};
  for (size_t part = 0; part < parts; ++part) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < count; ++i)
      sum += weights[i] * real_at(type, elements, (size_t)(first + i) * parts + part);
    sums[part] = sum;
  }
  return sums[0] + sums[1] * I;
}

static struct projections project(const struct workload *workload, enum array array,
                                  const void *data, const double *weights) {
  const struct blocks blocks = blocks_of(workload->stacks, workload->stack_count, array);
  size_t *starts = allocate_zeroed(blocks.count + 1, sizeof *starts);
  for (size_t i = 0; i < blocks.count; ++i)
    starts[i + 1] = starts[i] + (size_t)blocks.items[i].columns;
  double complex *values = allocate_zeroed(starts[blocks.count], sizeof *values);
#pragma omp parallel for
  for (size_t i = 0; i < blocks.count; ++i) {
    const struct block block = blocks.items[i];
    for (int j = 0; j < block.columns; ++j)
      values[starts[i] + (size_t)j] =
          dot(workload->type, weights, data, block.offset + (ptrdiff_t)j * block.rows, block.rows);
  }
  return (struct projections){blocks, starts, values};
}

static const double complex *projection_of(const struct projections *projections,
                                           struct block block) {
  return projections->values + projections->starts[blocks_index(&projections->blocks, block)];
}

static double complex expected_of(const struct oracle *oracle, const struct task *task) {
  const double complex *left = projection_of(&oracle->a, task_block(task, ARRAY_A));
  const double complex *right = projection_of(&oracle->b, task_block(task, ARRAY_B));
  double complex sum = 0;
  for (int k = 0; k < task->k; ++k) sum += left[k] * right[k];
  return sum;
}

struct oracle *oracle_create(const struct workload *workload) {
  struct oracle *oracle = allocate_zeroed(1, sizeof *oracle);
  oracle->type = workload->type;
  for (uint64_t i = 0; i < C_SMM_MAX_EDGE; ++i) {
    oracle->y[i] = 0.5 + random_at(0, 2 * i);
    oracle->x[i] = 0.5 + random_at(0, 2 * i + 1);
  }
  oracle->a = project(workload, ARRAY_A, workload->a, oracle->y);
  oracle->b = project(workload, ARRAY_B, workload->b, oracle->x);
  oracle->c = blocks_of(workload->stacks, workload->stack_count, ARRAY_C);
  oracle->expected = allocate_zeroed(oracle->c.count, sizeof *oracle->expected);
  for (int s = 0; s < workload->stack_count; ++s) {
    for (int i = 0; i < workload->stacks[s].count; ++i) {
      const struct task *task = &workload->stacks[s].tasks[i];
      struct expectation *sum =
          &oracle->expected[blocks_index(&oracle->c, task_block(task, ARRAY_C))];
      sum->value += expected_of(oracle, task);
      sum->terms += task->k;
    }
  }
  return oracle;
}

static void free_projections(const struct projections *projections) {
  free(projections->blocks.items);
  free(projections->starts);
  free(projections->values);
}

void oracle_destroy(struct oracle *oracle) {
  free_projections(&oracle->a);
  free_projections(&oracle->b);
  free(oracle->c.items);
  free(oracle->expected);
  free(oracle);
}

static bool matches(const struct oracle *oracle, const void *c, struct block block,
                    struct expectation expected) {
  double complex found = 0;
  for (int j = 0; j < block.columns; ++j)
    found += oracle->x[j] *
             dot(oracle->type, oracle->y, c, block.offset + (ptrdiff_t)j * block.rows, block.rows);
  /* The tolerance assumes rounding errors of random sign: an element's error grows with its number
   * of terms, and the elements' errors add in squares. `own` covers sums in double, the oracle's
   * included. A single wrong term would give an error of about 0.3. */
  const double size = sqrt((double)block.rows * block.columns),
               own_terms = block.rows + block.columns;
  const double own = 8 * DBL_EPSILON * (expected.terms + own_terms) * (size + cabs(expected.value));
  const double single = type_is_single(oracle->type) ? 4 * FLT_EPSILON * expected.terms * size : 0;
  return cabs(found - expected.value) <= own + single; /* false for a NaN */
}

bool oracle_accepts(const struct oracle *oracle, const void *c) {
  bool is_right = true;
#pragma omp parallel for reduction(&& : is_right)
  for (size_t i = 0; i < oracle->c.count; ++i)
    is_right = is_right && matches(oracle, c, oracle->c.items[i], oracle->expected[i]);
  return is_right;
}

bool oracle_accepts_product(const struct oracle *oracle, const struct task *task,
                            const void *block) {
  return matches(oracle, block, (struct block){0, task->m, task->n},
                 (struct expectation){expected_of(oracle, task), task->k});
}
