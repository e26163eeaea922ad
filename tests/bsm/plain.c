#include "plain.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

/* The library's norms may be this far from the true ones. */
static const double NORM_ERROR = 2e-5;

/* op(A), op(B) or C, with what the loop looks up. */
struct indexed {
  struct sparse matrix;
  int64_t *starts;
  double *norms;
};

static struct indexed index_matrix(const struct sparse *matrix, c_bsm_operation operation) {
  SCOPED struct sparse full = matrix->symmetry ? sparse_unfold(matrix) : (struct sparse){0};
  struct indexed indexed = {.matrix = sparse_apply(matrix->symmetry ? &full : matrix, operation)};
  const int64_t count = indexed.matrix.count;
  indexed.starts = sparse_row_starts(&indexed.matrix);
  indexed.norms = new_array(count, sizeof(double));
  for (int64_t i = 0; i < count; ++i) indexed.norms[i] = block_norm(&indexed.matrix, i);
  return indexed;
}

static void index_destroy(struct indexed *indexed) {
  sparse_destroy(&indexed->matrix);
  free(indexed->starts);
  free(indexed->norms);
}

/* The product of two blocks is skipped if eps is above this. */
static long double weight_of(const struct product *product, const struct indexed *a, int64_t in_a,
                             const struct indexed *b, int64_t in_b) {
  const int32_t row = a->matrix.blocks[in_a].row;
  return (long double)cabs(product->alpha) * a->norms[in_a] * b->norms[in_b] *
         (long double)(a->starts[row + 1] - a->starts[row]);
}

double unambiguous_eps(const struct product *product) {
  /* The candidates are eps * (1 + i * step). Each weight rules out the nearest one. */
  enum { CANDIDATES = 1 << 16 };
  const double step = 2 * NORM_ERROR * 4;
  bool *is_ambiguous = new_array(CANDIDATES, sizeof *is_ambiguous);
  struct indexed a = index_matrix(product->a, product->a_operation),
                 b = index_matrix(product->b, product->b_operation);
  for (int64_t in_a = 0; in_a < a.matrix.count; ++in_a) {
    const int32_t k = a.matrix.blocks[in_a].column;
    for (int64_t in_b = b.starts[k]; in_b < b.starts[k + 1]; ++in_b) {
      const double ratio = (double)(weight_of(product, &a, in_a, &b, in_b) / product->eps);
      const double nearest = round((ratio - 1) / step);
      if (nearest >= 0 && nearest < CANDIDATES &&
          fabs(ratio / (1 + nearest * step) - 1) < NORM_ERROR)
        is_ambiguous[(int)nearest] = true;
    }
  }
  int chosen = 0;
  while (is_ambiguous[chosen]) ++chosen;
  free(is_ambiguous);
  index_destroy(&a);
  index_destroy(&b);
  return product->eps * (1 + chosen * step);
}

/* A term of a block of C: the product of two blocks, or, if in_a is OLD, that block of the old C.
 */
enum { OLD = -1 };
struct term {
  int32_t column;
  int64_t in_a, in_b;
};

static int by_column(const void *one, const void *other) {
  const struct term *x = one, *y = other;
  return x->column != y->column ? x->column - y->column : (x->in_a > y->in_a) - (x->in_a < y->in_a);
}

/* The flops of one block of a symmetric C, under a key that its mirror image has too. */
struct cost {
  int64_t key;
  uint64_t flops;
  bool is_diagonal;
};

static int by_key(const void *one, const void *other) {
  const struct cost *x = one, *y = other;
  return (x->key > y->key) - (x->key < y->key);
}

struct loop {
  const struct product *product;
  struct indexed a, b, c;
  struct sparse result;
  struct tally tally;
  struct cost *costs;
  int64_t cost_count;
};

static void add_cost(struct loop *loop, int32_t row, int32_t column, uint64_t flops) {
  const int64_t count = loop->cost_count++;
  if (!(count & (count - 1))) {
    struct cost *grown = realloc(loop->costs, (size_t)(2 * count + 1) * sizeof *grown);
    if (!grown) abort();
    loop->costs = grown;
  }
  loop->costs[count] =
      (struct cost){(int64_t)MIN(row, column) << 32 | MAX(row, column), flops, row == column};
}

/* Counts the cheaper, and the dearer, of each block and its mirror image. */
static void tally_triangle(struct loop *loop) {
  const struct cost *costs = loop->costs;
  qsort(loop->costs, (size_t)loop->cost_count, sizeof *costs, by_key);
  loop->tally.flops = loop->tally.least_flops = 0;
  for (int64_t at = 0; at < loop->cost_count; ++at) {
    const uint64_t one = costs[at].flops;
    uint64_t other = costs[at].is_diagonal ? one : 0;
    if (at + 1 < loop->cost_count && costs[at + 1].key == costs[at].key) other = costs[++at].flops;
    loop->tally.flops += MAX(one, other);
    loop->tally.least_flops += MIN(one, other);
  }
}

/* Lists the terms of a row of C by column, and returns their count. */
static int64_t list_terms(struct loop *loop, int32_t row, struct term *terms) {
  const struct product *product = loop->product;
  const struct indexed *a = &loop->a, *b = &loop->b, *c = &loop->c;
  int64_t count = 0;
  if (product->beta != 0 || product->keeps_pattern)
    for (int64_t in_c = c->starts[row]; in_c < c->starts[row + 1]; ++in_c)
      terms[count++] = (struct term){c->matrix.blocks[in_c].column, OLD, in_c};
  for (int64_t in_a = a->starts[row]; product->alpha != 0 && in_a < a->starts[row + 1]; ++in_a) {
    const int32_t k = a->matrix.blocks[in_a].column;
    for (int64_t in_b = b->starts[k]; in_b < b->starts[k + 1]; ++in_b) {
      if (weight_of(product, a, in_a, b, in_b) < product->eps)
        ++loop->tally.skipped;
      else
        terms[count++] = (struct term){b->matrix.blocks[in_b].column, in_a, in_b};
    }
  }
  qsort(terms, (size_t)count, sizeof *terms, by_column);
  return count;
}

static double magnitude(double complex x) { return fabs(creal(x)) + fabs(cimag(x)); }

/* Adds factor * x to `sums`, and its magnitude to `magnitudes`. */
static void add_scaled(int64_t count, double complex factor, const double complex *x,
                       double complex *sums, double *magnitudes) {
  const double real = creal(factor), imaginary = cimag(factor);
  for (int64_t i = 0; i < count; ++i) {
    sums[i] += __builtin_complex(real * creal(x[i]) - imaginary * cimag(x[i]),
                                 real * cimag(x[i]) + imaginary * creal(x[i]));
    magnitudes[i] += magnitude(factor) * magnitude(x[i]);
  }
}

/* Appends the sum of the terms to the result, with the magnitudes of the terms in the place of its
 * tolerances. Returns the length of the sum. */
static int64_t add_block(struct loop *loop, int32_t row, const struct term *terms, int64_t count) {
  const struct product *product = loop->product;
  const struct sparse *a = &loop->a.matrix, *b = &loop->b.matrix, *c = &loop->c.matrix;
  const int64_t m = c->rows.of[row], n = c->columns.of[terms->column];
  double complex *sums = sparse_add(&loop->result, row, terms->column);
  double *magnitudes = loop->result.tolerances + (sums - loop->result.values);
  memset(magnitudes, 0, (size_t)(m * n) * sizeof *magnitudes);
  int64_t length = 0;
  for (const struct term *term = terms; term < terms + count; ++term) {
    if (term->in_a == OLD) {
      const double complex *old = c->values + c->blocks[term->in_b].offset;
      if (product->beta != 0) add_scaled(m * n, product->beta, old, sums, magnitudes);
      continue;
    }
    const int64_t k = a->columns.of[a->blocks[term->in_a].column];
    const double complex *x = a->values + a->blocks[term->in_a].offset,
                         *y = b->values + b->blocks[term->in_b].offset;
    for (int64_t j = 0; j < n; ++j)
      for (int64_t l = 0; l < k; ++l) {
        const double complex factor = product->alpha * y[j * k + l];
        add_scaled(m, type_parts(c->type) == 1 ? creal(factor) : factor, x + l * m, sums + j * m,
                   magnitudes + j * m);
      }
    length += k;
    ++loop->tally.products;
    loop->tally.flops += (uint64_t)(type_flops(c->type) * m * n * k);
  }
  if (product->c->symmetry)
    add_cost(loop, row, terms->column, (uint64_t)(type_flops(c->type) * m * n * length));
  return length;
}

/* Turns the last block's magnitudes into tolerances, and applies the filter to it. */
static void finish_block(struct loop *loop, int64_t length) {
  const struct product *product = loop->product;
  struct sparse *result = &loop->result;
  struct block *block = &result->blocks[result->count - 1];
  const double epsilon = type_is_single(result->type) ? FLT_EPSILON : DBL_EPSILON;
  double norm_tolerance = 0;
  for (int64_t i = block->offset; i < result->elements; ++i) {
    double *tolerance = &result->tolerances[i];
    const bool is_exact = *tolerance * epsilon < product->quantum;
    *tolerance *= is_exact ? 0 : 2 * epsilon * (double)(length + 4);
    if (product->eps > 0) norm_tolerance = hypot(norm_tolerance, 2 * *tolerance);
  }
  if (product->eps == 0 || product->keeps_pattern) return;
  const double norm = block_norm(result, result->count - 1);
  block->is_optional =
      isfinite(norm) && fabs(norm - product->eps) <= norm_tolerance + NORM_ERROR * product->eps;
  if (norm < product->eps && !block->is_optional) {
    result->elements = block->offset;
    --result->count;
    ++loop->tally.dropped;
  }
}

struct sparse plain_multiply(const struct product *product, struct tally *tally) {
  const struct sparse *c = product->c;
  struct loop loop = {.product = product,
                      .a = index_matrix(product->a, product->a_operation),
                      .b = index_matrix(product->b, product->b_operation),
                      .c = index_matrix(c, C_BSM_NONE),
                      .result = sparse_empty(c->type, c->rows, c->columns)};
  loop.result.tolerances = new_array(0, sizeof(double));
  struct term *terms = new_array(loop.b.matrix.count + loop.c.matrix.count, sizeof *terms);
  for (int32_t row = 0; row < c->rows.count; ++row) {
    const int64_t count = list_terms(&loop, row, terms);
    for (int64_t first = 0, end = 0; first < count; first = end) {
      while (end < count && terms[end].column == terms[first].column) ++end;
      if (!product->keeps_pattern || terms[first].in_a == OLD)
        finish_block(&loop, add_block(&loop, row, terms + first, end - first));
    }
  }
  loop.tally.least_flops = loop.tally.flops;
  if (loop.costs) tally_triangle(&loop);
  free(loop.costs);
  free(terms);
  index_destroy(&loop.a);
  index_destroy(&loop.b);
  index_destroy(&loop.c);
  if (tally) *tally = loop.tally;
  return loop.result;
}

c_acc_status multiply_as(const struct product *product, c_bsm_matrix a, c_bsm_matrix b,
                         c_bsm_matrix c, c_bsm_report *report, c_acc_stream stream) {
  union scalar alpha, beta;
  element_set(product->c->type, &alpha, 0, product->alpha);
  element_set(product->c->type, &beta, 0, product->beta);
  const c_bsm_product call = {.size = sizeof call,
                              .a = a,
                              .b = b,
                              .c = c,
                              .a_operation = product->a_operation,
                              .b_operation = product->b_operation,
                              .alpha = &alpha,
                              .beta = &beta,
                              .eps = product->eps,
                              .flags = product->keeps_pattern ? C_BSM_KEEP_PATTERN : 0,
                              .workspace_bytes = product->workspace_bytes};
  return c_bsm_multiply(&call, report, stream);
}

static bool flops_match(const c_bsm_report *report, const struct product *product,
                        struct tally tally) {
  const uint64_t flops = report->flops;
  const bool may_save = product->eps > 0 && !product->keeps_pattern;
  if (flops >= tally.least_flops && flops <= tally.flops &&
      (may_save ? report->computed_flops <= flops : report->computed_flops == flops))
    return true;
  print_error("%" PRIu64 " flops are reported, %" PRIu64 " as computed, but there are from %" PRIu64
              " to %" PRIu64 "\n",
              flops, report->computed_flops, tally.least_flops, tally.flops);
  return false;
}

static bool operand_is_intact(c_bsm_matrix matrix, const struct sparse *wanted, const char *name) {
  if (matrix_holds(matrix, wanted, NULL)) return true;
  print_error("that is in %s, which must not change\n", name);
  return false;
}

static bool result_matches(c_bsm_matrix c, struct sparse *wanted) {
  SCOPED struct sparse found = sparse_download(c, NULL);
  return found.symmetry ? triangle_matches(&found, wanted) : sparse_matches(&found, wanted);
}

bool product_is_right(const struct product *product, struct tally *tally) {
  c_bsm_matrix a = sparse_upload(product->a, NULL);
  c_bsm_matrix b = product->b == product->a ? a : sparse_upload(product->b, NULL);
  c_bsm_matrix c = product->c == product->a   ? a
                   : product->c == product->b ? b
                                              : sparse_upload(product->c, NULL);
  struct tally counted;
  struct sparse wanted = plain_multiply(product, &counted);
  if (tally) *tally = counted;
  c_bsm_report report = {.size = sizeof report};
  const bool has_run = multiply_as(product, a, b, c, &report, NULL) == C_ACC_SUCCESS;
  if (!has_run) print_error("%s\n", c_acc_error_message());
  const bool is_right = has_run && (a == c || operand_is_intact(a, product->a, "A")) &&
                        (b == c || operand_is_intact(b, product->b, "B")) &&
                        result_matches(c, &wanted) && flops_match(&report, product, counted);
  sparse_destroy(&wanted);
  OK(c_bsm_destroy(a));
  if (b != a) OK(c_bsm_destroy(b));
  if (c != a && c != b) OK(c_bsm_destroy(c));
  return is_right;
}
