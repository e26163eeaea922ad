#include "tiling.h"

#include "common/arithmetic.h"

static struct tiling portable(void) {
  return (struct tiling){.tile = TILE_FMA,
                         .rows = 3,
                         .columns = 6,
                         .strips_m = 2,
                         .used_strips_m = 2,
                         .has_deep_blocks = true,
                         .strips_n = 4,
                         .piece_edge = 24};
}

static struct tiling on_matrix_cores(void) {
  return (struct tiling){.tile = TILE_MFMA,
                         .rows = 2,
                         .columns = 2,
                         .strips_m = 2,
                         .used_strips_m = 2,
                         .has_deep_blocks = true,
                         .strips_n = 4,
                         .piece_edge = 32};
}

/* Whether every piece of that many fragments is a whole one. */
static bool fills_strips(struct block_sizes sizes, int fragments) {
  return sizes.m->common_octets % fragments == 0 && sizes.n->common_octets % fragments == 0;
}

/* The quads along this axis that all pieces have, or 0 if they differ. */
static int common_quads(const struct partition *partition, int piece_edge) {
  const int quads = QUADS_OF(partition->largest), piece = piece_edge / QUAD_EDGE;
  if (quads != QUADS_OF(partition->smallest)) return 0;
  return quads <= piece ? quads : quads % piece == 0 ? piece : 0;
}

/* NVIDIA's OpenCL reports 48 KiB of shared memory, but grants a kernel that declares more all that
 * the chip has. No document promises that, so the self-check must confirm it. */
static void add_ring(struct tiling *tiling, const struct target *target) {
  tiling->producers = 4;
  tiling->stages = 32;
  tiling->has_static_ring = target->language == C_ACC_LANGUAGE_OPENCL;
  const int all = tiling->has_static_ring ? TMA_SHARED_BYTES : (int)target->shared_bytes;
  const int room = all / tiling->groups - 1024; /* the system takes that much for each group */
  tiling->ring_bytes = (room - RING_START(tiling->stages)) / 128 * 128;
}

/* The ring must hold the largest stage twice, so that one is filled while the other is read. */
static bool has_room(const struct tiling *tiling, c_smm_type type) {
  const int fragments = tiling->rows * tiling->strips_m + tiling->columns * tiling->strips_n;
  return tiling->ring_bytes >=
         2 * fragments * MMA_FRAGMENT_M * tiling->piece_edge * type_bytes(type);
}

/* A small C has only a few tiles for each compute unit, and lower ones may spread more evenly. A
 * tile's time is taken to be that of its strips, and of one more for loading B. */
static int balanced_strips(const struct tiling *tiling, const struct target *target,
                           struct block_sizes sizes) {
  const int64_t rows = MAX(1, DIVIDE_UP(sizes.m->octets, tiling->rows));
  const int64_t column_bands = DIVIDE_UP(sizes.n->octets, tiling->columns * tiling->strips_n);
  int best = tiling->strips_m;
  if (DIVIDE_UP(rows, best) * column_bands < target->compute_units) return best; /* k is cut */
  int64_t least = INT64_MAX;
  for (int strips = tiling->strips_m; strips > 1; --strips) {
    const int64_t rounds = DIVIDE_UP(DIVIDE_UP(rows, strips) * column_bands, target->compute_units);
    if (rounds * (strips + 1) >= least) continue;
    least = rounds * (strips + 1);
    best = strips;
  }
  return best;
}

static struct tiling layout(int rows, int columns, int strips_m, int strips_n, int groups) {
  return (struct tiling){.rows = rows,
                         .columns = columns,
                         .strips_m = strips_m,
                         .strips_n = strips_n,
                         .groups = groups};
}

/* The fragments of a warp, the strips of a tile, and the groups on a compute unit. They were chosen
 * on an H100, each with the most warps that still leave a thread all the registers that it needs:
 * spills are very slow beside a ring that takes nearly all of L1. */
static struct tiling layout_for(c_smm_type type, struct block_sizes sizes) {
  const int largest = MAX(sizes.m->largest, sizes.n->largest);
  if (type_parts(type) == 2)
    return fills_strips(sizes, 3) ? layout(3, 3, 2, 4, 1) : layout(2, 2, 4, 4, 1);
  if (largest <= 16) return layout(2, 4, 4, 2, 2);
  /* With an even number of strips, a block of two pieces lies in one band. */
  if (fills_strips(sizes, 4)) return layout(4, 4, largest > 32 ? 2 : 3, 4, 1);
  if (fills_strips(sizes, 3) || largest <= 32) return layout(3, 3, 4, 4, 1);
  return fills_strips(sizes, 5) ? layout(5, 5, 2, 4, 1) : layout(4, 4, 3, 4, 1);
}

static struct tiling on_tensor_cores(const struct target *target, c_smm_type type,
                                     struct block_sizes sizes) {
  struct tiling tiling = layout_for(type, sizes);
  tiling.tile = TILE_MMA;
  tiling.piece_edge = tiling.rows * MMA_FRAGMENT_M;
  tiling.has_whole_strips = tiling.rows == tiling.columns && fills_strips(sizes, tiling.rows);
  if (target->has_tma)
    add_ring(&tiling, target);
  else
    tiling.strips_m = tiling.strips_n = 2;
  tiling.used_strips_m = balanced_strips(&tiling, target, sizes);
  tiling.has_deep_blocks = sizes.k->largest > tiling.piece_edge;
  tiling.has_finite_operands = !tiling.has_whole_strips;
  tiling.row_quads = common_quads(sizes.m, tiling.piece_edge);
  tiling.depth_quads = common_quads(sizes.k, tiling.piece_edge);
  return tiling;
}

int tilings_choose(const struct target *target, c_smm_type type, struct block_sizes sizes,
                   struct tiling tilings[MAX_TILINGS]) {
  struct target without_tma = *target;
  without_tma.has_tma = false;
  int count = 0;
  if (target->tile == TILE_MMA && target->has_tma) {
    tilings[count] = on_tensor_cores(target, type, sizes);
    count += has_room(&tilings[count], type);
  }
  if (target->tile == TILE_MMA) tilings[count++] = on_tensor_cores(&without_tma, type, sizes);
  if (target->tile == TILE_MFMA) tilings[count++] = on_matrix_cores();
  tilings[count++] = portable();
  return count;
}
