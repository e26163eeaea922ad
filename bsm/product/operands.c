#include "operands.h"

#include "bsm/device/scan.h"
#include "bsm/device/teams.h"
#include "common/status.h"
#include "unfold.h"

#include <inttypes.h>
#include <math.h>

/* op(A) or op(B), block by block. All arrays are in device memory. */
struct blocks {
  const struct operand *operand;
  int64_t count;
  const int32_t *rows, *columns; /* after the transposition, or the unfolding */
  struct buckets by_row;         /* without items, if the blocks are in order */
  uint32_t quads_each;           /* if all blocks have as many */
  int64_t *packed_starts;        /* else where each starts, in quads */
  void *packed, *norms;
};

/* Where launcher.totals gets each count. */
enum { A_QUADS, B_QUADS, A_PANELS, B_PANELS, COUNTS };

static bool has_even_quads(const struct partition *partition) {
  return QUADS_OF(partition->smallest) == QUADS_OF(partition->largest);
}

static c_acc_status index_blocks(struct launcher *launcher, const struct operand *operand,
                                 int64_t *total_quads, struct blocks *blocks) {
  const struct storage *storage = &operand->matrix->storage;
  const bool is_transposed = operand->is_transposed;
  *blocks = (struct blocks){.operand = operand,
                            .count = storage->blocks,
                            .rows = is_transposed ? storage->columns : storage->rows,
                            .columns = is_transposed ? storage->rows : storage->columns,
                            .by_row.starts = storage->row_starts};
  if (matrix_is_triangle(operand->matrix)) {
    blocks->count *= 2;
    TRY(unfold_index(launcher, operand->matrix, &blocks->rows, &blocks->columns));
  }
  if (has_even_quads(operand->rows) && has_even_quads(operand->columns)) {
    blocks->quads_each =
        (uint32_t)(QUADS_OF(operand->rows->largest) * QUADS_OF(operand->columns->largest));
    return C_ACC_SUCCESS;
  }
  TRY(ALLOCATE(launcher->call, blocks->packed_starts, blocks->count + 1));
  TRY(LAUNCH(launcher, KERNEL_COUNT_QUADS, thread_each(blocks->count), ARRAY(blocks->rows),
             ARRAY(blocks->columns), ARRAY(operand->rows->sizes_on_device),
             ARRAY(operand->columns->sizes_on_device), ARRAY(blocks->packed_starts),
             INT(blocks->count)));
  return scan(launcher, blocks->packed_starts, blocks->count, 1, total_quads);
}

static c_acc_status list_by_row(struct launcher *launcher, struct blocks *blocks) {
  if (!blocks->operand->is_transposed && !matrix_is_triangle(blocks->operand->matrix))
    return C_ACC_SUCCESS;
  return buckets_make(launcher, blocks->rows, blocks->count, blocks->operand->rows->count,
                      &blocks->by_row);
}

/* Lists A's blocks by row and slab. Those of B must be listed already. */
static c_acc_status list_by_slab(struct job *job, struct blocks *a, const struct blocks *b) {
  struct launcher *launcher = &job->launcher;
  int32_t *keys = NULL;
  TRY(ALLOCATE(launcher->call, keys, a->count));
  TRY(LAUNCH(launcher, KERNEL_FIND_SLABS, thread_each(a->count), ARRAY(a->rows), ARRAY(a->columns),
             ARRAY(b->by_row.starts), ARRAY(keys), INT(a->count), INT(b->count), INT(job->slabs)));
  return buckets_make(launcher, keys, a->count, (int64_t)a->operand->rows->count * job->slabs,
                      &a->by_row);
}

static c_acc_status pack(struct launcher *launcher, int64_t most_quads, struct blocks *blocks) {
  const struct operand *operand = blocks->operand;
  const struct storage *storage = &operand->matrix->storage;
  const int64_t quads = blocks->packed_starts ? most_quads : blocks->count * blocks->quads_each;
  if (quads > UINT32_MAX)
    return FAIL(C_ACC_ERROR_UNSUPPORTED,
                "an operand has %" PRId64 " elements with its padding; the limit is 2^36",
                quads * QUAD_ELEMENTS);
  const int64_t elements = quads * QUAD_ELEMENTS + OVERREAD_ELEMENTS;
  TRY(call_allocate(launcher->call, C_ACC_MEMORY_DEVICE,
                    (size_t)(elements * type_bytes(launcher->variant.type)), &blocks->packed));
  TRY(allocate_magnitudes(launcher, blocks->count, &blocks->norms));
  const int threads = team_threads(operand->rows, operand->columns, QUAD_ELEMENTS);
  return LAUNCH(launcher, KERNEL_PACK, team_each(blocks->count, threads), ARRAY(blocks->rows),
                ARRAY(blocks->columns), ARRAY(operand->rows->sizes_on_device),
                ARRAY(operand->columns->sizes_on_device), ARRAY(storage->offsets),
                ARRAY(storage->values), ARRAY(blocks->packed_starts), ARRAY(blocks->packed),
                ARRAY(blocks->norms), INT(blocks->count), INT(threads),
                INT(launcher->variant.tiling.piece_edge / QUAD_EDGE), INT(operand->is_transposed),
                INT(operand->is_conjugated), INT(operand->matrix->symmetry));
}

static double alpha_magnitude(const struct product *product) {
  const double alpha = scalar_magnitude(product->type, &product->alpha);
  return isnan(alpha) ? INFINITY : alpha;
}

/* Counts the panels or, once they have their memory, writes them. */
static c_acc_status find_panels(struct job *job, const struct blocks *a, const struct blocks *b) {
  struct launcher *launcher = &job->launcher;
  const struct banding *rows = job->a.banding, *columns = job->b.banding;
  const struct panels *of_a = &job->a.panels, *of_b = &job->b.panels;
  const int depth = b->operand->rows->count;
  TRY(LAUNCH(launcher, KERNEL_PANELS_OF_A, group_each(job->row_bands, ROW_THREADS),
             ARRAY(rows->bands), ARRAY(a->by_row.starts), ARRAY(job->product->whole_row_starts),
             ARRAY(a->by_row.items), ARRAY(a->columns), ARRAY(a->norms), ARRAY(a->packed_starts),
             ARRAY(of_a->starts), ARRAY(of_a->keys), ARRAY(of_a->largest), ARRAY(of_a->weights),
             ARRAY(of_a->sources), MAGNITUDE(launcher, alpha_magnitude(job->product)),
             VALUE(a->quads_each), INT(rows->members), INT(depth), INT(job->slabs)));
  return LAUNCH(launcher, KERNEL_PANELS_OF_B, group_each(depth, ROW_THREADS),
                ARRAY(columns->piece_starts), ARRAY(columns->piece_places), ARRAY(b->by_row.starts),
                ARRAY(b->by_row.items), ARRAY(b->columns), ARRAY(b->norms), ARRAY(b->packed_starts),
                ARRAY(of_b->starts), ARRAY(of_b->keys), ARRAY(of_b->largest), ARRAY(of_b->weights),
                ARRAY(of_b->sources), VALUE(b->quads_each), INT(columns->members),
                INT(columns->count));
}

static c_acc_status count_panels(struct job *job, const struct blocks *a, const struct blocks *b) {
  struct launcher *launcher = &job->launcher;
  const int a_lists = job->row_bands, b_lists = b->operand->rows->count;
  TRY(ALLOCATE(launcher->call, job->a.panels.starts, a_lists + 1));
  TRY(ALLOCATE(launcher->call, job->b.panels.starts, b_lists + 1));
  TRY(find_panels(job, a, b));
  TRY(scan(launcher, job->a.panels.starts, a_lists, 1, &launcher->totals[A_PANELS]));
  return scan(launcher, job->b.panels.starts, b_lists, 1, &launcher->totals[B_PANELS]);
}

static c_acc_status complete_side(struct launcher *launcher, const struct blocks *blocks,
                                  int64_t count, struct side *side) {
  if (count > C_BSM_MAX_BLOCKS)
    return FAIL(C_ACC_ERROR_UNSUPPORTED, "an operand has %" PRId64 " panels; the limit is %d",
                count, C_BSM_MAX_BLOCKS);
  struct panels *panels = &side->panels;
  const int64_t members = count * side->banding->members;
  side->row_starts = blocks->by_row.starts;
  side->packed = blocks->packed;
  panels->count = count;
  TRY(ALLOCATE(launcher->call, panels->keys, count));
  TRY(ALLOCATE(launcher->call, panels->sources, members));
  TRY(allocate_magnitudes(launcher, count, &panels->largest));
  return allocate_magnitudes(launcher, members, &panels->weights);
}

static c_acc_status mark_absent(const struct launcher *launcher, const struct side *side) {
  const size_t members = (size_t)(side->panels.count * side->banding->members);
  return c_acc_fill(side->panels.weights, 0xff /* a NaN */, members * magnitude_bytes(launcher),
                    launcher->call->stream);
}

/* If the operands are the same, A takes B's copy. `counts` has the quads of each. */
static c_acc_status pack_both(struct job *job, struct blocks *a, struct blocks *b,
                              const int64_t *counts) {
  TRY(pack(&job->launcher, counts[B_QUADS], b));
  a->packed = b->packed;
  a->norms = b->norms;
  if (!product_is_square(job->product)) TRY(pack(&job->launcher, counts[A_QUADS], a));
  return END_PHASE(job, pack_seconds);
}

static c_acc_status prepare_sparse(struct job *job, struct blocks *a, struct blocks *b) {
  struct launcher *launcher = &job->launcher;
  const int64_t *counts = NULL;
  TRY(count_panels(job, a, b));
  TRY(read_totals(launcher, COUNTS, &counts));
  TRY(END_PHASE(job, pattern_seconds));
  TRY(pack_both(job, a, b, counts));
  TRY(complete_side(launcher, a, counts[A_PANELS], &job->a));
  TRY(complete_side(launcher, b, counts[B_PANELS], &job->b));
  TRY(mark_absent(launcher, &job->a));
  TRY(mark_absent(launcher, &job->b));
  return find_panels(job, a, b);
}

static c_acc_status list_dense_panels(struct job *job, const struct blocks *blocks,
                                      struct side *side) {
  struct launcher *launcher = &job->launcher;
  const struct storage *stored = &blocks->operand->matrix->storage;
  const struct banding *banding = side->banding;
  struct panels *panels = &side->panels;
  const bool is_a = side == &job->a;
  const int64_t depth = job->product->b.rows->count, *whole = job->product->whole_row_starts;
  TRY(ALLOCATE(launcher->call, panels->starts, banding->count + 1));
  TRY(complete_side(launcher, blocks, banding->count * depth, side));
  return LAUNCH(launcher, KERNEL_DENSE_PANELS, thread_each(panels->count * banding->members),
                ARRAY(banding->bands), ARRAY(stored->row_starts), ARRAY(stored->columns),
                ARRAY(whole ? whole : side->row_starts), ARRAY(blocks->norms),
                ARRAY(blocks->packed_starts), ARRAY(panels->starts),
                ARRAY(is_a ? panels->keys : NULL), ARRAY(panels->weights), ARRAY(panels->sources),
                MAGNITUDE(launcher, alpha_magnitude(job->product)), VALUE(blocks->quads_each),
                INT(banding->members), INT(panels->count), INT(depth),
                INT(is_a != blocks->operand->is_transposed),
                INT(matrix_is_triangle(blocks->operand->matrix)));
}

/* It never waits for a count: the packed copies get room for full matrices. */
static c_acc_status prepare_dense(struct job *job, struct blocks *a, struct blocks *b) {
  TRY(pack_both(job, a, b,
                (int64_t[]){[A_QUADS] = a->operand->rows->quads * a->operand->columns->quads,
                            [B_QUADS] = b->operand->rows->quads * b->operand->columns->quads}));
  TRY(list_dense_panels(job, a, &job->a));
  return list_dense_panels(job, b, &job->b);
}

c_acc_status operands_prepare(struct job *job) {
  struct launcher *launcher = &job->launcher;
  const struct product *product = job->product;
  struct blocks b;
  TRY(index_blocks(launcher, &product->b, &launcher->totals[B_QUADS], &b));
  TRY(list_by_row(launcher, &b));
  struct blocks a = b;
  if (!product_is_square(product))
    TRY(index_blocks(launcher, &product->a, &launcher->totals[A_QUADS], &a));
  if (job->slabs > 1)
    TRY(list_by_slab(job, &a, &b));
  else if (!product_is_square(product))
    TRY(list_by_row(launcher, &a));
  return (job->is_dense ? prepare_dense : prepare_sparse)(job, &a, &b);
}
