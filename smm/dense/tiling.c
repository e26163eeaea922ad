#include "tiling.h"

#include "common/arithmetic.h"
#include "smm/base/kernel_source.h"

/* `speed` is the share of the peak that such tiles can reach. For each step along k, a tile reads
 * m + n elements from L2. An H100 delivers too few of those for real tiles below about 96 by 96.
 * A complex element brings four times the arithmetic for twice the bytes, and takes twice the
 * registers. */
static const struct shape {
  int m, n, warps_m, warps_n, groups;
  double speed;
} shapes[2][TILE_SIZES] = {{{128, 128, 2, 4, 1, 1},
                            {64, 64, 2, 2, 3, 0.7},
                            {32, 32, 2, 2, 4, 0.35},
                            {16, 16, 1, 1, 12, 0.18}},
                           {{128, 64, 4, 2, 1, 1},
                            {64, 32, 2, 2, 3, 0.8},
                            {32, 32, 2, 2, 3, 0.65},
                            {16, 16, 1, 1, 8, 0.35}}};

enum {
  CPU_TILE = 2, /* OpenCL on a CPU compiles slowly and gains little, so it gets one size */
  PLAIN_EDGE = 8,
  RESERVED_SHARED_BYTES = 1024, /* that a driver may take of each group */
  FIXED_DEPTH = 32,      /* starting a tile and storing it take as long as so many steps along k */
  LEAST_SLICE = 256,     /* of k */
  JOINING_WORK = 1 << 19 /* the multiply-adds of one compute unit in the time of a second launch */
};

/* The chips with mma also have cp.async. OpenCL cannot give it an address in shared memory. */
static bool copies_async(const struct target *target) {
  return target->has_mma && target->language != C_ACC_LANGUAGE_OPENCL;
}

static size_t panel_elements(const struct tiling *tiling, int edge, bool runs_along_k) {
  return (size_t)(runs_along_k ? edge * (tiling->panel + tiling->depth_padding)
                               : tiling->panel * (edge + tiling->edge_padding));
}

/* Takes the deepest pipeline with which all groups fit a compute unit, or else the shallowest. */
static bool fit_stages(const struct product *product, const struct target *target,
                       struct tiling *tiling) {
  static const struct {
    int panel, stages;
  } pipelines[] = {{16, 4}, {16, 3}, {16, 2}, {8, 4}, {8, 3}, {8, 2}};
  const bool is_async = copies_async(target);
  /* The fma tile unrolls four times the steps, and a panel that is held takes registers. */
  const int most_panel =
      target->tile == TILE_MFMA || (target->tile == TILE_MMA && is_async) ? 16 : 8;
  for (size_t i = 0; i < COUNT_OF(pipelines); ++i) {
    if (pipelines[i].panel > most_panel || (pipelines[i].stages > 2 && !is_async)) continue;
    tiling->panel = pipelines[i].panel;
    tiling->stages = pipelines[i].stages;
    tiling->shared_bytes = (size_t)(tiling->stages * type_bytes(product->type)) *
                           (panel_elements(tiling, tiling->m, product->transa != C_SMM_OP_N) +
                            panel_elements(tiling, tiling->n, product->transb == C_SMM_OP_N));
    if ((tiling->shared_bytes + RESERVED_SHARED_BYTES) * (size_t)tiling->groups <=
        target->shared_bytes)
      return true;
  }
  return tiling->shared_bytes + RESERVED_SHARED_BYTES <= target->shared_bytes;
}

int plain_threads(const struct target *target) {
  return MIN(PLAIN_EDGE * PLAIN_EDGE, target->group_threads);
}

bool tiling_of_size(int size, const struct product *product, const struct target *target,
                    struct tiling *tiling) {
  if (size == PLAIN_TILE) {
    *tiling = (struct tiling){size, PLAIN_EDGE, PLAIN_EDGE, .threads = plain_threads(target),
                              .slices = 1};
    return true;
  }
  const struct shape shape = shapes[type_parts(product->type) - 1][size];
  /* The mma tile reads four lines at once, 32 bytes of each if they run along the edge, and four
   * elements otherwise. These paddings put them in different banks, and keep lines aligned for
   * wide copies. The other tiles read one element of many lines. */
  const bool pads_by_four = target->tile == TILE_MMA || copies_async(target);
  *tiling = (struct tiling){size,
                            shape.m,
                            shape.n,
                            shape.warps_m,
                            shape.warps_n,
                            shape.groups,
                            shape.warps_m * shape.warps_n * fragment_of(target->tile).lanes,
                            .edge_padding = 32 / type_bytes(product->type),
                            .depth_padding = pads_by_four ? 4 : 1,
                            .slices = 1};
  return tiling->threads <= target->group_threads && fit_stages(product, target, tiling);
}

/* In multiply-adds of one compute unit at its peak. The tiles of a batch run in whole waves, while
 * those of a group start with the deepest and so end close together. */
static double estimate(const struct tiling *tiling, const struct product *product,
                       struct totals totals, int units) {
  const double step =
      tiling->m * tiling->n / shapes[type_parts(product->type) - 1][tiling->size].speed;
  const double longest = totals.greatest_depth / tiling->slices + FIXED_DEPTH;
  if (product->members)
    return step * MAX(longest, (totals.depth + FIXED_DEPTH * totals.tiles) / units);
  return step * longest * ceil(totals.tiles * tiling->slices / units) +
         (tiling->slices > 1 ? JOINING_WORK : 0);
}

struct tiling tiling_choose(const struct product *product, const struct target *target) {
  const int units = MAX(1, target->compute_units);
  struct tiling best, tried;
  tiling_of_size(PLAIN_TILE, product, target, &best);
  double least = INFINITY;
  for (int size = 0; size < TILE_SIZES; ++size) {
    if ((!target->is_gpu && size != CPU_TILE) || !tiling_of_size(size, product, target, &tried))
      continue;
    const struct totals totals = product_totals(product, tried.m, tried.n);
    const double filling = units * tried.groups / totals.tiles;
    const int choices[] = {1, (int)MIN(filling, (double)product->sizes.k / LEAST_SLICE)};
    for (int i = 0; i < (choices[1] > 1 ? 2 : 1); ++i) {
      tried.slices = choices[i];
      const double time = estimate(&tried, product, totals, units);
      if (time >= least) continue;
      least = time;
      best = tried;
    }
  }
  return best;
}

static c_acc_kernel_source source_named(const char *entry, size_t shared_bytes) {
  return (c_acc_kernel_source){.size = sizeof(c_acc_kernel_source),
                               .entry = entry,
                               .shared_bytes = shared_bytes,
                               .flags = C_ACC_KERNEL_EARLY_START};
}

c_acc_status tiling_source(const struct tiling *tiling, const struct product *product,
                           const struct target *target, c_acc_kernel_source *source) {
  const bool is_plain = tiling->size == PLAIN_TILE;
  *source = source_named(is_plain ? "smm_gemm_plain" : "smm_gemm", tiling->shared_bytes);
  struct constants constants;
  constants_start(&constants, product->type, true, tiling->threads);
  define(&constants, "TRANSA", (int)product->transa);
  define(&constants, "TRANSB", (int)product->transb);
  define(&constants, "TILE_M", tiling->m);
  define(&constants, "TILE_N", tiling->n);
  if (is_plain) return kernel_source_text(&constants, "gemm_plain.cl", &source->text);

  const struct fragment fragment = fragment_of(target->tile);
  define(&constants, "TILE", target->tile);
  define(&constants, "ROWS", tiling->m / tiling->warps_m / fragment.m);
  define(&constants, "COLUMNS", tiling->n / tiling->warps_n / fragment.n);
  define(&constants, "WARPS_M", tiling->warps_m);
  define(&constants, "GROUPS", tiling->groups);
  define(&constants, "PANEL", tiling->panel);
  define(&constants, "STAGES", tiling->stages);
  define(&constants, "EDGE_PADDING", tiling->edge_padding);
  define(&constants, "DEPTH_PADDING", tiling->depth_padding);
  define(&constants, "COPIES_ASYNC", copies_async(target));
  return kernel_source_text(&constants, "gemm.cl", &source->text);
}

c_acc_status slices_source(c_smm_type type, const struct target *target,
                           c_acc_kernel_source *source) {
  *source = source_named("smm_gemm_slices", 0);
  struct constants constants;
  constants_start(&constants, type, true, plain_threads(target));
  return kernel_source_text(&constants, "gemm_slices.cl", &source->text);
}
