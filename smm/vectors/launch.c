#include "launch.h"

#include "common/arithmetic.h"
#include "common/try.h"
#include "host/host.h"
#include "smm/base/kept.h"
#include "source.h"

static const struct host_loops *const host_loops[TYPE_COUNT] = {
    [C_SMM_DOUBLE] = &loops_for_double,
    [C_SMM_FLOAT] = &loops_for_float,
    [C_SMM_COMPLEX_DOUBLE] = &loops_for_complex_double,
    [C_SMM_COMPLEX_FLOAT] = &loops_for_complex_float};

struct request {
  enum vector_kernel kernel;
  c_smm_type type;
};

static c_acc_status make_kernel(const struct call *call, const void *opaque, void **kernel) {
  const struct request *request = opaque;
  c_acc_kernel_source source;
  TRY(vector_source(request->kernel, request->type, &call->target, &source));
  return kept_kernel_make(call, &source, kernel);
}

static c_acc_status launch(const struct call *call, struct request request, int64_t groups,
                           const c_acc_argument *arguments, int count) {
  static const struct keeper kernels = {make_kernel, kept_kernel_destroy};
  void *kernel = NULL;
  TRY(kept_get(&kernels, call, (int)(request.kernel * TYPE_COUNT + request.type), &request,
               &kernel));
  const c_acc_grid grid = {{(uint32_t)groups}, {(uint32_t)vector_threads(&call->target)}};
  return c_acc_kernel_launch(kernel, &grid, arguments, count, call->stream);
}

static int64_t count_chunks(const struct call *call, c_smm_type type, int64_t n) {
  return DIVIDE_UP(n, vector_threads(&call->target) * (VECTOR_THREAD_BYTES / type_bytes(type)));
}

c_acc_status launch_change(const struct call *call, const struct change_job *job) {
  if (call_is_on_host(call))
    return c_acc_stream_call(call->stream, host_loops[job->type]->change, job, sizeof *job);
  const int change = job->change, is_alpha_on_device = job->alpha_on_device != NULL;
  const c_acc_argument arguments[] = {{job->x, 0},
                                      {job->y, 0},
                                      {job->alpha_on_device, 0},
                                      {&job->alpha, (size_t)type_bytes(job->type)},
                                      {&job->n, sizeof job->n},
                                      {&job->incx, sizeof job->incx},
                                      {&job->incy, sizeof job->incy},
                                      {&change, sizeof change},
                                      {&is_alpha_on_device, sizeof is_alpha_on_device}};
  const int64_t chunks = count_chunks(call, job->type, job->n),
                most = MAX_LAUNCHED_THREADS / vector_threads(&call->target);
  return launch(call, (struct request){KERNEL_CHANGE, job->type}, MIN(chunks, most), arguments,
                COUNT_OF(arguments));
}

/* On a device, as many groups as run at once: all of them then finish together. */
int count_tallies(const struct call *call, const struct reduction_job *job) {
  if (call_is_on_host(call)) return host_count_tallies(job->n);
  const int64_t chunks = count_chunks(call, job->type, job->n);
  return (int)MAX(1, MIN(chunks, REDUCING_GROUPS * call->target.compute_units));
}

static c_acc_status launch_pass(const struct call *call, const struct reduction_job *job, int pass,
                                int64_t n, int groups) {
  const int reduction = job->reduction;
  const c_acc_argument arguments[] = {{job->x, 0},
                                      {job->y, 0},
                                      {job->tallies, 0},
                                      {job->result, 0},
                                      {&n, sizeof n},
                                      {&job->incx, sizeof job->incx},
                                      {&job->incy, sizeof job->incy},
                                      {&reduction, sizeof reduction},
                                      {&pass, sizeof pass}};
  return launch(call, (struct request){KERNEL_REDUCE, job->type}, groups, arguments,
                COUNT_OF(arguments));
}

c_acc_status launch_reduction(const struct call *call, const struct reduction_job *job) {
  if (call_is_on_host(call))
    return c_acc_stream_call(call->stream, host_loops[job->type]->reduce, job, sizeof *job);
  const int groups = count_tallies(call, job);
  TRY(launch_pass(call, job, job->reduction, job->n, groups));
  return groups == 1 ? C_ACC_SUCCESS : launch_pass(call, job, REDUCE_TALLIES, groups, 1);
}
