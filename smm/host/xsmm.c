/* The microkernel that libxsmm generates. */
#include "microkernel.h"

#include "common/arithmetic.h"
#include "common/host/xsmm.h"
#include "smm/base/fibonacci_hash.h"

#include <stdatomic.h>

/* It reads all the A blocks of a batch again for every few columns. */
enum { BATCH_BYTES = 24 << 10 };

static void run(const struct microkernel *self, const char **a, const char **b, int count,
                void *tile) {
  for (int at = 0; at < count; at += self->batch)
    xsmm_run(self->code, a + at, b + at, (unsigned)MIN(self->batch, count - at), tile);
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

/* libxsmm keeps some 12 KiB of code for ever for each shape, and a mixed stack may have as many
 * shapes as entries. So only the first shapes to find a slot here get code. Which those are depends
 * on the threads' timing, and a deterministic stack's bits must not. */
bool libxsmm_admits(const struct problem *problem) {
  enum { SLOT_BITS = 10, SLOTS = 1 << SLOT_BITS, PROBES = 8 };
  static _Atomic uint64_t slots[SLOTS];
  if (problem->is_deterministic) return false;
  const uint64_t key = problem_shape_key(problem) << 3 | problem->type << 1 | problem->layout;
  const uint64_t first = fibonacci_hash(key, SLOT_BITS);
  for (uint64_t at = first; at < first + PROBES; ++at) {
    uint64_t found = slots[at % SLOTS];
    if (!found && atomic_compare_exchange_strong(&slots[at % SLOTS], &found, key)) return true;
    if (found == key) return true;
  }
  return false;
}
