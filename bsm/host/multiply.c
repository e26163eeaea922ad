/* The steps of a product, which job.h describes. */
#include "common/arithmetic.h"
#include "common/status.h"
#include "host.h"
#include "workers.h"

#include <math.h>

enum {
  TILE_BYTES = 512 << 10, /* of sums: half of a small L2 cache */
  SMALLEST_EDGE = 64,
  ENOUGH_TILES = 256,
  LONG_RATIO = 16 /* of k to m and n, from which the threads rather share each tile's k */
};

/* Large tiles load the fewest operands, but a small result needs small ones to occupy all threads.
 */
static int choose_edge(const struct product *product) {
  const int64_t m = product->c->rows.total, n = product->c->columns.total;
  /* A filter leaves most of a tile's blocks out, and the others share fewer operands. */
  const double bytes = product->eps > 0 ? 2 * TILE_BYTES : TILE_BYTES;
  int edge = (int)sqrt(bytes / (type_bytes(product->type) * type_parts(product->type)));
  if (product->b.rows->total >= LONG_RATIO * MAX(m, n)) return edge;
  while (edge >= SMALLEST_EDGE + 32 && (double)m * (double)n < (double)ENOUGH_TILES * edge * edge)
    edge -= 32;
  return edge;
}

/* Where nothing is dropped, the pattern alone shows that a result cannot fit, before any memory is
 * touched. The count stops once that is clear. */
static c_acc_status check_size(const struct workers *workers, struct size *least) {
  const struct job *job = workers->job;
  const struct schedule *schedule = workers->schedule;
  struct call *call = workers->team->call;
  *least = schedule->least;
  TRY(staging_check_room(call, size_bytes(job, *least)));
  if (product_drops(job->product) || staging_has_room(call, size_bytes(job, schedule->most)))
    return C_ACC_SUCCESS;
  struct batch batch = {0};
  for (*least = (struct size){0}; batch.end_group < job->rows.count;) {
    TRY(batch_advance(workers->team, job, schedule, &batch));
    workers_count(workers, &batch, least);
    TRY(staging_check_room(call, size_bytes(job, *least)));
  }
  return call_free(call, batch.items);
}

static c_acc_status compute_batches(struct workers *workers, struct outcome *outcome) {
  const struct job *job = workers->job;
  struct call *call = workers->team->call;
  struct batch batch = {0};
  while (batch.end_group < job->rows.count) {
    TRY(batch_advance(workers->team, job, workers->schedule, &batch));
    TRY(product_end_phase(call, job->product, outcome, &outcome->report.pattern_seconds));
    TRY(workers_compute(workers, &batch));
    TRY(product_end_phase(call, job->product, outcome, &outcome->report.arithmetic_seconds));
  }
  return call_free(call, batch.items);
}

/* Puts the result's size, as far as it is known, in front of the message. */
static c_acc_status refuse_size(double least, double most) {
  if (least >= most)
    return FAIL(C_ACC_ERROR_OUT_OF_MEMORY, "the result needs %.0f bytes: %s", most,
                c_acc_error_message());
  return FAIL(C_ACC_ERROR_OUT_OF_MEMORY, "the result needs up to %.0f bytes, and at least %.0f: %s",
              most, least, c_acc_error_message());
}

static c_acc_status compute(struct workers *workers, struct outcome *outcome) {
  const struct job *job = workers->job;
  struct size least;
  c_acc_status status = check_size(workers, &least);
  if (status == C_ACC_SUCCESS) status = compute_batches(workers, outcome);
  const struct totals staged = workers_total(workers);
  outcome->report.flops = staged.flops;
  outcome->report.computed_flops = staged.computed_flops;
  if (status != C_ACC_ERROR_OUT_OF_MEMORY) return status;
  return refuse_size(MAX(size_bytes(job, least), size_bytes(job, staged.size)),
                     size_bytes(job, workers->schedule->most));
}

static c_acc_status multiply(const struct team *team, const struct product *product,
                             const struct order *row_order, const struct order *column_order,
                             struct outcome *outcome) {
  struct call *call = team->call;
  struct job job = {product, choose_edge(product), .kernel = kernel_choose(product)};
  struct shelf *shelves = NULL;
  TRY(ALLOCATE(call, shelves, team->threads));
  const size_t first_index = call->holding_count;
  if (product_is_triangle(product))
    row_order = column_order = order_is_better(column_order, row_order) ? column_order : row_order;
  TRY(groups_make(team, &product->c->rows, row_order, job.edge, &job.rows));
  TRY(groups_make(team, &product->c->columns, column_order, job.edge, &job.columns));
  if (product_multiplies(product))
    TRY(factors_make(team, product, &job.rows, &job.columns, product->inner_order, &job.factors));
  TRY(product_end_phase(call, product, outcome, &outcome->report.pack_seconds));

  struct schedule schedule;
  struct workers workers;
  TRY(schedule_make(team, &job, &schedule));
  TRY(workers_make(team, &job, &schedule, &workers));
  const size_t first_slab = call->holding_count;
  TRY(compute(&workers, outcome));
  workers_list_shelves(&workers, shelves);
  for (size_t at = first_index; at < first_slab; ++at)
    TRY(call_free(call, call->holdings[at].pointer));
  TRY(staging_store(team, product->c, shelves, &outcome->storage));
  return product_end_phase(call, product, outcome, &outcome->report.filter_seconds);
}

static double work_of(const struct matrix *matrix) {
  return (double)(matrix->storage.blocks + matrix->rows.count) + matrix_full_elements(matrix);
}

c_acc_status host_multiply(struct call *call, const struct product *product,
                           const struct order *row_order, const struct order *column_order,
                           struct outcome *outcome) {
  const double a = work_of(product->a.matrix), b = work_of(product->b.matrix);
  const double multiply_adds = a * b / (double)MAX(1, product->b.rows->total);
  const struct team team = team_begin(call, a + b + work_of(product->c) + multiply_adds / 16);
  const c_acc_status status = multiply(&team, product, row_order, column_order, outcome);
  team_end();
  return status;
}
