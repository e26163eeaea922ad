#include "geometry.h"

#include "common/arithmetic.h"
#include "common/status.h"

enum {
  PLAIN_THREADS = 128,
  ORDER_THREADS = 1024,
  MAX_WINDOW = 256,
  BULK_STATE_BYTES = BANK_ROW_BYTES, /* as COPY_STATE_ELEMENTS in kernels/copy_bulk.h */
  GROUP_RESERVED_BYTES = 1024,       /* of shared memory, which the hardware keeps for each group */
  MAX_FRAGMENTS = 512 /* in registers; far past what pays, it bounds the time to compile */
};

static c_acc_status unfit(const char *reason) {
  return FAIL(C_ACC_ERROR_UNSUPPORTED, "%s", reason);
}

static int count_tiles(const struct problem *problem, int tile_m, int tile_n) {
  return DIVIDE_UP(problem->m, tile_m) * DIVIDE_UP(problem->n, tile_n);
}

static c_acc_status shape_direct(const struct plan *plan, const struct problem *problem,
                                 struct geometry *geometry) {
  const struct fragment fragment = fragment_of(plan->tile);
  if (plan->batch > 1 && plan->depth * fragment.k < problem->k)
    return unfit("a batch needs a depth that covers all of k");
  if (plan->gather && plan->tile != TILE_MMA) return unfit("gather needs the mma tile");
  if (plan->gather > plan->columns) return unfit("gather is more than the columns");
  const int gathered = plan->warps * plan->gather * plan->rows * fragment.m * fragment.n;
  *geometry = (struct geometry){
      .threads = plan->warps * fragment.lanes,
      .teams = plan->warps,
      .tiles = count_tiles(problem, plan->rows * fragment.m, plan->columns * fragment.n),
      .tile_elements = plan->rows * fragment.m * plan->columns * fragment.n,
      .shared_bytes = (size_t)gathered * (size_t)type_bytes(problem->type)};
  return C_ACC_SUCCESS;
}

static c_acc_status shape_mixed(const struct plan *plan, const struct problem *problem,
                                struct geometry *geometry) {
  if (plan->warps % plan->teams) return unfit("the warps are not a multiple of the teams");
  TRY(shape_direct(plan, problem, geometry));
  geometry->teams = 1;
  geometry->tile_elements *= plan->teams;
  geometry->window = MIN(geometry->threads, MAX_WINDOW);
  /* As in kernels/window.h. */
  const size_t each = 3 * sizeof(uint32_t) + 6 * format_index_bytes(problem->format);
  geometry->shared_bytes += (size_t)geometry->window * each + 16;
  return C_ACC_SUCCESS;
}

/* The TMA rounds each column out to 16 bytes, and keeps its place within those. */
static int pitch_of(const struct plan *plan, const struct problem *problem, int edge, int covered) {
  if (covered >= edge || plan->copy != COPY_BULK) return MIN(edge, covered);
  const int unit = BULK_UNIT_BYTES / type_bytes(problem->type);
  return covered + edge % unit + (unit == 1 ? 0 : unit);
}

/* The slices of SLICE in kernels/stage.h, and what the last warp reads past the tile's edge. */
static int panel_elements(const struct plan *plan, const struct problem *problem, int pitch,
                          int covered) {
  const int slices = fragment_of(plan->tile).k, element = type_bytes(problem->type);
  const int steps = MIN(plan->depth, DIVIDE_UP(problem->k, slices));
  const int slice_bytes = (steps * pitch * element + 47) / 64 * 64 + 32;
  return DIVIDE_UP(slices * slice_bytes + MAX(0, covered - pitch) * element, BANK_ROW_BYTES) *
         BANK_ROW_BYTES / element;
}

static size_t ring_bytes(const struct plan *plan, const struct problem *problem,
                         const struct geometry *geometry) {
  return (size_t)plan->stages * (size_t)(geometry->a_stage + geometry->b_stage) *
             (size_t)type_bytes(problem->type) +
         (plan->copy == COPY_BULK ? BULK_STATE_BYTES : 0);
}

/* The columns of a B that is stored k x n. If their slices have an odd length, the lanes of a load
 * never meet in a bank. That padding is left out where it would cost a group its place. */
static void shape_columns_of_b(const struct plan *plan, const struct problem *problem,
                               const struct target *target, int covered_n,
                               struct geometry *geometry) {
  const int slices = fragment_of(plan->tile).k, element = type_bytes(problem->type);
  const int steps = MIN(plan->depth, DIVIDE_UP(problem->k, slices));
  for (int length = steps | 1; length >= steps; --length) {
    geometry->b_pitch = slices * length;
    const int bytes = MIN(problem->n, covered_n) * geometry->b_pitch * element;
    geometry->b_stage = DIVIDE_UP(bytes, BANK_ROW_BYTES) * BANK_ROW_BYTES / element;
    const size_t needed = (size_t)plan->groups * ring_bytes(plan, problem, geometry) +
                          (size_t)(plan->groups - 1) * GROUP_RESERVED_BYTES;
    if (needed <= target->shared_bytes) return;
  }
}

static c_acc_status shape_staged(const struct plan *plan, const struct problem *problem,
                                 const struct target *target, struct geometry *geometry) {
  const struct fragment fragment = fragment_of(plan->tile);
  const int covered_m = plan->warps_m * plan->rows * fragment.m;
  const int covered_n = plan->warps_n * plan->columns * fragment.n;
  *geometry = (struct geometry){.threads = plan->warps_m * plan->warps_n * fragment.lanes,
                                .teams = 1,
                                .tiles = count_tiles(problem, covered_m, covered_n),
                                .a_pitch = pitch_of(plan, problem, problem->m, covered_m)};
  geometry->a_stage = panel_elements(plan, problem, geometry->a_pitch, covered_m);
  if (problem->layout == C_SMM_B_TRANSPOSED) {
    geometry->b_pitch = pitch_of(plan, problem, problem->n, covered_n);
    geometry->b_stage = panel_elements(plan, problem, geometry->b_pitch, covered_n);
  } else {
    if (MIN(problem->k, plan->depth * fragment.k) > geometry->threads)
      return unfit("with B stored k x n, a group needs a thread for each row of a panel");
    shape_columns_of_b(plan, problem, target, covered_n, geometry);
  }
  geometry->shared_bytes = ring_bytes(plan, problem, geometry);
  if (plan->copy != COPY_BULK) return C_ACC_SUCCESS;
  if (!target->has_bulk_copy) return unfit("the device has no bulk copies");
  return plan->tile == TILE_MMA ? C_ACC_SUCCESS : unfit("bulk copies need the mma tile");
}

static c_acc_status shape_fast(const struct plan *plan, const struct problem *problem,
                               const struct target *target, struct geometry *geometry) {
  if (plan->tile == TILE_MMA && !target->has_mma) return unfit("the device has no mma tile");
  if (plan->tile == TILE_MFMA && !target->has_mfma) return unfit("the device has no mfma tile");
  if (plan->prefetch && !target->has_bulk_copy) return unfit("prefetch needs bulk copies");
  if (format_is_mixed(problem->format) && plan->family != FAMILY_MIXED)
    return unfit("a mixed stack takes only the families mixed and plain");
  const int loaded = plan->family == FAMILY_STAGED ? 1 : plan->batch * plan->depth;
  if (plan->rows * plan->columns + loaded * (plan->rows + plan->columns) > MAX_FRAGMENTS)
    return unfit("its fragments are far too many for the registers");
  if (plan->family == FAMILY_MIXED) return shape_mixed(plan, problem, geometry);
  return plan->family == FAMILY_STAGED ? shape_staged(plan, problem, target, geometry)
                                       : shape_direct(plan, problem, geometry);
}

static c_acc_status shape_multiply(const struct plan *plan, const struct problem *problem,
                                   const struct target *target, struct geometry *geometry) {
  if (plan->family >= FAMILY_LOOPS) return unfit("that family runs on the host only");
  if (plan->family != FAMILY_PLAIN) {
    TRY(shape_fast(plan, problem, target, geometry));
    geometry->overlaps = target->has_early_start && !problem->is_deterministic;
    return C_ACC_SUCCESS;
  }
  const int threads = MIN(PLAIN_THREADS, target->group_threads);
  *geometry = (struct geometry){.threads = threads, .teams = 1, .tile_elements = threads};
  return C_ACC_SUCCESS;
}

c_acc_status geometry_of(const struct plan *plan, const struct problem *problem,
                         const struct target *target, struct geometry *geometry) {
  if (!type_is_single(problem->type)) TRY(target_require_double(target));
  if (problem->operation == OPERATION_MULTIPLY)
    TRY(shape_multiply(plan, problem, target, geometry));
  else
    *geometry = (struct geometry){.threads = MIN(ORDER_THREADS, target->group_threads),
                                  .teams = 1,
                                  .overlaps = target->has_early_start &&
                                              problem->operation == OPERATION_ORDER};
  if (geometry->threads > target->group_threads)
    return FAIL(C_ACC_ERROR_UNSUPPORTED, "it needs %d threads in a group; the device allows %d",
                geometry->threads, target->group_threads);
  if (geometry->shared_bytes > target->shared_bytes)
    return FAIL(C_ACC_ERROR_UNSUPPORTED, "it needs %zu bytes of shared memory; the device has %zu",
                geometry->shared_bytes, target->shared_bytes);
  return C_ACC_SUCCESS;
}
