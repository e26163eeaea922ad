#include "family.h"

#include "common/arithmetic.h"
#include "common/host/processor.h"
#include "smm/planning/plan.h"

static int tile_edge(int edge, c_smm_type type) {
  return even_part(edge, type == C_SMM_COMPLEX_DOUBLE ? 64 : MAX_TILE_EDGE);
}

static bool use_vectors(int family, struct microkernel *microkernel) {
#ifdef __x86_64__
  const struct problem *problem = &microkernel->problem;
  if (family == FAMILY_AVX512 && processor_has_avx512() && problem->type == C_SMM_DOUBLE &&
      problem->layout == C_SMM_B_TRANSPOSED)
    microkernel_complete_avx512_double(microkernel);
  if (family == FAMILY_AVX2 && processor_has_avx2() && problem->type == C_SMM_DOUBLE)
    microkernel_complete_avx2_double(microkernel);
  if (family == FAMILY_AVX2 && processor_has_avx2() && problem->type == C_SMM_FLOAT)
    microkernel_complete_avx2_float(microkernel);
#else
  (void)family;
#endif
  return microkernel->run;
}

bool microkernel_find(int family, const struct problem *problem, struct microkernel *microkernel) {
  *microkernel = (struct microkernel){*problem, tile_edge(problem->m, problem->type),
                                      .n = tile_edge(problem->n, problem->type)};
  if (family == FAMILY_LIBXSMM) return microkernel_use_libxsmm(microkernel);
  if (family == FAMILY_LOOPS) return microkernel_use_loops(microkernel);
  return use_vectors(family, microkernel);
}

void microkernel_find_any(int family, const struct problem *problem,
                          struct microkernel *microkernel) {
  if (family == FAMILY_LIBXSMM && format_is_mixed(problem->format) && !libxsmm_admits(problem))
    family = FAMILY_AVX2;
  if (!microkernel_find(family, problem, microkernel) &&
      !microkernel_find(FAMILY_AVX2, problem, microkernel))
    microkernel_find(FAMILY_LOOPS, problem, microkernel);
}
