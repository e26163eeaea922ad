/* dbm_multiply, with DBM's meaning, by the relay. */
#include "bindings/relay/next.h"
#include "bindings/relay/relay.h"
#include "blocks.h"
#include "common/status.h"

#include <omp.h>
#include <pthread.h>
#include <stdio.h>

struct call {
  bool is_a_transposed, is_b_transposed, retains_sparsity, has_flops;
  double alpha, beta, eps;
  const struct dbm_matrix *a, *b;
  struct dbm_matrix *c;
  struct distribution distribution; /* of C */
  struct block_list empty_blocks;   /* of C, which DBM's filter never drops */
  struct reservation reservation;
};

static dbm_multiply_function *own_multiply;

static c_acc_status translate(void *context, struct translation *translation) {
  struct call *call = context;
  const bool filters = call->eps != 0;
  *translation =
      (struct translation){.has_one_operand = call->a == call->b,
                           .c_content = call->beta != 0 ? WITH_VALUES : WITH_ZEROS,
                           .a_operation = call->is_a_transposed ? C_BSM_TRANSPOSE : C_BSM_NONE,
                           .b_operation = call->is_b_transposed ? C_BSM_TRANSPOSE : C_BSM_NONE,
                           .alpha.doubles = {call->alpha},
                           .beta.doubles = {call->beta},
                           .eps = fabs(call->eps), /* DBM uses only its square */
                           .keeps_pattern = call->retains_sparsity,
                           .filters_kept_pattern = call->retains_sparsity && filters,
                           .flop_divisor = 1,
                           .c.shape = shape_of(call->c)};
  /* With beta = 0, DBM zeroes the blocks of C, and keeps those that no filter drops. */
  if (call->beta == 0 && !filters) translation->beta.doubles[0] = 1;
  if (translation->beta.doubles[0] != 0 || call->retains_sparsity)
    TRY(list_blocks(call->c, &translation->c));
  if (filters) TRY(list_empty_blocks(call->c, &call->empty_blocks));
  if (!translation->has_one_operand) TRY(list_blocks(call->b, &translation->b));
  return list_blocks(call->a, &translation->a);
}

static int owner(int32_t row, int32_t column, void *context) {
  return found.dbm_get_stored_coordinates(((const struct call *)context)->c, row, column);
}

static c_acc_status prepare_store(void *context, const struct download *result) {
  return reservation_allocate(&((struct call *)context)->reservation, result->blocks.count);
}

static c_acc_status store(void *context, struct download *result) {
  struct call *call = context;
  return replace_blocks(call->c, &call->distribution, &call->reservation, result,
                        &call->empty_blocks);
}

/* DBM validates itself by a call without flops, so that call must stay without them. */
static int64_t multiply(void *context, void *c, bool counts_flops) {
  const struct call *call = context;
  (void)counts_flops;
  int64_t flops = 0;
  own_multiply(call->is_a_transposed, call->is_b_transposed, call->alpha, call->a, call->b,
               call->beta, c, call->retains_sparsity, call->eps, call->has_flops ? &flops : NULL);
  return flops;
}

static void *copy(void *matrix) {
  const c_bsm_shape shape = shape_of(matrix);
  struct dbm_matrix *twin = NULL;
  found.dbm_create(&twin, found.dbm_get_distribution(matrix), "check", shape.block_rows,
                   shape.block_columns, shape.row_sizes, shape.column_sizes);
  found.dbm_copy(twin, matrix);
  return twin;
}

static void release(void *matrix) { found.dbm_release(matrix); }

static c_acc_status list(void *matrix, struct block_list *blocks) {
  return list_blocks(matrix, blocks);
}

static const struct library dbm = {"DBM",    translate, owner,   prepare_store, store,
                                   multiply, copy,      release, list};

static const char *find_obstacle(const struct call *call) {
  if (!call->has_flops) return "they validate DBM"; /* it then multiplies by BLAS alone */
  if (omp_in_parallel()) return "they are called in a parallel region";
  if (call->c == call->a || call->c == call->b) return "C is an operand too";
  if (call->alpha == 0) return "alpha is 0";
  return isfinite(call->eps) ? NULL : "filter_eps is not finite";
}

static dbm_multiply_function take_over;

/* This definition comes first if the library is preloaded, or linked ahead of a shared DBM. It is
 * weak so that a DBM inside the program can keep the name; --wrap then leads to the second one. */
C_ACC_API dbm_multiply_function dbm_multiply __attribute__((weak, alias("take_over")));
C_ACC_API dbm_multiply_function wrap_dbm_multiply __asm__("__wrap_dbm_multiply")
    __attribute__((alias("take_over")));

/* Returns whether DBM has all the functions that the library needs. */
static bool find_dbm_once(const void *caller) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static bool has_functions;
  pthread_mutex_lock(&lock);
  if (!own_multiply) {
    dbm_multiply_function *volatile first = dbm_multiply; /* only the loader knows which it is */
    own_multiply = first;
    if (first == take_over) own_multiply = next_definition("dbm_multiply", caller);
    has_functions = find_functions() == C_ACC_SUCCESS;
    if (!has_functions) relay_warn(&dbm);
  }
  pthread_mutex_unlock(&lock);
  return has_functions;
}

static void describe(struct call *call, struct request *request) {
  if (distribution_read(call->c, &call->distribution) != C_ACC_SUCCESS) {
    relay_warn(&dbm);
    return;
  }
  request->ranks = call->distribution.ranks;
  request->obstacle = find_obstacle(call);
  request->a = shape_of(call->a);
  request->b = shape_of(call->b);
  request->is_a_transposed = call->is_a_transposed;
  request->a_blocks = found.dbm_get_num_blocks(call->a);
  request->b_blocks = found.dbm_get_num_blocks(call->b);
}

static void take_over(bool is_a_transposed, bool is_b_transposed, double alpha,
                      const struct dbm_matrix *a, const struct dbm_matrix *b, double beta,
                      struct dbm_matrix *c, bool retains_sparsity, double eps, int64_t *flops) {
  const bool has_functions = find_dbm_once(__builtin_return_address(0));
  if (!own_multiply) {
    fputs("c_acc: DBM: C is unchanged, for the program lacks DBM's own dbm_multiply; link it with "
          "-u dbm_multiply, and with DBM ahead of libc_acc_dbm\n",
          stderr);
    return;
  }
  struct call call = {
      is_a_transposed, is_b_transposed, retains_sparsity, flops != NULL, alpha, beta, eps, a, b,
      .c = c};
  struct request request = {
      &dbm, &call, c, {.count = 1}, .obstacle = "libc_acc_dbm does not fit this DBM"};
  if (has_functions) describe(&call, &request);
  const int64_t counted = relay(&request);
  if (flops) *flops = counted;
  block_list_free(&call.empty_blocks);
  reservation_free(&call.reservation);
}
