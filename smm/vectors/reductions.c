/* The public calls that make one number of a vector. */
#include "arguments.h"
#include "common/input.h"
#include "common/status.h"
#include "launch.h"
#include "smm/base/profiled.h"
#include "smm/base/scratch.h"

static c_acc_status check(const struct call *call, const struct reduction_job *job) {
  if (job->reduction >= REDUCE_MAXIMUM && type_parts(job->type) == 2)
    return FAIL(C_ACC_ERROR_ARGUMENT,
                "complex numbers have no order; C_SMM_NORM_MAX gives the largest magnitude");
  TRY(check_vector(call, "x", job->type, job->n, job->x, job->incx));
  if (job->reduction != REDUCE_DOT && job->reduction != REDUCE_DOTU) return C_ACC_SUCCESS;
  return check_vector(call, "y", job->type, job->n, job->y, job->incy);
}

/* The scratch holds a result that is bound for the host, and then the tallies. */
static c_acc_status run(struct reduction_job *job, void *result, c_smm_memory memory,
                        c_acc_stream stream) {
  struct call call;
  TRY(call_begin(stream, job->type, &call));
  TRY(check(&call, job));
  const size_t bytes =
      (size_t)(job->reduction < REDUCE_NORM_2 ? type_bytes(job->type) : type_real_bytes(job->type));
  TRY(check_number(&call, "result", result, bytes, memory));
  if (!job->n) job->x = job->y = NULL; /* which were not checked */
  if (job->reduction == REDUCE_DOT && type_parts(job->type) == 1) job->reduction = REDUCE_DOTU;

  struct scratch scratch;
  TRY(scratch_take(&call, sizeof(union scalar) + (size_t)count_tallies(&call, job) * TALLY_BYTES,
                   &scratch));
  job->result = memory == C_SMM_DEVICE ? result : scratch.memory;
  job->tallies = (char *)scratch.memory + sizeof(union scalar);
  c_acc_status status = launch_reduction(&call, job);
  if (status == C_ACC_SUCCESS && memory == C_SMM_HOST)
    status = named("result", c_acc_copy_to_host(result, job->result, bytes, stream));
  return scratch_return(&call, &scratch, status);
}

c_acc_status c_smm_sum(c_smm_type type, int64_t n, const void *x, int64_t incx, void *result,
                       c_smm_memory memory, c_acc_stream stream) {
  struct reduction_job job = {REDUCE_SUM, type, n, incx, .x = x};
  return PROFILED(run(&job, result, memory, stream));
}

c_acc_status c_smm_dot(c_smm_type type, int64_t n, const void *x, int64_t incx, const void *y,
                       int64_t incy, void *result, c_smm_memory memory, c_acc_stream stream) {
  struct reduction_job job = {REDUCE_DOT, type, n, incx, incy, .x = x, .y = y};
  return PROFILED(run(&job, result, memory, stream));
}

c_acc_status c_smm_dotu(c_smm_type type, int64_t n, const void *x, int64_t incx, const void *y,
                        int64_t incy, void *result, c_smm_memory memory, c_acc_stream stream) {
  struct reduction_job job = {REDUCE_DOTU, type, n, incx, incy, .x = x, .y = y};
  return PROFILED(run(&job, result, memory, stream));
}

c_acc_status c_smm_norm(c_smm_type type, c_smm_norm_kind kind, int64_t n, const void *x,
                        int64_t incx, void *result, c_smm_memory memory, c_acc_stream stream) {
  TRY(named(__func__, input_check_range("kind", (int)kind, C_SMM_NORM_MAX)));
  struct reduction_job job = {REDUCE_NORM_2 + kind, type, n, incx, .x = x};
  return PROFILED(run(&job, result, memory, stream));
}

c_acc_status c_smm_maximum(c_smm_type type, int64_t n, const void *x, int64_t incx, void *result,
                           c_smm_memory memory, c_acc_stream stream) {
  struct reduction_job job = {REDUCE_MAXIMUM, type, n, incx, .x = x};
  return PROFILED(run(&job, result, memory, stream));
}

c_acc_status c_smm_minimum(c_smm_type type, int64_t n, const void *x, int64_t incx, void *result,
                           c_smm_memory memory, c_acc_stream stream) {
  struct reduction_job job = {REDUCE_MINIMUM, type, n, incx, .x = x};
  return PROFILED(run(&job, result, memory, stream));
}
