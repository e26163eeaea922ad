/* How the public functions on matrices begin and end, and the checks that several of them make. */
#ifndef BSM_API_ARGUMENTS_H
#define BSM_API_ARGUMENTS_H

#include "bsm/algebra/runner.h"
#include "bsm/ranks/collective.h"
#include "common/input.h"
#include "common/profile.h"
#include "common/status.h"

#include <string.h>

/* The body of a public function, which passes a runner and the other arguments to `function`. It
 * is collective unless `ranks` is NULL. */
#define RETURN_WITH_RUNNER(stream, ranks, function, ...)                                           \
  PROFILE_BEGIN();                                                                                 \
  struct runner runner;                                                                            \
  c_acc_status status =                                                                            \
      collective_begin(&runner.call, __func__, ranks, runner_begin(stream, &runner));              \
  if (status == C_ACC_SUCCESS) status = function(&runner, __VA_ARGS__);                            \
  status = runner_end(&runner, collective_end(&runner.call, status));                              \
  PROFILE_END();                                                                                   \
  return named(__func__, status)

/* Fills `copy` from a client's struct, or with zeros if that cannot be read. A call thus finds its
 * ranks before anything else can fail. */
#define PEEK(theirs, copy)                                                                         \
  if (input_read_struct("", theirs, &(copy), sizeof(copy)) != C_ACC_SUCCESS)                       \
  memset(&(copy), 0, sizeof(copy))

/* The work of one pass over the matrix, for runner_start. */
static inline double pass_over(const struct matrix *matrix) {
  return (double)(matrix->storage.elements + matrix->storage.blocks + matrix->rows.count);
}

/* A client's factor, which is `otherwise` if it is NULL. */
static inline union scalar factor_of(c_smm_type type, const void *theirs, double otherwise) {
  union scalar factor = {0};
  real_set(type, &factor, 0, otherwise);
  if (theirs) memcpy(&factor, theirs, (size_t)type_bytes(type));
  return factor;
}

static inline c_acc_status check_not_null(const char *name, const void *pointer) {
  return pointer ? C_ACC_SUCCESS : FAIL(C_ACC_ERROR_ARGUMENT, "%s is NULL", name);
}

static inline c_acc_status check_square(const struct matrix *matrix) {
  return partitions_check_equal("the matrix's rows", &matrix->rows, "its columns",
                                &matrix->columns);
}

c_acc_status check_eps(const char *name, double eps);

/* Refuses matrices that differ in type or block sizes, once `one` is transposed or not. */
c_acc_status check_alike(const char *one_name, const struct matrix *one, bool is_transposed,
                         const char *other_name, const struct matrix *other);

c_acc_status check_symmetry(const char *one_name, const struct matrix *one, const char *other_name,
                            const struct matrix *other);

#endif
