/* dbcsr_multiply, with DBCSR's meaning, by the relay. */
#include "multiply.h"

#include "bindings/relay/relay.h"
#include "common/status.h"
#include "writing.h"

#include <omp.h>

struct call {
  const struct arguments *given;
  struct description a, b, c;
  c_bsm_operation a_operation, b_operation;
  struct range ranges[DIMENSIONS];
  struct writing writing;
};

static _Thread_local bool is_relaying;

bool c_bsm_dbcsr_is_relaying(void) { return is_relaying; }

static bool equals(const double number[2], double real) {
  return number[0] == real && number[1] == 0;
}

static union scalar scalar_of(c_smm_type type, const double number[2]) {
  union scalar scalar = {0};
  for (int part = 0; part < type_parts(type); ++part)
    real_set(type, &scalar, (size_t)part, number[part]);
  return scalar;
}

static bool is_limited(const struct call *call, enum dimension one, enum dimension other) {
  return !range_is_whole(call->ranges[one]) || !range_is_whole(call->ranges[other]);
}

/* `rows` and `columns` are those of the stored matrix. */
static c_acc_status read_operand(const struct call *call, void *matrix,
                                 const struct description *description, enum dimension rows,
                                 enum dimension columns, struct block_list *list) {
  const struct window window = {call->ranges[rows], call->ranges[columns], NULL};
  if (is_limited(call, rows, columns))
    TRY(read_blocks(matrix, description, AS_FULL, &window, list));
  else
    TRY(read_blocks(matrix, description, natural_unfolding(description), NULL, list));
  /* To DBCSR, empty blocks are absent: they create no block of C, nor count for the filter. */
  block_list_keep(list, BLOCKS_WITH_ELEMENTS);
  return C_ACC_SUCCESS;
}

static c_acc_status read_operands(const struct call *call, struct translation *translation) {
  const struct arguments *given = call->given;
  const bool is_a_transposed = call->a_operation != C_BSM_NONE;
  const bool is_b_transposed = call->b_operation != C_BSM_NONE;
  translation->has_one_operand =
      given->a == given->b && !is_limited(call, ROWS, COLUMNS) &&
      (is_a_transposed != is_b_transposed || !is_limited(call, INNER, INNER));
  TRY(read_operand(call, given->a, &call->a, is_a_transposed ? INNER : ROWS,
                   is_a_transposed ? ROWS : INNER, &translation->a));
  if (translation->has_one_operand) return C_ACC_SUCCESS;
  return read_operand(call, given->b, &call->b, is_b_transposed ? COLUMNS : INNER,
                      is_b_transposed ? INNER : COLUMNS, &translation->b);
}

/* DBCSR does not need a product into a symmetric C to be symmetric, and programs sum such products
 * to one that is. c_bsm may therefore choose its own triangle only where it is known to be: for a
 * matrix times its own transpose, with nothing to add to. */
static bool is_surely_symmetric(const struct call *call, const struct translation *translation) {
  const struct arguments *given = call->given;
  if (!translation->has_one_operand || given->retains_sparsity || !equals(given->beta, 0))
    return false;
  if (call->c.symmetry != 'S') return false;
  return call->a.symmetry == 'S' ||
         (call->a_operation == C_BSM_NONE) != (call->b_operation == C_BSM_NONE);
}

/* With limits, beta scales only the part of C within them. With beta = 0, DBCSR keeps the rest, and
 * all of the pattern, only if a last row or a last column is set. */
static c_acc_status read_old_result(const struct call *call, struct translation *translation) {
  const struct arguments *given = call->given;
  const struct window window = {call->ranges[ROWS], call->ranges[COLUMNS], given->beta};
  const bool ends_early =
      window.rows.end < window.rows.total || window.columns.end < window.columns.total;
  const enum unfolding unfolding = call->writing.unfolding;
  if (equals(given->beta, 0) && !given->retains_sparsity && !ends_early) {
    translation->c.shape = shape_of(&call->c);
    if (unfolding != AS_TRIANGLE) translation->c.shape.symmetry = C_BSM_GENERAL;
    return C_ACC_SUCCESS;
  }
  const bool scales_part = is_limited(call, ROWS, COLUMNS) && !equals(given->beta, 1);
  if (scales_part) translation->beta = scalar_one(call->c.type);
  if (!scales_part && equals(given->beta, 0)) translation->c_content = WITH_ZEROS;
  return read_blocks(given->c, &call->c, unfolding, scales_part ? &window : NULL, &translation->c);
}

static c_acc_status translate(void *context, struct translation *translation) {
  struct call *call = context;
  const struct arguments *given = call->given;
  const c_smm_type type = call->c.type;
  /* DBCSR's last filter drops empty blocks and those with a NaN, even if eps is 0. */
  const bool filters_result = given->eps && !given->retains_sparsity;
  *translation = (struct translation){.a_operation = call->a_operation,
                                      .b_operation = call->b_operation,
                                      .alpha = scalar_of(type, given->alpha),
                                      .beta = scalar_of(type, given->beta),
                                      .eps = given->eps ? *given->eps : 0,
                                      .keeps_pattern = given->retains_sparsity,
                                      .refuses_nan = filters_result,
                                      .flop_divisor = type_flops(type) / 2};
  TRY(read_operands(call, translation));
  const bool is_triangle = is_surely_symmetric(call, translation);
  call->writing =
      (struct writing){given->c, call->c.symmetry, is_triangle ? AS_TRIANGLE : AS_CHECKERBOARD,
                       .drops_empty_blocks = filters_result};
  /* Both triangles are then computed, but DBCSR would count one. */
  if (call->c.symmetry != 'N' && !is_triangle && !given->retains_sparsity)
    translation->flop_divisor *= 2;
  return read_old_result(call, translation);
}

static int owner(int32_t row, int32_t column, void *context) {
  return writing_owner(&((const struct call *)context)->writing, row, column);
}

static c_acc_status prepare_store(void *context, const struct download *result) {
  return writing_prepare(&((struct call *)context)->writing, result);
}

static c_acc_status store(void *context, struct download *result) {
  return writing_store(&((const struct call *)context)->writing, result);
}

static int64_t multiply(void *context, void *c, bool counts_flops) {
  const struct arguments *given = ((const struct call *)context)->given;
  return c_bsm_dbcsr_own_multiply(given, c, given->has_flops || counts_flops);
}

static c_acc_status list(void *matrix, struct block_list *blocks) {
  struct description description;
  if (!c_bsm_dbcsr_describe(matrix, &description))
    return FAIL(C_ACC_ERROR_ARGUMENT, "a result is not finalized");
  return read_blocks(matrix, &description, AS_TRIANGLE, NULL, blocks);
}

static const struct library dbcsr = {
    "DBCSR",          translate,           owner, prepare_store, store, multiply,
    c_bsm_dbcsr_copy, c_bsm_dbcsr_release, list};

static bool read_operation(char letter, c_bsm_operation *operation) {
  const bool is_plain = letter == 'N' || letter == 'n';
  const bool is_conjugated = letter == 'C' || letter == 'c';
  *operation = is_plain ? C_BSM_NONE : is_conjugated ? C_BSM_CONJUGATE_TRANSPOSE : C_BSM_TRANSPOSE;
  return is_plain || is_conjugated || letter == 'T' || letter == 't';
}

static bool read_range(const int32_t *const limits[2], const int32_t *sizes, int32_t count,
                       struct range *range) {
  int64_t total = 0;
  for (int32_t i = 0; i < count; ++i) total += sizes[i];
  /* To DBCSR, a last element of 0 is no limit. */
  *range = (struct range){limits[0] ? (int64_t)*limits[0] - 1 : 0,
                          limits[1] && *limits[1] ? *limits[1] : total, total};
  return range->first >= 0 && range->first < range->end && range->end <= total;
}

static bool read_ranges(struct call *call) {
  const struct arguments *given = call->given;
  const struct description *a = &call->a, *c = &call->c;
  const bool is_transposed = call->a_operation != C_BSM_NONE;
  return read_range(given->limits[ROWS], c->row_sizes, c->block_rows, &call->ranges[ROWS]) &&
         read_range(given->limits[COLUMNS], c->column_sizes, c->block_columns,
                    &call->ranges[COLUMNS]) &&
         read_range(given->limits[INNER], is_transposed ? a->row_sizes : a->column_sizes,
                    is_transposed ? a->block_rows : a->block_columns, &call->ranges[INNER]);
}

static bool is_hermitian(const struct description *matrix) {
  return matrix->symmetry == 'H' || matrix->symmetry == 'K';
}

/* DBCSR refuses a complex C that is symmetric or antisymmetric. It takes factors in double
 * precision for real matrices in single precision too. */
static bool types_fit(const struct call *call) {
  const int32_t type = call->c.type, scalar_type = call->given->scalar_type;
  return call->a.type == type && call->b.type == type &&
         (call->c.symmetry == 'N' || type_parts(type) == 1) &&
         (scalar_type == type || (scalar_type == C_SMM_DOUBLE && type == C_SMM_FLOAT));
}

/* A bad call goes back too, so that DBCSR reports it in its own way. */
static const char *find_obstacle(struct call *call) {
  const struct arguments *given = call->given;
  if (!c_bsm_dbcsr_describe(given->a, &call->a) || !c_bsm_dbcsr_describe(given->b, &call->b))
    return "an operand is not finalized";
  if (omp_in_parallel()) return "they are called in a parallel region";
  if (given->c == given->a || given->c == given->b) return "C is an operand too";
  /* DBCSR's products of these are not those of the full matrices, if it scales or transposes. */
  if (is_hermitian(&call->a) || is_hermitian(&call->b) || is_hermitian(&call->c))
    return "a matrix is Hermitian or anti-Hermitian";
  if (!read_operation(given->transa, &call->a_operation) ||
      !read_operation(given->transb, &call->b_operation) || !types_fit(call))
    return "their arguments are not valid";
  if (!read_ranges(call)) return "a dimension or its limits are empty";
  if (call->c.symmetry != 'N' && is_limited(call, ROWS, COLUMNS))
    return "C has both a symmetry and limits";
  if (equals(given->alpha, 0)) return "alpha is 0";
  if (given->eps && !(*given->eps >= 0 && isfinite(*given->eps)))
    return "filter_eps is negative or not finite";
  return NULL;
}

static int64_t full_blocks(const struct description *matrix) {
  return (int64_t)matrix->blocks * (matrix->symmetry == 'N' ? 1 : 2);
}

int64_t c_bsm_dbcsr_relay(const struct arguments *arguments) {
  struct call call = {.given = arguments};
  struct request request = {
      &dbcsr, &call, arguments->c, {.count = 1}, .obstacle = "C is not finalized"};
  if (c_bsm_dbcsr_describe(arguments->c, &call.c)) {
    request.ranks = call.c.ranks;
    request.obstacle = find_obstacle(&call);
    request.a = shape_of(&call.a);
    request.b = shape_of(&call.b);
    request.is_a_transposed = call.a_operation != C_BSM_NONE;
    request.a_blocks = full_blocks(&call.a);
    request.b_blocks = full_blocks(&call.b);
  }
  is_relaying = true;
  const int64_t flops = relay(&request);
  is_relaying = false;
  writing_free(&call.writing);
  return flops;
}
