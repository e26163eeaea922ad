#include "owners.h"

#include "bisection.h"
#include "common/status.h"

/* A block costs as if it had so many more rows and columns, for its index. */
enum { EDGE_OVERHEAD = 2 };

struct survey {
  struct call *call;
  const struct partition *rows;
  struct pattern pattern;
  bool is_graph;  /* the columns are the same things as the rows */
  int64_t stored; /* blocks, on all ranks */
  int64_t blocks; /* of the full matrix, about */
  double *work;   /* of each row */
  double *loads;  /* room for the work of each rank */
};

/* A row of a square matrix is taken to meet rows that are as wide as itself. An empty row counts a
 * little, so that those are spread too. */
static c_acc_status weigh_rows(struct survey *survey, const struct matrix *shape) {
  const struct pattern pattern = survey->pattern;
  const int32_t rows = shape->rows.count, *sizes = shape->columns.sizes;
  uint32_t *widths = NULL;
  TRY(ALLOCATE_ON_HOST(survey->call, survey->work, rows));
  TRY(ALLOCATE_ON_HOST(survey->call, survey->loads, call_rank_count(survey->call)));
  TRY(ALLOCATE_ON_HOST(survey->call, widths, rows));
  memset(widths, 0, (size_t)rows * sizeof *widths);
  for (int64_t at = 0; at < pattern.count; ++at) {
    const int32_t row = pattern.rows[at], column = pattern.columns[at];
    widths[row] += (uint32_t)sizes[column] + EDGE_OVERHEAD;
    if (matrix_is_triangle(shape) && row != column)
      widths[column] += (uint32_t)sizes[row] + EDGE_OVERHEAD;
  }
  if (survey->stored) TRY(collective_reduce(survey->call, widths, rows, C_BSM_SUM_UINT32));
  for (int32_t row = 0; row < rows; ++row) {
    const double width = 1.0 + widths[row];
    survey->work[row] =
        (shape->rows.sizes[row] + EDGE_OVERHEAD) * width * (survey->is_graph ? width : 1);
  }
  return call_free(survey->call, widths);
}

static c_acc_status measure(const struct survey *survey, const int32_t *owners, struct fit *fit) {
  const struct pattern pattern = survey->pattern;
  const int ranks = call_rank_count(survey->call);
  uint64_t crossing = 0;
  for (int64_t at = 0; at < pattern.count && survey->is_graph; ++at)
    crossing += owners[pattern.rows[at]] != owners[pattern.columns[at]];
  TRY(checkpoint(survey->call, &crossing, 1));
  *fit = (struct fit){survey->blocks, (double)crossing / (double)MAX(1, survey->stored), 0, 0};
  memset(survey->loads, 0, (size_t)ranks * sizeof *survey->loads);
  for (int32_t row = 0; row < survey->rows->count; ++row)
    survey->loads[owners[row]] += survey->work[row];
  for (int rank = 0; rank < ranks; ++rank) {
    fit->work += survey->loads[rank] / ranks;
    fit->heaviest_work = MAX(fit->heaviest_work, survey->loads[rank]);
  }
  return C_ACC_SUCCESS;
}

/* A fuller matrix has more blocks between ranks, but far from as many as an unrelated one. The
 * balance of a much lighter one matters less than that it lies where the heavier one does. */
static bool still_fits(struct fit now, struct fit then, int ranks) {
  const double at_random = 1 - 1.0 / ranks, slack = now.work < then.work / 2 ? 2 : 1.1;
  return now.blocks <= 4 * then.blocks &&
         now.crossing <= then.crossing + 0.4 * MAX(0.05, at_random - then.crossing) &&
         now.heaviest_work * then.work <= slack * then.heaviest_work * now.work;
}

/* Cuts the user's numbering into stretches of equal work. */
static void cut_in_sequence(const struct survey *survey, int32_t *owners, int32_t *places) {
  const int ranks = call_rank_count(survey->call);
  double total = 0, before = 0;
  for (int32_t row = 0; row < survey->rows->count; ++row) total += survey->work[row];
  for (int32_t row = 0; row < survey->rows->count; before += survey->work[row++]) {
    owners[row] = MIN(ranks - 1, (int)((before + survey->work[row] / 2) / total * ranks));
    places[row] = row;
  }
}

/* Each rank follows the cuts only to its own part. Should they ever disagree, a row still gets one
 * owner. */
static c_acc_status cut_in_space(const struct survey *survey, const struct point *points,
                                 struct cloud all, int32_t *owners) {
  const int rank = call_rank(survey->call), ranks = call_rank_count(survey->call);
  for (int32_t row = 0; row < all.count; ++row) {
    all.rows[row].row = row;
    owners[row] = 0;
  }
  const struct cloud own = cloud_part(points, survey->work, all, rank, ranks);
  for (int64_t at = 0; at < own.count; ++at) owners[own.rows[at].row] = rank;
  TRY(collective_reduce(survey->call, owners, all.count, C_BSM_SUM_UINT32));
  for (int32_t row = 0; row < all.count; ++row) owners[row] %= ranks;
  return C_ACC_SUCCESS;
}

/* Each rank orders its own rows. */
static c_acc_status order_in_space(struct call *call, const struct point *points,
                                   struct cloud_row *room, struct distribution *made) {
  struct cloud own = {room, 0};
  int32_t before = 0;
  for (int32_t row = 0; row < made->count; ++row) {
    before += made->owners[row] < call_rank(call);
    if (made->owners[row] == call_rank(call)) own.rows[own.count++].row = row;
    made->places[row] = 0;
  }
  cloud_order(points, own);
  for (int32_t at = 0; at < own.count; ++at) made->places[own.rows[at].row] = before + at;
  return collective_reduce(call, made->places, made->count, C_BSM_SUM_UINT32);
}

/* The user's numbering stays if no more blocks lie between its stretches. */
static c_acc_status improve_in_space(const struct survey *survey, struct distribution *made) {
  struct call *call = survey->call;
  struct point *points = NULL;
  struct cloud all = {.count = made->count};
  int32_t *owners = NULL;
  struct fit fit;
  TRY(embed(call, survey->pattern, made->count, survey->blocks / made->count, &points));
  TRY(ALLOCATE_ON_HOST(call, all.rows, made->count));
  TRY(ALLOCATE_ON_HOST(call, owners, made->count));
  TRY(cut_in_space(survey, points, all, owners));
  TRY(measure(survey, owners, &fit));
  if (fit.crossing < made->fit.crossing) {
    memcpy(made->owners, owners, (size_t)made->count * sizeof *owners);
    made->fit = fit;
  }
  return order_in_space(call, points, all.rows, made);
}

static c_acc_status fill(const struct survey *survey, struct distribution *made) {
  const int64_t rows = made->count;
  cut_in_sequence(survey, made->owners, made->places);
  TRY(measure(survey, made->owners, &made->fit));
  /* In a nearly full matrix, any order is as good as another. */
  if (survey->is_graph && survey->blocks > rows && survey->blocks <= rows * rows / 4 * 3)
    TRY(improve_in_space(survey, made));
  TRY(distribution_upload(survey->call, made));
  return checkpoint(survey->call, NULL, 0);
}

static c_acc_status choose(struct survey *survey, const struct matrix *shape,
                           struct distribution **chosen) {
  struct call *call = survey->call;
  struct fit fit;
  TRY(weigh_rows(survey, shape));
  if (*chosen && (*chosen)->fit.blocks) {
    TRY(measure(survey, (*chosen)->owners, &fit));
    if (still_fits(fit, (*chosen)->fit, call_rank_count(call))) return C_ACC_SUCCESS;
  }
  TRY(distribution_create(call, survey->rows, chosen));
  const c_acc_status status = fill(survey, *chosen);
  if (status == C_ACC_SUCCESS)
    ranks_remember(call->ranks, *chosen);
  else
    distribution_release(*chosen);
  return status;
}

c_acc_status owners_for_pattern(struct call *call, const struct matrix *shape,
                                struct pattern pattern, struct distribution **chosen) {
  const size_t mark = call->holding_count;
  uint64_t stored = (uint64_t)pattern.count;
  TRY(checkpoint(call, &stored, 1));
  *chosen = ranks_recall(call->ranks, &shape->rows);
  if (*chosen && !stored) return C_ACC_SUCCESS;
  struct survey survey = {.call = call,
                          .rows = &shape->rows,
                          .pattern = pattern,
                          .is_graph = partitions_are_equal(&shape->rows, &shape->columns),
                          .stored = (int64_t)stored,
                          .blocks = matrix_full_blocks(shape, (int64_t)stored)};
  TRY(choose(&survey, shape, chosen));
  return call_free_since(call, mark, NULL, 0);
}
