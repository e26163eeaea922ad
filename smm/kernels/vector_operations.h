/* What the kernels for vectors can be asked to do. The host includes this too. */
#ifndef SMM_KERNELS_VECTOR_OPERATIONS_H
#define SMM_KERNELS_VECTOR_OPERATIONS_H

/* Each of these writes y. */
enum change {
  CHANGE_FILL,
  CHANGE_SCALE,
  CHANGE_AXPY,
  CHANGE_CONJUGATE,
  CHANGE_FROM_DOUBLE, /* the conversions, in the order of c_smm_type */
  CHANGE_FROM_FLOAT,
  CHANGE_FROM_COMPLEX_DOUBLE,
  CHANGE_FROM_COMPLEX_FLOAT
};

enum reduction {
  REDUCE_SUM,
  REDUCE_DOT,
  REDUCE_DOTU,
  REDUCE_NORM_2, /* the norms, in the order of c_smm_norm_kind */
  REDUCE_NORM_1,
  REDUCE_NORM_MAX,
  REDUCE_MAXIMUM,
  REDUCE_MINIMUM,
  REDUCE_TALLIES /* the second pass, which joins the tallies of the first */
};

/* The accumulators of a tally, which is what a reduction has found in a part of its vector. */
#define TALLY_PARTS 3

/* What a thread loads of one vector before it uses any. That keeps the memory bus full. */
#define VECTOR_THREAD_BYTES 64

/* The groups of a reduction that share a compute unit. */
#define REDUCING_GROUPS 4

/* These apply a macro to each operation, so that each gets a loop of its own. */
#define FOR_EACH_CHANGE(DO)                                                                        \
  DO(CHANGE_FILL)                                                                                  \
  DO(CHANGE_SCALE)                                                                                 \
  DO(CHANGE_AXPY)                                                                                  \
  DO(CHANGE_CONJUGATE)                                                                             \
  DO(CHANGE_FROM_DOUBLE)                                                                           \
  DO(CHANGE_FROM_FLOAT)                                                                            \
  DO(CHANGE_FROM_COMPLEX_DOUBLE)                                                                   \
  DO(CHANGE_FROM_COMPLEX_FLOAT)

#define FOR_EACH_REDUCTION(DO)                                                                     \
  DO(REDUCE_SUM)                                                                                   \
  DO(REDUCE_DOT)                                                                                   \
  DO(REDUCE_DOTU)                                                                                  \
  DO(REDUCE_NORM_2)                                                                                \
  DO(REDUCE_NORM_1)                                                                                \
  DO(REDUCE_NORM_MAX)                                                                              \
  DO(REDUCE_MAXIMUM)                                                                               \
  DO(REDUCE_MINIMUM)

#endif
