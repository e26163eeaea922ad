#include "geometry.h"

#include "common/arithmetic.h"
#include "common/status.h"

enum {
  PLAIN_THREADS = 128,
  STREAMING_THREADS = 256,
  THREAD_ELEMENTS = 8, /* that each thread of a streaming kernel loads at once */
  NORM_TEAM = 32,
  MAX_WINDOW = 256,
  BULK_STATE_BYTES = 128,
  MAX_FRAGMENTS = 512 /* in registers; far past what pays, it bounds the time to compile */
};

struct fragment fragment_of(int tile) {
  static const struct fragment fragments[] = {
      [TILE_FMA] = {8, 4, 1, 32}, [TILE_MMA] = {8, 8, 4, 32}, [TILE_MFMA] = {16, 16, 4, 64}};
  return fragments[tile];
}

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
  const size_t each = 3 * sizeof(uint32_t) + format_entry_bytes(problem->format);
  geometry->shared_bytes += (size_t)geometry->window * each + 16;
  return C_ACC_SUCCESS;
}

/* The copy engine rounds each column out to 16 bytes, and keeps its place within those. */
static int pitch_of(const struct plan *plan, const struct problem *problem, int edge, int covered) {
  if (covered >= edge || plan->copy != COPY_BULK) return MIN(edge, covered);
  const int unit = 16 / type_bytes(problem->type);
  return covered + edge % unit + (unit == 1 ? 0 : unit);
}

/* The slices of SLICE in kernels/stage.h, and what the last warp reads past the tile's edge. */
static int panel_elements(const struct plan *plan, const struct problem *problem, int pitch,
                          int covered) {
  const int slices = fragment_of(plan->tile).k, element = type_bytes(problem->type);
  const int steps = MIN(plan->depth, DIVIDE_UP(problem->k, slices));
  const int slice_bytes = (steps * pitch * element + 47) / 64 * 64 + 32;
  return DIVIDE_UP(slices * slice_bytes + MAX(0, covered - pitch) * element, 128) * 128 / element;
}

static c_acc_status shape_staged(const struct plan *plan, const struct problem *problem,
                                 const struct target *target, struct geometry *geometry) {
  const struct fragment fragment = fragment_of(plan->tile);
  const int covered_m = plan->warps_m * plan->rows * fragment.m;
  const int covered_n = plan->warps_n * plan->columns * fragment.n;
  *geometry = (struct geometry){.threads = plan->warps_m * plan->warps_n * fragment.lanes,
                                .teams = 1,
                                .tiles = count_tiles(problem, covered_m, covered_n),
                                .a_pitch = pitch_of(plan, problem, problem->m, covered_m),
                                .b_pitch = pitch_of(plan, problem, problem->n, covered_n)};
  geometry->a_stage = panel_elements(plan, problem, geometry->a_pitch, covered_m);
  geometry->b_stage = panel_elements(plan, problem, geometry->b_pitch, covered_n);
  geometry->shared_bytes = (size_t)plan->stages * (size_t)(geometry->a_stage + geometry->b_stage) *
                           (size_t)type_bytes(problem->type);
  if (problem->layout == C_SMM_B_NORMAL &&
      MIN(problem->k, plan->depth * fragment.k) > geometry->threads)
    return unfit("to transpose B, a group needs a thread for each row of a panel");
  if (plan->copy != COPY_BULK) return C_ACC_SUCCESS;

  geometry->shared_bytes += BULK_STATE_BYTES;
  if (!target->has_bulk_copy) return unfit("the device has no bulk copies");
  if (plan->tile != TILE_MMA || problem->layout != C_SMM_B_TRANSPOSED)
    return unfit("bulk copies need the mma tile and B transposed");
  return C_ACC_SUCCESS;
}

static c_acc_status shape_fast(const struct plan *plan, const struct problem *problem,
                               const struct target *target, struct geometry *geometry) {
  if (plan->tile == TILE_MMA && !target->has_mma) return unfit("the device has no mma tile");
  if (plan->tile == TILE_MFMA && !target->has_mfma) return unfit("the device has no mfma tile");
  if (plan->prefetch && !target->has_bulk_copy) return unfit("prefetch needs bulk copies");
  if (format_is_mixed(problem->format) != (plan->family == FAMILY_MIXED))
    return unfit("mixed stacks, and only they, take the family mixed");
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

size_t transposed_block_bytes(const struct problem *problem) {
  return (size_t)(problem->m | 1) * (size_t)problem->n * (size_t)type_bytes(problem->type);
}

static struct geometry shape_other(const struct problem *problem, const struct target *target) {
  struct geometry geometry = {.threads = MIN(STREAMING_THREADS, target->group_threads), .teams = 1};
  if (problem->operation == OPERATION_ORDER) {
    geometry.threads = MIN(1024, target->group_threads);
    geometry.overlaps = target->has_early_start;
  } else if (problem->operation == OPERATION_TRANSPOSE) {
    const int elements = problem->m * problem->n;
    const size_t block_bytes = transposed_block_bytes(problem);
    /* Few large blocks fit on a compute unit, so each needs more threads to keep memory busy. */
    while (2 * geometry.threads <= MIN(1024, target->group_threads) &&
           block_bytes > 128 * (size_t)geometry.threads)
      geometry.threads *= 2;
    const size_t filling = (size_t)(THREAD_ELEMENTS * geometry.threads / elements);
    geometry.teams = (int)MAX(1, MIN(filling, target->shared_bytes / block_bytes));
    geometry.shared_bytes = (size_t)geometry.teams * block_bytes;
  } else if (problem->m == FEW_BLOCKS) {
    geometry.threads = MIN(1024, target->group_threads);
  } else if (problem->operation != OPERATION_TRANSPOSE_TILES) {
    geometry.teams = MAX(1, geometry.threads / NORM_TEAM);
  }
  return geometry;
}

c_acc_status geometry_of(const struct plan *plan, const struct problem *problem,
                         const struct target *target, struct geometry *geometry) {
  const bool needs_double =
      !type_is_single(problem->type) || problem->operation == OPERATION_DOUBLE_NORMS;
  if (needs_double && target->lacks_for_double)
    return FAIL(C_ACC_ERROR_UNSUPPORTED, "double precision needs %s, which the device lacks",
                target->lacks_for_double);
  if (problem->operation == OPERATION_MULTIPLY)
    TRY(shape_multiply(plan, problem, target, geometry));
  else
    *geometry = shape_other(problem, target);
  if (geometry->threads > target->group_threads)
    return FAIL(C_ACC_ERROR_UNSUPPORTED, "it needs %d threads in a group; the device allows %d",
                geometry->threads, target->group_threads);
  if (geometry->shared_bytes > target->shared_bytes)
    return FAIL(C_ACC_ERROR_UNSUPPORTED, "it needs %zu bytes of shared memory; the device has %zu",
                geometry->shared_bytes, target->shared_bytes);
  return C_ACC_SUCCESS;
}
