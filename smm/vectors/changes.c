/* The public calls that write a vector. */
#include "arguments.h"
#include "common/status.h"
#include "launch.h"
#include "smm/base/profiled.h"

#include <string.h>

/* Whether a vector has one of the `bytes` at `start`. */
static bool touches(const void *vector, int64_t n, int64_t increment, c_smm_type type,
                    const void *start, int64_t bytes) {
  const int64_t element = type_bytes(type), step = increment * element;
  const int64_t from = (int64_t)((uintptr_t)start - (uintptr_t)vector);
  const int64_t first = from < element ? 0 : (from - element) / step + 1; /* to end behind start */
  return first < n && first * step - bytes < from;
}

/* A vector may have gaps, so this finds the overlaps of contiguous ones and of first elements. */
static c_acc_status check_apart(const struct change_job *job, c_smm_type x_type) {
  if (job->x == job->y && job->incx == job->incy && x_type == job->type) return C_ACC_SUCCESS;
  const int64_t x_bytes = (job->incx == 1 ? job->n : 1) * type_bytes(x_type),
                y_bytes = (job->incy == 1 ? job->n : 1) * type_bytes(job->type);
  if (touches(job->y, job->n, job->incy, job->type, job->x, x_bytes) ||
      touches(job->x, job->n, job->incx, x_type, job->y, y_bytes))
    return FAIL(C_ACC_ERROR_ARGUMENT, "x and y overlap, but are not the same vector");
  return C_ACC_SUCCESS;
}

static c_acc_status read_alpha(const struct call *call, const void *alpha, c_smm_memory memory,
                               struct change_job *job) {
  const int bytes = type_bytes(job->type);
  TRY(check_number(call, job->change == CHANGE_FILL ? "value" : "alpha", alpha, (size_t)bytes,
                   memory));
  if (memory == C_SMM_HOST) {
    memcpy(&job->alpha, alpha, (size_t)bytes);
    return C_ACC_SUCCESS;
  }
  job->alpha_on_device = alpha;
  if (!touches(job->y, job->n, job->incy, job->type, alpha, bytes)) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "alpha is an element of the vector that it changes");
}

/* The client calls the vector that changes x, unless there are two. */
static c_acc_status run(struct change_job *job, c_smm_type x_type, const void *alpha,
                        c_smm_memory memory, c_acc_stream stream) {
  const bool has_x = job->change == CHANGE_AXPY || job->change >= CHANGE_FROM_DOUBLE;
  struct call call;
  TRY(call_begin(stream, job->type, &call));
  TRY(check_vector(&call, has_x ? "y" : "x", job->type, job->n, job->y, job->incy));
  if (has_x) {
    TRY(call_check_type(&call, "x_type", x_type));
    TRY(check_vector(&call, "x", x_type, job->n, job->x, job->incx));
  }
  if (!job->n || (job->change == CHANGE_CONJUGATE && type_parts(job->type) == 1))
    return C_ACC_SUCCESS;
  if (has_x) TRY(check_apart(job, x_type));
  if (job->change <= CHANGE_AXPY) TRY(read_alpha(&call, alpha, memory, job));
  if (job->change == CHANGE_FROM_DOUBLE) job->change += x_type;
  return launch_change(&call, job);
}

c_acc_status c_smm_fill(c_smm_type type, int64_t n, const void *value, void *x, int64_t incx,
                        c_acc_stream stream) {
  struct change_job job = {CHANGE_FILL, type, n, .incy = incx, .y = x};
  return PROFILED(run(&job, type, value, C_SMM_HOST, stream));
}

c_acc_status c_smm_scale(c_smm_type type, int64_t n, const void *alpha, c_smm_memory memory,
                         void *x, int64_t incx, c_acc_stream stream) {
  struct change_job job = {CHANGE_SCALE, type, n, .incy = incx, .y = x};
  return PROFILED(run(&job, type, alpha, memory, stream));
}

c_acc_status c_smm_axpy(c_smm_type type, int64_t n, const void *alpha, c_smm_memory memory,
                        const void *x, int64_t incx, void *y, int64_t incy, c_acc_stream stream) {
  struct change_job job = {CHANGE_AXPY, type, n, incx, incy, .x = x, .y = y};
  return PROFILED(run(&job, type, alpha, memory, stream));
}

c_acc_status c_smm_conjugate(c_smm_type type, int64_t n, void *x, int64_t incx,
                             c_acc_stream stream) {
  struct change_job job = {CHANGE_CONJUGATE, type, n, .incy = incx, .y = x};
  return PROFILED(run(&job, type, &job.alpha, C_SMM_HOST, stream));
}

c_acc_status c_smm_convert(int64_t n, c_smm_type x_type, const void *x, int64_t incx,
                           c_smm_type y_type, void *y, int64_t incy, c_acc_stream stream) {
  TRY(named(__func__, input_check_range("y_type", (int)y_type, TYPE_COUNT - 1)));
  struct change_job job = {CHANGE_FROM_DOUBLE, y_type, n, incx, incy, .x = x, .y = y};
  return PROFILED(run(&job, x_type, &job.alpha, C_SMM_HOST, stream));
}
