/* The product as a plain loop, which says what c_bsm_multiply must give. */
#ifndef TESTS_BSM_PLAIN_H
#define TESTS_BSM_PLAIN_H

#include "triangle.h"

/* Matrices at the same address are the same matrix on the device too. */
struct product {
  const struct sparse *a, *b, *c;
  c_bsm_operation a_operation, b_operation;
  double complex alpha, beta;
  double eps;
  bool keeps_pattern;
  uint64_t workspace_bytes;
  /* Each term is a multiple of this power of 2, so that sums of moderate size are exact in any
   * order. With 0, results are compared within a bound on the rounding. */
  double quantum;
};

struct tally {
  uint64_t flops, least_flops; /* those of a symmetric C depend on which blocks are computed */
  int64_t products, skipped;   /* of two blocks */
  int64_t dropped;
};

/* The result is general, whatever the symmetry of C. */
struct sparse plain_multiply(const struct product *product, struct tally *tally);

/* An eps near the product's own, at which rounding cannot decide whether a product is skipped. */
double unambiguous_eps(const struct product *product);

/* Calls c_bsm_multiply with the product's parameters, on matrices that are on the device. */
c_acc_status multiply_as(const struct product *product, c_bsm_matrix a, c_bsm_matrix b,
                         c_bsm_matrix c, c_bsm_report *report, c_acc_stream stream);

/* Uploads and multiplies, and compares C, the flops and the operands with the plain loop's. Prints
 * the first difference. `tally` may be NULL. */
bool product_is_right(const struct product *product, struct tally *tally);

#endif
