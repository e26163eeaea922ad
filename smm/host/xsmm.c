/* The microkernel that libxsmm generates. */
#include "microkernel.h"

#include "common/arithmetic.h"
#include "common/host/xsmm.h"

/* It reads all the A blocks of a batch again for every few columns. */
enum { BATCH_BYTES = 24 << 10 };

static void run(const struct microkernel *self, struct pairs pairs, void *tile) {
  for (int at = 0; at < pairs.count; at += self->batch)
    xsmm_run(self->code, pairs.a + at, pairs.b + at, (unsigned)MIN(self->batch, pairs.count - at),
             tile);
}

bool microkernel_use_libxsmm(struct microkernel *microkernel) {
  const struct problem *problem = &microkernel->problem;
  if (type_parts(problem->type) == 2) return false;
  const bool is_transposed = problem->layout == C_SMM_B_TRANSPOSED;
  microkernel->code = xsmm_dispatch((struct xsmm_shape){
      type_is_single(problem->type), is_transposed, microkernel->m, microkernel->n, problem->k,
      problem->m, is_transposed ? problem->n : problem->k, microkernel->m});
  microkernel->run = run;
  microkernel->batch =
      MAX(1, BATCH_BYTES / MAX(1, microkernel->m * problem->k * type_bytes(problem->type)));
  return microkernel->code;
}
