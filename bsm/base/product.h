/* A client's product, checked, and what is reported about it. */
#ifndef BSM_PRODUCT_H
#define BSM_PRODUCT_H

#include "common/type.h"
#include "matrix.h"

/* op(A) or op(B). A symmetric or Hermitian one is never transposed, but may be conjugated. */
struct operand {
  struct matrix *matrix;
  bool is_transposed, is_conjugated;      /* a real operand is never conjugated */
  const struct partition *rows, *columns; /* after the transposition */
  c_bsm_operation operation;              /* as the client gave it */
};

struct product {
  struct operand a, b;
  const struct matrix *c; /* as it was; it may be an operand too */
  c_smm_type type;
  union scalar alpha, beta;
  double eps;
  bool keeps_pattern, is_timed;
  uint64_t workspace_bytes;        /* 0 leaves the choice to us */
  const struct order *inner_order; /* of k; it may be NULL */
  /* NULL, unless other ranks have the rest of k. The row starts of the whole op(A) then give the
   * filter's n, and no block is dropped. They are in device memory. */
  const int64_t *whole_row_starts;
};

/* Whether any product of blocks can count. If not, A and B must not be read. */
static inline bool product_multiplies(const struct product *product) {
  return !scalar_equals(product->type, &product->alpha, 0) && product->a.matrix->storage.blocks &&
         product->b.matrix->storage.blocks;
}

/* Whether C's old values are part of the result. */
static inline bool product_adds(const struct product *product) {
  return !scalar_equals(product->type, &product->beta, 0) && product->c->storage.blocks;
}

/* Whether only one of C(i,j) and C(j,i) is computed. Rows and columns then have the same order, and
 * it is the block whose row does not come after its column there. */
static inline bool product_is_triangle(const struct product *product) {
  return matrix_is_triangle(product->c);
}

/* Whether op(A) and op(B) are the same. */
static inline bool product_is_square(const struct product *product) {
  const struct operand *a = &product->a, *b = &product->b;
  return a->matrix == b->matrix && a->is_transposed == b->is_transposed &&
         a->is_conjugated == b->is_conjugated;
}

/* Whether small blocks of the result are dropped. */
static inline bool product_drops(const struct product *product) {
  return product->eps > 0 && !product->keeps_pattern && !product->whole_row_starts;
}

/* A block of the result need not be computed if the sum of its products' bounds, |alpha| |A| |B|,
 * is below this share of eps, and it has no old value. The margin is for rounding. */
#define SURELY_DROPPED 0.99

struct outcome {
  struct storage storage; /* which the call holds */
  c_bsm_report report;
  double clock; /* when the last timed phase ended */
};

/* If the product is timed, waits for the stream and adds the time since the last such call to
 * *seconds, which is a member of outcome->report. With NULL, it only starts the clock. */
c_acc_status product_end_phase(const struct call *call, const struct product *product,
                               struct outcome *outcome, double *seconds);

#endif
