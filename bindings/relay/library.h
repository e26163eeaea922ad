/* What the relay asks of the binding of one library. Each function takes the binding's own record
 * of the call. */
#ifndef RELAY_LIBRARY_H
#define RELAY_LIBRARY_H

#include "download.h"
#include "upload.h"

/* The product for c_bsm that has the meaning of the library's. */
struct translation {
  struct block_list a, b, c;
  bool has_one_operand; /* B is A, and `b` stays empty */
  enum content c_content;
  c_bsm_operation a_operation, b_operation;
  union scalar alpha, beta;
  double eps;
  bool keeps_pattern;
  bool filters_kept_pattern; /* small blocks are dropped from it afterwards */
  bool refuses_nan;          /* a result with a NaN is left to the library */
  int flop_divisor;          /* from c_bsm's count of flops to the library's */
};

struct library {
  const char *name;

  /* Fills in a zeroed translation, with this rank's blocks. */
  c_acc_status (*translate)(void *call, struct translation *translation);

  /* The rank that is to have a block of c_bsm's result, or -1 for none. */
  block_owner owner;

  /* Takes the memory that `store` needs besides C's own, and refuses a result that C cannot hold.
   * It leaves C as it is. */
  c_acc_status (*prepare_store)(void *call, const struct download *result);

  /* Replaces C's blocks. Only download_values may fail in it. */
  c_acc_status (*store)(void *call, struct download *result);

  /* The library's own multiplication, into `c`, which is C or a copy of it. The flops are 0 unless
   * the call asks for them or `counts_flops` is set. */
  int64_t (*multiply)(void *call, void *c, bool counts_flops);

  /* For C_ACC_CHECK. */
  void *(*copy)(void *matrix);
  void (*release)(void *copy);
  c_acc_status (*list)(void *matrix, struct block_list *list);
};

#endif
