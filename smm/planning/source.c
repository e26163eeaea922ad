#include "source.h"

#include "smm/base/kernel_source.h"

static void define_share(struct constants *constants, const struct plan *plan,
                         const struct problem *problem) {
  define(constants, "REACH", plan->reach);
  define(constants, "B_TRANSPOSED", problem->layout == C_SMM_B_TRANSPOSED);
  define(constants, "COUNTERS", COUNTERS);
}

static void define_warp(struct constants *constants, const struct plan *plan,
                        const struct target *target) {
  define(constants, "TILE", plan->tile);
  define(constants, "GROUPS", plan->groups);
  define(constants, "ROWS", plan->rows);
  define(constants, "COLUMNS", plan->columns);
  define(constants, "DEPTH", plan->depth);
  define(constants, "GATHER", plan->gather);
  define(constants, "PREFETCH", plan->prefetch);
  define(constants, "ANY_SHAPE", plan->family == FAMILY_MIXED);
  define(constants, "ASYNC", target->has_async_copy);
}

static void define_shape(struct constants *constants, const struct problem *problem) {
  define(constants, "M", problem->m);
  define(constants, "N", problem->n);
  define(constants, "K", problem->k);
}

static void define_stages(struct constants *constants, const struct plan *plan,
                          const struct geometry *geometry) {
  define(constants, "WARPS_M", plan->warps_m);
  define(constants, "WARPS_N", plan->warps_n);
  define(constants, "STAGES", plan->stages);
  define(constants, "BULK", plan->copy == COPY_BULK);
  define(constants, "A_PITCH", geometry->a_pitch);
  define(constants, "B_PITCH", geometry->b_pitch);
  define(constants, "A_ELEMENTS", geometry->a_stage);
  define(constants, "B_ELEMENTS", geometry->b_stage);
}

struct algorithm {
  const char *file, *entry;
};

/* Defines the constants that the algorithm needs, and returns it. */
static struct algorithm define_algorithm(struct constants *constants, const struct plan *plan,
                                         const struct problem *problem, const struct target *target,
                                         const struct geometry *geometry) {
  if (problem->operation == OPERATION_ORDER) {
    define(constants, "INDEX_BITS", ORDER_INDEX_BITS);
    define(constants, "GROUPS", ORDER_GROUPS);
    return (struct algorithm){"order.cl", "smm_order"};
  }
  if (problem->operation == OPERATION_BIN) {
    define(constants, "GROUPS", BIN_GROUPS);
    return (struct algorithm){"bins.cl", "smm_bins"};
  }
  define_share(constants, plan, problem);
  if (plan->family == FAMILY_PLAIN) return (struct algorithm){"plain.cl", "smm_plain"};
  define_warp(constants, plan, target);
  if (plan->family == FAMILY_MIXED) {
    define(constants, "TEAM", plan->teams);
    define(constants, "WINDOW", geometry->window);
    return (struct algorithm){"mixed.cl", "smm_mixed"};
  }
  define_shape(constants, problem);
  if (plan->family == FAMILY_STAGED) {
    define_stages(constants, plan, geometry);
    return (struct algorithm){"staged.cl", "smm_staged"};
  }
  define(constants, "BATCH", plan->batch);
  define(constants, "AHEAD", plan->ahead);
  return (struct algorithm){"direct.cl", "smm_direct"};
}

c_acc_status source_of(const struct plan *plan, const struct problem *problem,
                       const struct target *target, const struct geometry *geometry,
                       c_acc_kernel_source *source) {
  struct constants constants;
  constants_start(&constants, problem->type, format_is_wide(problem->format), geometry->threads);
  define(&constants, "MIXED", format_is_mixed(problem->format));
  define(&constants, "COMPACT", problem->format == C_SMM_MIXED_COMPACT);
  define(&constants, "DETERMINISTIC", problem->is_deterministic);
  define(&constants, "OVERLAPS", geometry->overlaps);
  const struct algorithm algorithm = define_algorithm(&constants, plan, problem, target, geometry);
  /* A deterministic stack's kernel starts early, and waits for the sort itself. */
  const bool awaits_previous = problem->is_deterministic && plan->family != FAMILY_PLAIN;
  *source = (c_acc_kernel_source){.size = sizeof *source,
                                  .entry = algorithm.entry,
                                  .shared_bytes = geometry->shared_bytes,
                                  .flags = awaits_previous ? C_ACC_KERNEL_EARLY_START : 0};
  /* Without it, an atomic addition is a loop of compare-and-swap. */
  if (target->is_amd && !problem->has_fine_grained_c) source->options = "-munsafe-fp-atomics";
  return kernel_source_text(&constants, algorithm.file, &source->text);
}
