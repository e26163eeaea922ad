#include "multiply.h"

#include "bsm/algebra/numbers.h"
#include "bsm/algebra/sums.h"
#include "common/status.h"
#include "marks.h"
#include "schemes.h"
#include "stages.h"

enum {
  LEAST_STAGE_ROOM = 256 << 20,
  MOST_STAGES = 64,
  OVERLAPPING_STAGES = 4,
  LEAST_OVERLAPPED_BYTES = 16 << 20 /* in a stage; fewer do not pay for packing A once more */
};

struct division {
  struct runner *runner;
  const struct product *product;
  struct outcome *outcome;
  size_t mark; /* of the call's holdings at the start */
  struct volumes volumes;
  struct distribution *of_rows, *of_inner; /* those of C and of op(B) */
  struct matrix a, b;                      /* op(A) and op(B), with whole rows */
  const void *a_norms;
  struct wishes wishes;
};

static bool reads_old_values(const struct product *product) {
  return !scalar_equals(product->type, &product->beta, 0) && product->c->all_blocks;
}

static bool reads_old_blocks(const struct product *product) {
  return reads_old_values(product) || product->keeps_pattern;
}

static struct share share_of(const struct division *division) {
  const struct matrix *c = division->product->c;
  const struct distribution *inner = division->of_inner, *columns = NULL;
  if (partitions_are_equal(&c->rows, &c->columns))
    columns = division->of_rows;
  else if (inner && partitions_are_equal(division->product->b.rows, &c->columns))
    columns = inner;
  return (struct share){division->product, .rows = division->of_rows, .inner = inner,
                        .columns = columns};
}

/* Only the transpose of a rectangular matrix has rows that its own distribution does not know. */
static bool has_distributed_rows(const struct operand *operand) {
  return partitions_are_equal(operand->rows, &operand->matrix->rows);
}

static c_acc_status distribution_of_rows(struct runner *runner, const struct operand *operand,
                                         struct distribution **distribution) {
  const struct storage *stored = &operand->matrix->storage;
  *distribution = operand->matrix->distribution;
  if (has_distributed_rows(operand)) return C_ACC_SUCCESS;
  const struct matrix shape = {.rows = *operand->rows, .columns = *operand->columns};
  const struct storage swapped = {
      .blocks = stored->blocks, .rows = stored->columns, .columns = stored->rows};
  return choose_distribution(runner, &shape, &swapped, distribution);
}

static c_acc_status align_b(struct division *division) {
  const struct operand *b = &division->product->b;
  return align(division->runner, b->matrix, b->operation, C_BSM_GENERAL, division->of_inner,
               &division->b);
}

/* The filter's n counts the blocks that all ranks have in a row. */
static c_acc_status count_row_blocks(struct runner *runner, const struct matrix *a,
                                     uint32_t **counts) {
  const int32_t rows = a->rows.count;
  const void *read = NULL;
  TRY(runner_read(runner, a->storage.row_starts, (size_t)(rows + 1) * sizeof(int64_t), &read));
  TRY(ALLOCATE_ON_HOST(&runner->call, *counts, rows));
  const int64_t *starts = read;
  for (int32_t row = 0; row < rows; ++row)
    (*counts)[row] = (uint32_t)(starts[row + 1] - starts[row]);
  return collective_reduce(&runner->call, *counts, rows, C_BSM_SUM_UINT32);
}

static c_acc_status replicate_among(struct runner *runner, const struct matrix *matrix,
                                    rank_team members, struct storage *result) {
  const int ranks = call_rank_count(&runner->call);
  bool *takers = NULL;
  TRY(ALLOCATE_ON_HOST(&runner->call, takers, ranks));
  for (int rank = 0; rank < ranks; ++rank)
    takers[rank] = rank >= members.first && rank < members.first + members.size;
  return replicate(runner, matrix, takers, result);
}

/* Sums the ranks' shares at the owners, where the filter sees them with beta * C. */
static c_acc_status sum_shares(struct division *division, struct storage *result) {
  struct runner *runner = division->runner;
  const struct product *product = division->product;
  TRY(distribute(runner, product->c, division->mark, result, &division->of_rows));
  struct combination sum = {.a = {*result, READS_STORED, scalar_one(product->type)},
                            .eps = product_drops(product) ? product->eps : 0};
  if (reads_old_values(product))
    sum.b = (struct term){product->c->storage, READS_STORED, product->beta};
  return sum.b.reading || sum.eps > 0 ? combine(runner, product->c, &sum, result) : C_ACC_SUCCESS;
}

/* B stays where it is, and each block of A goes to the row of B that it meets. */
static c_acc_status divide_depth(struct division *division) {
  struct runner *runner = division->runner;
  struct call *call = &runner->call;
  const struct operand *a = &division->product->a;
  struct product partial = *division->product;
  partial.beta = (union scalar){0};
  division->outcome->report.scheme = C_BSM_SCHEME_DEPTH;
  division->of_rows = partial.c->distribution;

  struct placement by_column = placement_of(call, C_BSM_GENERAL, division->of_inner);
  by_column.plan.leader = LED_BY_COLUMN;
  struct matrix columns = {.type = partial.type, .rows = *a->rows, .columns = *a->columns};
  uint32_t *row_blocks = NULL;
  TRY(call_free_since(call, division->mark, NULL, 0));
  TRY(place(runner, &columns, whole_term(a->matrix, a->operation), &by_column, division->mark,
            &columns.storage));
  TRY(count_row_blocks(runner, &columns, &row_blocks));
  TRY(align_b(division));

  struct share share = share_of(division);
  share.product = &partial;
  share.a = columns.storage;
  share.b = division->b.storage;
  share.row_blocks = row_blocks;
  if (partial.keeps_pattern)
    TRY(replicate_among(runner, partial.c, (rank_team){0, call_rank_count(call)}, &share.c));
  TRY(share_multiply(runner, &share, &division->outcome->report, &division->outcome->storage));
  return sum_shares(division, &division->outcome->storage);
}

/* Wishes for each row of B that A's blocks meet, with the weight of the heaviest. A block of that
 * row counts in some product of this rank exactly if it counts with that one. */
static c_acc_status list_wishes(struct division *division) {
  struct runner *runner = division->runner;
  const struct product *product = division->product;
  const struct storage *a = &division->a.storage;
  const double alpha = scalar_magnitude(product->type, &product->alpha);
  struct marks marks;
  const int32_t *levels = NULL;
  int64_t count = 0;
  if (product->eps > 0) TRY(block_norms_on_device(runner, &division->a, &division->a_norms));
  TRY(marks_begin(runner, product->b.rows->count, &marks));
  TRY(marks_raise(runner, &marks, a, a->columns, division->a_norms,
                  isnan(alpha) ? INFINITY : alpha));
  TRY(marks_read(runner, &marks, &levels));
  for (int32_t k = 0; k < marks.count; ++k) count += levels[k] != 0;
  TRY(wishes_allocate(&runner->call, count, &division->wishes));
  for (int32_t k = 0; k < marks.count; ++k)
    if (levels[k])
      wish_for(&division->wishes, division->of_inner->owners[k], (block_request){k, levels[k]});
  return call_free(&runner->call, marks.on_device);
}

static double mean_row_of_b(const struct division *division) {
  return division->volumes.b / MAX(1, division->product->b.rows->count);
}

static c_acc_status choose_scheme(struct division *division, struct scheme *scheme) {
  struct call *call = &division->runner->call;
  enum { FOREIGN_ROWS, MEMORY };
  uint64_t sums[] = {[FOREIGN_ROWS] = 0, [MEMORY] = call->info.memory_bytes};
  for (int64_t at = 0; at < division->wishes.count; ++at)
    sums[FOREIGN_ROWS] += division->wishes.holders[at] != call_rank(call);
  TRY(checkpoint(call, sums, COUNT_OF(sums)));
  const double memory = (double)sums[MEMORY] / call_rank_count(call);
  *scheme = scheme_for(&division->volumes, (double)sums[FOREIGN_ROWS] * mean_row_of_b(division),
                       memory / 8 / type_bytes(division->product->type));
  return C_ACC_SUCCESS;
}

/* The sizes are those before the filter, so a stage usually holds much less than it may. */
static c_acc_status count_stages(const struct division *division, const struct requests *requests,
                                 routing *plan) {
  struct call *call = &division->runner->call;
  const struct product *product = division->product;
  const int members = team_of_rank(*plan, plan->rank).size;
  const double element_bytes = type_bytes(product->type);
  const double row_bytes = mean_row_of_b(division) * element_bytes / members;
  const double sent = (double)requests->foreign_count * row_bytes;
  const double held = sent + (double)division->wishes.count * row_bytes;
  const double operands = (division->volumes.a + division->volumes.b) * element_bytes / plan->ranks;
  const double room = product->workspace_bytes ? (double)product->workspace_bytes
                                               : MIN(MAX(6 * operands, LEAST_STAGE_ROOM),
                                                     (double)call->info.memory_bytes / 4);
  /* With several stages, two are in memory at once. */
  double stages = held <= room ? 1 : ceil(2 * held / room);
  if (!call_is_on_host(call))
    stages = MAX(stages, MIN(OVERLAPPING_STAGES, floor(sent / LEAST_OVERLAPPED_BYTES)));
  TRY(collective_maximum(call, &stages));
  const int stripes =
      DIVIDE_UP(product->c->columns.count, plan->stripe * (plan->ranks / plan->teams));
  plan->stages = (int)MAX(1, MIN(stages, MIN(stripes, MOST_STAGES)));
  return C_ACC_SUCCESS;
}

/* The members of a team have all its rows of A, and each computes some stripes of their columns. */
static c_acc_status join_team(struct division *division, const struct placement *placement) {
  struct runner *runner = division->runner;
  struct storage joined;
  TRY(replicate_among(runner, &division->a, team_of_rank(placement->plan, placement->plan.rank),
                      &joined));
  if (division->b.storage.values != division->a.storage.values)
    TRY(storage_free(&runner->call, &division->a.storage));
  division->a.storage = joined;
  return list_wishes(division);
}

static c_acc_status fetch_and_multiply(struct division *division, struct scheme scheme) {
  struct runner *runner = division->runner;
  struct call *call = &runner->call;
  const struct product *product = division->product;
  const struct matrix *c = product->c;
  struct outcome *outcome = division->outcome;
  struct share share = share_of(division);
  struct placement placement = placement_of(call, c->symmetry, division->of_rows);
  placement.plan.teams = scheme.teams;
  placement.plan.stripe = 2 * run_of(c->columns.count, placement.plan.ranks);
  placement.stripe_places = share.columns ? share.columns->places_on_device : NULL;
  outcome->report.scheme = scheme.kind;

  struct requests requests = {.eps = product->eps};
  if (product_is_square(product) && division->of_inner == division->of_rows) {
    division->b = division->a;
    requests.norms = division->a_norms;
  } else {
    TRY(align_b(division));
    if (product->eps > 0) TRY(block_norms_on_device(runner, &division->b, &requests.norms));
  }
  const bool has_teams = scheme.kind == C_BSM_SCHEME_TEAMS;
  if (has_teams) TRY(join_team(division, &placement));
  share.a = division->a.storage;
  if (reads_old_blocks(product)) share.c = c->storage;
  if (reads_old_blocks(product) && (has_teams || c->distribution != division->of_rows))
    TRY(place(runner, c, stored_term(c), &placement, call->holding_count, &share.c));

  TRY(requests_trade(runner, &division->wishes, &requests));
  TRY(count_stages(division, &requests, &placement.plan));
  TRY(multiply_in_stages(runner, share, &division->b, &requests, placement, &outcome->report,
                         &outcome->storage));
  return has_teams ? distribute(runner, c, division->mark, &outcome->storage, &division->of_rows)
                   : C_ACC_SUCCESS;
}

/* Each rank still scales and filters its own blocks of C. */
static c_acc_status multiply_nothing(struct division *division) {
  const struct matrix *c = division->product->c;
  division->of_rows = c->distribution;
  struct share share = share_of(division);
  struct storage result;
  if (reads_old_blocks(division->product)) share.c = c->storage;
  TRY(share_multiply(division->runner, &share, &division->outcome->report, &result));
  return shares_join(division->runner, c, &result, 1, &division->outcome->storage);
}

static c_acc_status divide(struct division *division) {
  struct runner *runner = division->runner;
  const struct product *product = division->product;
  const struct operand *a = &product->a, *b = &product->b;
  if (scalar_equals(product->type, &product->alpha, 0) || !a->matrix->all_blocks ||
      !b->matrix->all_blocks)
    return multiply_nothing(division);
  TRY(runner_prepare(runner, EXCHANGE_KERNELS | SHARE_KERNELS | KERNEL_BIT(SELECT)));
  if (!has_distributed_rows(b) && a->is_transposed)
    division->of_inner = a->matrix->distribution;
  else
    TRY(distribution_of_rows(runner, b, &division->of_inner));
  if (is_long_in_depth(&division->volumes)) return divide_depth(division);

  TRY(distribution_of_rows(runner, a, &division->of_rows));
  division->of_rows = better_distribution(division->of_rows, division->of_inner);
  TRY(align(runner, a->matrix, a->operation, C_BSM_GENERAL, division->of_rows, &division->a));
  TRY(list_wishes(division));
  struct scheme scheme;
  TRY(choose_scheme(division, &scheme));
  return scheme.kind == C_BSM_SCHEME_DEPTH ? divide_depth(division)
                                           : fetch_and_multiply(division, scheme);
}

static double work_of(const struct matrix *matrix, int ranks) {
  return (double)(matrix->all_elements + matrix->all_blocks) / ranks + matrix->rows.count;
}

static void sign_product(struct call *call, const struct product *product) {
  SIGN(call, product->a.operation);
  SIGN(call, product->b.operation);
  SIGN(call, product->alpha);
  SIGN(call, product->beta);
  SIGN(call, product->eps);
  SIGN(call, product->keeps_pattern);
}

c_acc_status distributed_multiply(struct runner *runner, const struct product *product,
                                  struct outcome *outcome, struct distribution **distribution) {
  struct call *call = &runner->call;
  const int ranks = call_rank_count(call);
  const uint64_t sent_before = call->ranks->sent_bytes;
  c_bsm_report *report = &outcome->report;
  TRY(runner_start(runner, product->type,
                   work_of(product->a.matrix, ranks) + work_of(product->b.matrix, ranks) +
                       work_of(product->c, ranks)));
  const c_smm_type norm_type = magnitude_type(runner); /* which the levels of weights depend on */
  SIGN(call, norm_type);
  sign_product(call, product);
  struct division division = {runner, product, outcome, call->holding_count,
                              .volumes = volumes_of(product, ranks)};
  double seconds = 0;
  TRY(product_end_phase(call, product, outcome, NULL));
  TRY(divide(&division));
  TRY(product_end_phase(call, product, outcome, &seconds));
  report->exchange_seconds = seconds - report->order_seconds - report->pack_seconds -
                             report->pattern_seconds - report->arithmetic_seconds -
                             report->filter_seconds;
  report->sent_bytes = call->ranks->sent_bytes - sent_before;
  *distribution = division.of_rows;
  return C_ACC_SUCCESS;
}
