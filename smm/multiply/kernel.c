#include "kernel.h"

#include "common/arithmetic.h"
#include "common/status.h"
#include "self_check.h"
#include "smm/host/host.h"
#include "smm/planning/heuristic.h"
#include "smm/planning/source.h"
#include "smm/tuning/table.h"

#include <stdlib.h>
#include <string.h>

/* The self-check cuts edges down to this, which still spans several whole tiles and panels, and a
 * partial one of each. */
enum { MAX_CHECKED_EDGE = 299 };
enum { CHECKED_MIXED_K = 19 /* since a class of shapes has no k of its own */ };

static c_acc_status compile_plan(const struct request *request, const struct target *target,
                                 const struct plan *plan, struct kernel *kernel) {
  *kernel = (struct kernel){.plan = *plan};
  if (target->language == C_ACC_LANGUAGE_HOST) return host_check_plan(request->problem, plan);

  TRY(geometry_of(plan, request->problem, target, &kernel->geometry));
  kernel->resident_teams = target->compute_units * plan->groups * kernel->geometry.teams;
  c_acc_kernel_source source;
  TRY(source_of(plan, request->problem, target, &kernel->geometry, &source));
  if (request->is_only_if_cached) source.flags |= C_ACC_KERNEL_ONLY_IF_CACHED;
  c_acc_status status = c_acc_kernel_create(request->device, &source, &kernel->on_device);
  source.flags |= C_ACC_KERNEL_EARLY_START;
  if (status == C_ACC_SUCCESS && kernel->geometry.overlaps)
    status = c_acc_kernel_create(request->device, &source, &kernel->overlapping);
  free((char *)source.text);
  if (status != C_ACC_SUCCESS) kernel_destroy(kernel);
  return status;
}

static c_acc_status check_plan(struct request request, const struct target *target,
                               const struct plan *plan) {
  struct problem problem = *request.problem;
  problem.m = MIN(problem.m, MAX_CHECKED_EDGE);
  problem.n = MIN(problem.n, MAX_CHECKED_EDGE);
  problem.k = problem.k ? MIN(problem.k, MAX_CHECKED_EDGE) : CHECKED_MIXED_K;
  problem.is_deterministic = false;
  request.problem = &problem;
  struct kernel fast = {0}, plain = {0};
  c_acc_status status = compile_plan(&request, target, plan, &fast);
  if (status == C_ACC_SUCCESS) status = compile_plan(&request, target, &plain_plan, &plain);
  if (status == C_ACC_SUCCESS) status = self_check(request.device, &problem, &fast, &plain);
  kernel_destroy(&fast);
  kernel_destroy(&plain);
  return status;
}

static c_acc_status build_plan(const struct request *request, const struct target *target,
                               const struct plan *plan, struct kernel *kernel) {
  if (plan->tile == TILE_MFMA && target->has_mfma) TRY(check_plan(*request, target, plan));
  return compile_plan(request, target, plan, kernel);
}

/* Builds the first plan that fits the device and compiles: the tuning table's, unless that is NULL,
 * and then the heuristic's in their order. */
static c_acc_status build_best(const struct request *request, const struct target *target,
                               const struct plan *from_table, struct kernel *kernel) {
  const struct problem *problem = request->problem;
  struct plan plans[1 + MAX_PLANS];
  int count = 0;
  if (from_table) plans[count++] = *from_table;
  count += heuristic_plans(problem, target, plans + count);
  for (int i = 0;; ++i) {
    const c_acc_status status = build_plan(request, target, &plans[i], kernel);
    kernel->is_tuned = from_table && i == 0;
    const bool is_plans_fault = status == C_ACC_ERROR_COMPILE || status == C_ACC_ERROR_UNSUPPORTED;
    if (!is_plans_fault || i + 1 == count) return status;
    c_acc_log(1, "%dx%dx%d falls back to %s: %s", problem->m, problem->n, problem->k,
              kernel->is_tuned ? "the heuristic" : "a simpler kernel", c_acc_error_message());
  }
}

static c_acc_status build_chosen(const struct request *request, const c_acc_device_info *device,
                                 struct kernel *kernel) {
  const struct target target = target_of(device);
  if (request->problem->operation != OPERATION_MULTIPLY)
    return compile_plan(request, &target, &plain_plan, kernel);
  if (!*request->plan)
    return build_best(request, &target, table_find(device, request->problem), kernel);
  if (strcmp(request->plan, PLAN_HEURISTIC) == 0) return build_best(request, &target, NULL, kernel);
  struct plan plan;
  TRY(named("stack->plan", plan_parse(request->plan, &plan)));
  TRY(named("stack->plan", build_plan(request, &target, &plan, kernel)));
  kernel->is_tuned = true;
  return C_ACC_SUCCESS;
}

static c_acc_status add_counters(int device, struct kernel *kernel) {
  c_acc_stream stream = NULL;
  void *counters = NULL;
  TRY(c_acc_stream_create(device, 0, &stream));
  c_acc_status status =
      c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, COUNTERS_BYTES, stream, &counters);
  if (status == C_ACC_SUCCESS) status = c_acc_fill(counters, 0, COUNTERS_BYTES, stream);
  kernel->counters = counters;
  const c_acc_status waited = c_acc_stream_destroy(stream);
  return status == C_ACC_SUCCESS ? waited : status;
}

c_acc_status kernel_build(const struct request *request, struct kernel *kernel) {
  const struct problem *problem = request->problem;
  c_acc_device_info info = {.size = sizeof info};
  TRY(c_acc_device_query(request->device, &info));
  TRY(build_chosen(request, &info, kernel));
  if (problem->operation != OPERATION_MULTIPLY || !format_is_mixed(problem->format))
    return C_ACC_SUCCESS;
  const c_acc_status status = add_counters(request->device, kernel);
  if (status != C_ACC_SUCCESS) kernel_destroy(kernel);
  return status;
}

c_acc_status kernel_destroy(struct kernel *kernel) {
  const struct kernel ended = *kernel;
  *kernel = (struct kernel){0};
  const c_acc_status first = c_acc_kernel_destroy(ended.on_device);
  const c_acc_status second = c_acc_kernel_destroy(ended.overlapping);
  TRY(c_acc_memory_free(ended.counters, NULL));
  TRY(second);
  return first;
}
