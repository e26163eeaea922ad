#include "source.h"

#include "common/arithmetic.h"
#include "common/status.h"

#include <stdio.h>
#include <stdlib.h>

extern const char embedded_element_h[], embedded_share_h[], embedded_overlap_h[],
    embedded_memory_h[], embedded_warp_h[], embedded_tile_fma_h[], embedded_tile_mma_h[],
    embedded_tile_mfma_h[], embedded_flush_h[], embedded_panel_h[], embedded_window_h[],
    embedded_stage_h[], embedded_copy_threads_h[], embedded_copy_bulk_h[], embedded_plain_cl[],
    embedded_direct_cl[], embedded_staged_cl[], embedded_mixed_cl[], embedded_order_cl[],
    embedded_transpose_cl[], embedded_transpose_tiles_cl[], embedded_norms_cl[];

static void define(FILE *text, const char *name, int value) {
  fprintf(text, "#define %s %d\n", name, value);
}

static void write_element(FILE *text, const struct problem *problem,
                          const struct geometry *geometry) {
  const char *real = type_is_single(problem->type) ? "float" : "double";
  fprintf(text, "#define REAL %s\n#define ATOMIC_ADD c_acc_atomic_add_%s\n#define OFFSET %s\n",
          real, real, format_is_wide(problem->format) ? "c_acc_int64" : "int");
  define(text, "REAL_BYTES", type_real_bytes(problem->type));
  define(text, "PARTS", type_parts(problem->type));
  define(text, "THREADS", geometry->threads);
  fputs(embedded_element_h, text);
}

static void write_share(FILE *text, const struct problem *problem, int reach,
                        const struct geometry *geometry) {
  define(text, "REACH", reach);
  define(text, "MIXED", format_is_mixed(problem->format));
  define(text, "DETERMINISTIC", problem->is_deterministic);
  define(text, "B_TRANSPOSED", problem->layout == C_SMM_B_TRANSPOSED);
  define(text, "TALLIES", TALLIES);
  define(text, "OVERLAPS", geometry->overlaps);
  fputs(embedded_share_h, text);
  fputs(embedded_overlap_h, text);
}

static void write_warp(FILE *text, const struct plan *plan, const struct target *target) {
  static const char *const tiles[] = {[TILE_FMA] = embedded_tile_fma_h,
                                      [TILE_MMA] = embedded_tile_mma_h,
                                      [TILE_MFMA] = embedded_tile_mfma_h};
  define(text, "GROUPS", plan->groups);
  define(text, "ROWS", plan->rows);
  define(text, "COLUMNS", plan->columns);
  define(text, "DEPTH", plan->depth);
  define(text, "GATHER", plan->gather);
  define(text, "PREFETCH", plan->prefetch);
  define(text, "ASYNC", target->has_async_copy);
  fputs(tiles[plan->tile], text);
  fputs(embedded_memory_h, text);
  fputs(embedded_warp_h, text);
  fputs(embedded_flush_h, text);
}

static void write_shape(FILE *text, const struct problem *problem) {
  define(text, "M", problem->m);
  define(text, "N", problem->n);
  define(text, "K", problem->k);
}

static void write_stages(FILE *text, const struct plan *plan, const struct geometry *geometry) {
  define(text, "WARPS_M", plan->warps_m);
  define(text, "WARPS_N", plan->warps_n);
  define(text, "STAGES", plan->stages);
  define(text, "A_PITCH", geometry->a_pitch);
  define(text, "B_PITCH", geometry->b_pitch);
  define(text, "A_ELEMENTS", geometry->a_stage);
  define(text, "B_ELEMENTS", geometry->b_stage);
  fputs(embedded_stage_h, text);
  fputs(plan->copy == COPY_BULK ? embedded_copy_bulk_h : embedded_copy_threads_h, text);
}

struct algorithm {
  const char *entry, *text;
};

/* Each of these two writes what its algorithm needs, and returns that. */
static struct algorithm write_multiply(FILE *text, const struct plan *plan,
                                       const struct problem *problem, const struct target *target,
                                       const struct geometry *geometry) {
  write_share(text, problem, plan->reach, geometry);
  if (plan->family == FAMILY_PLAIN) return (struct algorithm){"smm_plain", embedded_plain_cl};
  write_warp(text, plan, target);
  if (plan->family != FAMILY_MIXED) write_shape(text, problem);
  if (plan->family == FAMILY_STAGED) {
    write_stages(text, plan, geometry);
    return (struct algorithm){"smm_staged", embedded_staged_cl};
  }
  fputs(embedded_panel_h, text);
  if (plan->family == FAMILY_MIXED) {
    define(text, "TEAM", plan->teams);
    define(text, "WINDOW", geometry->window);
    fputs(embedded_window_h, text);
    return (struct algorithm){"smm_mixed", embedded_mixed_cl};
  }
  define(text, "BATCH", plan->batch);
  define(text, "AHEAD", plan->ahead);
  return (struct algorithm){"smm_direct", embedded_direct_cl};
}

static struct algorithm write_other(FILE *text, const struct problem *problem,
                                    const struct target *target, const struct geometry *geometry) {
  switch (problem->operation) {
  case OPERATION_ORDER:
    write_share(text, problem, 0, geometry);
    define(text, "INDEX_BITS", ORDER_INDEX_BITS);
    define(text, "GROUPS", ORDER_GROUPS);
    return (struct algorithm){"smm_order", embedded_order_cl};
  case OPERATION_TRANSPOSE:
    write_shape(text, problem);
    define(text, "BLOCKS", geometry->teams);
    return (struct algorithm){"smm_transpose", embedded_transpose_cl};
  case OPERATION_TRANSPOSE_TILES:
    define(text, "EDGE", TRANSPOSE_TILE_EDGE);
    return (struct algorithm){"smm_transpose_tiles", embedded_transpose_tiles_cl};
  default:
    define(text, "TEAM", geometry->threads / geometry->teams);
    fprintf(text, "#define SUM %s\n#define NORM %s\n",
            target->lacks_for_double ? "float" : "double",
            problem->operation == OPERATION_FLOAT_NORMS ? "float" : "double");
    return (struct algorithm){"smm_norms", embedded_norms_cl};
  }
}

c_acc_status source_of(const struct plan *plan, const struct problem *problem,
                       const struct target *target, const struct geometry *geometry,
                       c_acc_kernel_source *source) {
  /* Not by open_memstream, which drops text without an error when it cannot grow. */
  enum { CAPACITY = 96 << 10 }; /* more than all kernel files together */
  char *buffer = malloc(CAPACITY);
  FILE *text = buffer ? fmemopen(buffer, CAPACITY, "w") : NULL;
  if (!text) {
    free(buffer);
    return FAIL_NO_HOST_MEMORY();
  }
  const bool multiplies = problem->operation == OPERATION_MULTIPLY;
  write_element(text, problem, geometry);
  const struct algorithm algorithm = multiplies
                                         ? write_multiply(text, plan, problem, target, geometry)
                                         : write_other(text, problem, target, geometry);
  fputs(algorithm.text, text);
  const bool has_failed = ferror(text);
  if (fclose(text) != 0 || has_failed) {
    free(buffer);
    return FAIL_NO_HOST_MEMORY();
  }
  const bool awaits_previous = multiplies
                                   ? problem->is_deterministic && plan->family != FAMILY_PLAIN
                                   : problem->operation != OPERATION_ORDER;
  *source = (c_acc_kernel_source){.size = sizeof *source,
                                  .text = buffer,
                                  .entry = algorithm.entry,
                                  .shared_bytes = geometry->shared_bytes,
                                  .flags = awaits_previous ? C_ACC_KERNEL_EARLY_START : 0};
  return C_ACC_SUCCESS;
}
