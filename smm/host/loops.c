/* The microkernel of plain loops. */
#include "microkernel.h"

#include "common/host/dense.h"

static void run(const struct microkernel *self, const char **a, const char **b, int count,
                void *tile) {
  const struct problem *problem = &self->problem;
  const bool is_transposed = problem->layout == C_SMM_B_TRANSPOSED;
  const size_t element = (size_t)type_bytes(problem->type), m = (size_t)self->m;
  const size_t a_across = element * (size_t)problem->m;
  const size_t b_down = element * (is_transposed ? (size_t)problem->n : 1);
  const size_t b_across = element * (is_transposed ? 1 : (size_t)problem->k);
  for (int pair = 0; pair < count; ++pair)
    for (size_t j = 0; j < (size_t)self->n; ++j)
      for (size_t k = 0; k < (size_t)problem->k; ++k)
        dense_add_multiple(problem->type, (char *)tile + j * m * element,
                           b[pair] + k * b_down + j * b_across, a[pair] + k * a_across, m);
}

bool microkernel_use_loops(struct microkernel *microkernel) {
  microkernel->run = run;
  return true;
}
