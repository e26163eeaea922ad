#include "tiling.h"

#include "common/arithmetic.h"

struct tiling tiling_portable(void) {
  return (struct tiling){
      .tile = TILE_FMA, .rows = 3, .columns = 6, .strips_m = 2, .strips_n = 4, .piece_edge = 24};
}

static struct tiling on_matrix_cores(c_smm_type type) {
  (void)type;
  return (struct tiling){
      .tile = TILE_MFMA, .rows = 2, .columns = 2, .strips_m = 2, .strips_n = 4, .piece_edge = 32};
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

static void add_ring(struct tiling *tiling, const struct target *target, c_smm_type type) {
  const int room = (int)target->shared_bytes;
  tiling->producers = 4;
  tiling->groups = 1;
  tiling->stages = 32;
  tiling->ring_bytes = (room - bytes_beside_ring(tiling->stages, type)) / 128 * 128;
}

static struct tiling on_tensor_cores(const struct target *target, c_smm_type type,
                                     struct block_sizes sizes) {
  const bool is_complex = type_parts(type) == 2;
  const int fragments = is_complex || (fills_strips(sizes, 3) && !fills_strips(sizes, 4)) ? 3 : 4;
  struct tiling tiling = {.tile = TILE_MMA,
                          .rows = fragments,
                          .columns = fragments,
                          .strips_n = 4,
                          .piece_edge = fragments * MMA_FRAGMENT_M,
                          .has_whole_strips = fills_strips(sizes, fragments)};
  tiling.strips_m = fragments == 3 && !is_complex ? 6 : 3;
  if (target->has_bulk_copy)
    add_ring(&tiling, target, type);
  else
    tiling.strips_m = is_complex ? 3 : 4;

  tiling.row_quads = common_quads(sizes.m, tiling.piece_edge);
  tiling.depth_quads = common_quads(sizes.k, tiling.piece_edge);
  return tiling;
}

struct tiling tiling_choose(const struct target *target, c_smm_type type,
                            struct block_sizes sizes) {
  if (target->tile == TILE_MMA) return on_tensor_cores(target, type, sizes);
  return target->tile == TILE_MFMA ? on_matrix_cores(type) : tiling_portable();
}
