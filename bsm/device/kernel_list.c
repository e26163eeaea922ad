#include "kernel_list.h"

#include "c_bsm.h"
#include "common/kernel_constants.h"

extern const struct kernel_file bsm_kernel_files[];

_Static_assert((int)SYMMETRY_NONE == C_BSM_GENERAL && (int)SYMMETRY_HERMITIAN == C_BSM_HERMITIAN,
               "the kernels are given a c_bsm_symmetry");

enum { BY_TYPE = 1, BY_WIDE_THREADS = 2, BY_TILING = 4 };

static const struct {
  const char *file, *entry;
  int varies;
} kernels[KERNEL_COUNT] = {
    [KERNEL_SUM_SPANS] = {"scan.cl", "bsm_sum_spans", 0},
    [KERNEL_SCAN] = {"scan.cl", "bsm_scan", 0},
    [KERNEL_COUNT_KEYS] = {"buckets.cl", "bsm_count_keys", 0},
    [KERNEL_FILL_BUCKETS] = {"buckets.cl", "bsm_fill_buckets", 0},
    [KERNEL_SORT_BUCKETS] = {"buckets.cl", "bsm_sort_buckets", 0},
    [KERNEL_MEASURE_ROWS] = {"rows.cl", "bsm_measure_rows", 0},
    [KERNEL_WRITE_ROWS] = {"rows.cl", "bsm_write_rows", 0},
    [KERNEL_READ_PLACES] = {"index.cl", "bsm_read_places", 0},
    [KERNEL_READ_OFFSETS] = {"index.cl", "bsm_read_offsets", 0},
    [KERNEL_ADD_ONE] = {"index.cl", "bsm_add_one", 0},
    [KERNEL_MEASURE_KEPT] = {"compact.cl", "bsm_measure_kept", 0},
    [KERNEL_LIST_KEPT] = {"compact.cl", "bsm_list_kept", 0},
    [KERNEL_MOVE_BLOCKS] = {"move.cl", "bsm_move_blocks", BY_TYPE},
    [KERNEL_SUM_BLOCKS] = {"move.cl", "bsm_sum_blocks", BY_TYPE},
    [KERNEL_FOLD_BLOCKS] = {"move.cl", "bsm_fold_blocks", BY_TYPE},
    [KERNEL_FOLD_INDEX] = {"triangle.cl", "bsm_fold_index", 0},
    [KERNEL_UNFOLD_INDEX] = {"triangle.cl", "bsm_unfold_index", 0},
    [KERNEL_LIST_COLUMNS] = {"triangle.cl", "bsm_list_columns", 0},
    [KERNEL_LINK_BLOCKS] = {"links.cl", "bsm_link_blocks", 0},
    [KERNEL_LIST_OVERLAPS] = {"links.cl", "bsm_list_overlaps", 0},
    [KERNEL_SCREEN] = {"combine.cl", "bsm_screen", BY_TYPE},
    [KERNEL_COMBINE] = {"combine.cl", "bsm_combine", BY_TYPE},
    [KERNEL_SCALE] = {"combine.cl", "bsm_scale", BY_TYPE},
    [KERNEL_CONVERT] = {"combine.cl", "bsm_convert", BY_TYPE},
    [KERNEL_CHANGE_DIAGONAL] = {"combine.cl", "bsm_change_diagonal", BY_TYPE},
    [KERNEL_MOVE_OVERLAPS] = {"combine.cl", "bsm_move_overlaps", BY_TYPE},
    [KERNEL_REDUCE] = {"reduce.cl", "bsm_reduce", BY_TYPE},
    [KERNEL_SUM_DIAGONAL] = {"reduce.cl", "bsm_sum_diagonal", BY_TYPE},
    [KERNEL_BLOCK_NORMS] = {"reduce.cl", "bsm_block_norms", BY_TYPE},
    [KERNEL_SUM_ROWS] = {"reduce.cl", "bsm_sum_rows", BY_TYPE},
    [KERNEL_SMOOTH] = {"order.cl", "bsm_smooth", 0},
    [KERNEL_RELABEL] = {"order.cl", "bsm_relabel", 0},
    [KERNEL_FIND_NEAREST] = {"order.cl", "bsm_find_nearest", 0},
    [KERNEL_MERGE] = {"order.cl", "bsm_merge", 0},
    [KERNEL_COUNT_QUADS] = {"pack.cl", "bsm_count_quads", BY_TYPE},
    [KERNEL_PACK] = {"pack.cl", "bsm_pack", BY_TYPE},
    [KERNEL_FIND_SLABS] = {"panels.cl", "bsm_find_slabs", 0},
    [KERNEL_PANELS_OF_A] = {"panels.cl", "bsm_panels_of_a", 0},
    [KERNEL_PANELS_OF_B] = {"panels.cl", "bsm_panels_of_b", 0},
    [KERNEL_COUNT_TILES] = {"tiles.cl", "bsm_count_tiles", BY_WIDE_THREADS},
    [KERNEL_LIST_TILES] = {"tiles.cl", "bsm_list_tiles", BY_WIDE_THREADS},
    [KERNEL_ORDER_TILES] = {"destinations.cl", "bsm_order_tiles", 0},
    [KERNEL_DENSE_PANELS] = {"dense.cl", "bsm_dense_panels", 0},
    [KERNEL_DENSE_TILES] = {"dense.cl", "bsm_dense_tiles", 0},
    [KERNEL_PLAN_STEPS] = {"steps.cl", "bsm_plan_steps", 0},
    [KERNEL_LIST_BLOCKS] = {"destinations.cl", "bsm_list_blocks", 0},
    [KERNEL_LINK_PIECES] = {"destinations.cl", "bsm_link_pieces", 0},
    [KERNEL_DIRECT] = {"direct.cl", "bsm_direct", BY_TYPE | BY_TILING},
    [KERNEL_STAGED] = {"staged.cl", "bsm_staged", BY_TYPE | BY_TILING},
    [KERNEL_FILTER_NEW] = {"filter.cl", "bsm_filter_new", BY_TYPE},
    [KERNEL_FILTER_OLD] = {"filter.cl", "bsm_filter_old", BY_TYPE},
    [KERNEL_ROUTE] = {"routes.cl", "bsm_route", 0},
    [KERNEL_LINE_UP] = {"routes.cl", "bsm_line_up", 0},
    [KERNEL_PICK] = {"routes.cl", "bsm_pick", 0},
    [KERNEL_MARK] = {"routes.cl", "bsm_mark", 0},
    [KERNEL_SELECT] = {"routes.cl", "bsm_select", 0},
    [KERNEL_RENUMBER] = {"routes.cl", "bsm_renumber", 0},
    [KERNEL_PLACE_OFFSETS] = {"routes.cl", "bsm_place_offsets", 0},
    [KERNEL_GATHER] = {"gather.cl", "bsm_gather", BY_TYPE}};

struct kernel_variant variant_for(enum kernel kernel, const struct kernel_variant *variant) {
  struct kernel_variant own = {0};
  if (kernels[kernel].varies & BY_TYPE) own.type = variant->type;
  if (kernels[kernel].varies & BY_WIDE_THREADS) own.wide_threads = variant->wide_threads;
  if (kernels[kernel].varies & BY_TILING) own.tiling = variant->tiling;
  own.tiling.used_strips_m = 0;
  return own;
}

static void define_tiling(struct constants *constants, const struct tiling *tiling) {
  define(constants, "TILE", tiling->tile);
  define(constants, "ROWS", tiling->rows);
  define(constants, "COLUMNS", tiling->columns);
  define(constants, "STRIPS_M", tiling->strips_m);
  define(constants, "STRIPS_N", tiling->strips_n);
  define(constants, "PIECE_EDGE", tiling->piece_edge);
  define(constants, "WHOLE_STRIPS", tiling->has_whole_strips);
  define(constants, "ROW_QUADS", tiling->row_quads);
  define(constants, "DEPTH_QUADS", tiling->depth_quads);
  define(constants, "DEEP_BLOCKS", tiling->has_deep_blocks);
  define(constants, "OPERANDS_ARE_FINITE", tiling->has_finite_operands);
  define(constants, "PRODUCERS", tiling->producers);
  define(constants, "STAGES", tiling->stages);
  define(constants, "RING_BYTES", tiling->ring_bytes);
  define(constants, "GROUPS", tiling->groups);
}

c_acc_status kernel_source_of(enum kernel kernel, const struct kernel_variant *variant,
                              c_acc_kernel_source *source) {
  const struct tiling *tiling = &variant->tiling;
  const int varies = kernels[kernel].varies;
  struct constants constants = {.length = 0};
  if (varies & BY_TYPE) define_element(&constants, variant->type);
  if (varies & BY_WIDE_THREADS) define(&constants, "WIDE_THREADS", variant->wide_threads);
  if (varies & BY_TILING) define_tiling(&constants, tiling);
  *source = (c_acc_kernel_source){.size = sizeof *source, .entry = kernels[kernel].entry};
  if (kernel == KERNEL_STAGED) {
    const int bytes = RING_START(tiling->stages) + tiling->ring_bytes;
    define(&constants, "STATIC_SHARED_BYTES", tiling->has_static_ring ? bytes : 0);
    source->shared_bytes = tiling->has_static_ring ? 0 : (size_t)bytes;
  }
  return constants_include(&constants, "bsm/kernels", kernels[kernel].file, bsm_kernel_files,
                           &source->text);
}
