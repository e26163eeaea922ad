#include "serve.h"

#include "common/arithmetic.h"
#include "common/clock.h"
#include "common/status.h"

#include <float.h>

/* Two sums of the same products in different orders are taken to differ by at most this many
 * rounding errors of the product of the operands' norms. */
enum { ROUNDING_ERRORS = 32 };

struct job {
  struct service *service;
  struct translation translation;
  c_bsm_matrix a, b, c; /* `b` is NULL if it is A */
  double phase_start;
};

static void end_phase(struct job *job, enum phase phase) {
  const double now = seconds_now();
  job->service->seconds[phase] = now - job->phase_start;
  job->phase_start = now;
}

static c_acc_status bring_in(struct job *job) {
  const struct service *service = job->service;
  const struct ranks *ranks = service->ranks;
  struct translation *translation = &job->translation;
  TRY(ranks_agree(ranks, service->library->translate(service->call, translation)));
  TRY(upload(ranks, &translation->a, WITH_VALUES, &job->a));
  if (!translation->has_one_operand) TRY(upload(ranks, &translation->b, WITH_VALUES, &job->b));
  return upload(ranks, &translation->c, translation->c_content, &job->c);
}

/* A block's skipped products sum to less than eps, and a block below eps is dropped. At either
 * threshold, the two libraries may round differently. */
static c_acc_status find_tolerance(const struct job *job, struct tolerance *tolerance) {
  const struct translation *translation = &job->translation;
  const c_smm_type type = translation->c.shape.type;
  double a = 0, b = 0, c = 0;
  TRY(c_bsm_norm(job->a, C_BSM_FROBENIUS, &a, NULL));
  TRY(c_bsm_norm(job->b ? job->b : job->a, C_BSM_FROBENIUS, &b, NULL));
  TRY(c_bsm_norm(job->c, C_BSM_FROBENIUS, &c, NULL));
  const double size = scalar_magnitude(type, &translation->alpha) * a * b +
                      scalar_magnitude(type, &translation->beta) * c;
  const double rounding = size * (type_is_single(type) ? FLT_EPSILON : DBL_EPSILON);
  tolerance->norm = isnan(size) ? INFINITY : 2 * translation->eps + ROUNDING_ERRORS * rounding;
  tolerance->allows_other_pattern = translation->eps > 0;
  return C_ACC_SUCCESS;
}

static c_acc_status multiply(const struct job *job) {
  struct service *service = job->service;
  const struct translation *translation = &job->translation;
  const c_bsm_product product = {.size = sizeof product,
                                 .a = job->a,
                                 .b = job->b ? job->b : job->a,
                                 .c = job->c,
                                 .a_operation = translation->a_operation,
                                 .b_operation = translation->b_operation,
                                 .alpha = &translation->alpha,
                                 .beta = &translation->beta,
                                 .eps = translation->eps,
                                 .flags = translation->keeps_pattern ? C_BSM_KEEP_PATTERN : 0};
  c_bsm_report report = {.size = sizeof report};
  TRY(c_bsm_multiply(&product, &report, NULL));
  const int64_t shares = (int64_t)translation->flop_divisor * service->ranks->count;
  service->flops = DIVIDE_UP((int64_t)report.flops, shares);
  if (translation->filters_kept_pattern) TRY(c_bsm_filter(job->c, translation->eps, NULL));
  double norm = 0;
  if (translation->refuses_nan) TRY(c_bsm_norm(job->c, C_BSM_FROBENIUS, &norm, NULL));
  service->has_met_nan = isnan(norm);
  return C_ACC_SUCCESS;
}

static c_acc_status bring_out(struct job *job, struct download *result) {
  struct service *service = job->service;
  const struct library *library = service->library;
  TRY(ranks_deliver(service->ranks, library->owner, service->call, &job->c));
  c_acc_status status = download_begin(job->c, result);
  if (status == C_ACC_SUCCESS) status = library->prepare_store(service->call, result);
  TRY(ranks_agree(service->ranks, status));
  service->has_stored = true;
  return library->store(service->call, result);
}

/* Frees all but the result, so that the library has room for its own copy of that. */
static c_acc_status compute(struct job *job) {
  struct service *service = job->service;
  c_acc_status status = bring_in(job);
  block_list_free(&job->translation.a);
  block_list_free(&job->translation.b);
  block_list_free(&job->translation.c);
  if (status == C_ACC_SUCCESS && service->finds_tolerance)
    status = find_tolerance(job, &service->tolerance);
  end_phase(job, PHASE_IN);
  if (status == C_ACC_SUCCESS) status = multiply(job);
  c_bsm_destroy(job->a);
  c_bsm_destroy(job->b);
  end_phase(job, PHASE_MULTIPLY);
  return status;
}

c_acc_status serve(struct service *service) {
  struct job job = {.service = service, .phase_start = seconds_now()};
  struct download result = {0};
  c_acc_status status = compute(&job);
  if (status == C_ACC_SUCCESS && !service->has_met_nan) status = bring_out(&job, &result);
  status = download_end(&result, job.c, status);
  end_phase(&job, PHASE_OUT);
  return status;
}
