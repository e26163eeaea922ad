/* Estimates the registers that a plan needs. The heuristic and the tuner size their plans by it. */
#ifndef SMM_REGISTERS_H
#define SMM_REGISTERS_H

#include "geometry.h"

enum { SPARE_REGISTERS = 44 /* that a thread needs besides its fragments */ };

/* Of one thread, which holds its part of C and `steps` steps of A and B. A real takes two. */
static inline int plan_registers(const struct plan *plan, const struct problem *problem,
                                 int steps) {
  const struct fragment fragment = fragment_of(plan->tile);
  const int sums = fragment.m * fragment.n / fragment.lanes * plan->rows * plan->columns;
  const int loads = steps * (plan->rows + plan->columns);
  return 2 * type_parts(problem->type) * (sums + loads) + SPARE_REGISTERS;
}

/* The warps that fit on a compute unit, whose registers are split among its schedulers. */
static inline int resident_warps(int thread_registers) {
  const int scheduler_registers = NVIDIA_UNIT_REGISTERS / NVIDIA_UNIT_SCHEDULERS;
  return scheduler_registers / (NVIDIA_LANES * thread_registers) * NVIDIA_UNIT_SCHEDULERS;
}

#endif
