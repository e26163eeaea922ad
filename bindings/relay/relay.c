#include "relay.h"

#include "common/arithmetic.h"
#include "common/clock.h"
#include "common/status.h"
#include "serve.h"
#include "settings.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* With fewer flops for each rank, a product is too small to gain. */
static const double host_min_flops = 1e6, device_min_flops = 5e7;

static const char failed[] = "c_acc has failed";

static struct {
  const struct library *library; /* NULL before the first product */
  struct settings settings;
  bool is_running; /* c_bsm is initialised */
  c_acc_device_info device;
} state;

static atomic_int running_products;

void relay_warn(const struct library *library) {
  static atomic_flag has_warned = ATOMIC_FLAG_INIT;
  if (!atomic_flag_test_and_set(&has_warned))
    fprintf(stderr, "c_acc: %s multiplies by itself: %s\n", library->name, c_acc_error_message());
}

/* It runs at exit, or when the binding is unloaded. */
static void stop(void) {
  if (state.settings.reports) statistics_print(state.library->name, state.device.name);
  if (!state.is_running || running_products) return;
  state.is_running = false;
  c_bsm_finalize();
}

static c_acc_status start(void) {
  struct settings *settings = &state.settings;
  TRY(settings_read(settings));
  TRY(c_bsm_init());
  state.device.size = sizeof state.device;
  c_acc_device_query(C_ACC_SELECTED, &state.device);
  if (settings->min_flops < 0)
    settings->min_flops = device_is_host() ? host_min_flops : device_min_flops;
  return C_ACC_SUCCESS;
}

/* Nothing starts before the first product, since launchers and shells preload the library too. */
static void start_once(const struct library *library) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  if (!state.library) {
    state.library = library;
    state.is_running = start() == C_ACC_SUCCESS;
    if (!state.is_running) relay_warn(library);
    atexit(stop);
  }
  pthread_mutex_unlock(&lock);
}

struct sizes {
  double mean;
  int32_t largest;
};

static struct sizes survey(const int32_t *sizes, int32_t count) {
  int64_t sum = 0;
  int32_t largest = 0;
  for (int32_t i = 0; i < count; ++i) {
    sum += sizes[i];
    largest = MAX(largest, sizes[i]);
  }
  return (struct sizes){(double)sum / MAX(count, 1), largest};
}

/* Estimates the flops as if the blocks were spread evenly, and the filter skipped nothing. */
static const char *judge_size(const struct request *request, double a_blocks, double b_blocks,
                              double min_flops) {
  const c_bsm_shape *a = &request->a, *b = &request->b;
  const struct sizes a_rows = survey(a->row_sizes, a->block_rows);
  const struct sizes a_columns = survey(a->column_sizes, a->block_columns);
  const struct sizes b_rows = survey(b->row_sizes, b->block_rows);
  const struct sizes b_columns = survey(b->column_sizes, b->block_columns);
  if (MAX(MAX(a_rows.largest, a_columns.largest), MAX(b_rows.largest, b_columns.largest)) >
      C_SMM_MAX_EDGE)
    return "a block is too large";
  const double a_elements = a_blocks * a_rows.mean * a_columns.mean;
  const double b_elements = b_blocks * b_rows.mean * b_columns.mean;
  const double k =
      request->is_a_transposed ? a_rows.mean * a->block_rows : a_columns.mean * a->block_columns;
  return 2 * a_elements * b_elements / MAX(k, 1) < min_flops ? "they are too small" : NULL;
}

struct choice {
  const char *obstacle; /* NULL if c_bsm is to serve */
  bool checks, counts_flops;
};

/* The ranks vote, so that all choose alike even if their settings or their devices differ. */
static struct choice choose(const struct request *request) {
  const struct settings *settings = &state.settings;
  if (ranks_connect(&request->ranks) != C_ACC_SUCCESS) {
    relay_warn(request->library);
    return (struct choice){"libc_bsm_mpi cannot serve these ranks", false, settings->reports};
  }
  const char *obstacle = state.is_running ? request->obstacle : failed;
  enum { OBSTACLES, A_BLOCKS, B_BLOCKS, MIN_FLOPS, CHECKS, REPORTS, VOTES };
  double sums[VOTES] = {[OBSTACLES] = obstacle != NULL,
                        [A_BLOCKS] = (double)request->a_blocks,
                        [B_BLOCKS] = (double)request->b_blocks,
                        [MIN_FLOPS] = settings->min_flops,
                        [CHECKS] = settings->checks,
                        [REPORTS] = settings->reports};
  ranks_sum(&request->ranks, sums, VOTES);
  if (!obstacle && sums[OBSTACLES] > 0) obstacle = "another rank cannot serve them";
  if (!obstacle) obstacle = judge_size(request, sums[A_BLOCKS], sums[B_BLOCKS], sums[MIN_FLOPS]);
  return (struct choice){obstacle, sums[CHECKS] > 0, sums[REPORTS] > 0};
}

/* `copy` is C as it was before the product. */
static void check(const struct request *request, void *copy, struct tolerance tolerance) {
  static atomic_long checks;
  const struct library *library = request->library;
  library->multiply(request->call, copy, false);
  struct block_list ours = {0}, theirs = {0};
  bool is_equal = false;
  if (library->list(request->c, &ours) == C_ACC_SUCCESS &&
      library->list(copy, &theirs) == C_ACC_SUCCESS)
    compare_results(&ours, &theirs, tolerance, &is_equal);
  block_list_free(&ours);
  block_list_free(&theirs);
  statistics_add_checked(is_equal);
  const long number = ++checks;
  if (!is_equal)
    fprintf(stderr, "c_acc: %s: check %ld fails: %s\n", library->name, number,
            c_acc_error_message());
}

/* Returns NULL, or why the product must go back after all. */
static const char *try_serving(const struct request *request, bool checks, int64_t *flops) {
  const struct library *library = request->library;
  struct service service = {library, request->call, &request->ranks, .finds_tolerance = checks};
  void *copy = checks ? library->copy(request->c) : NULL;
  const bool has_failed = serve(&service) != C_ACC_SUCCESS;
  if (has_failed && service.has_stored)
    fprintf(stderr, "c_acc: %s: %s\n", library->name, c_acc_error_message());
  else if (has_failed)
    relay_warn(library);
  if (service.has_stored) statistics_add_served(service.flops, service.seconds);
  if (service.has_stored && checks) check(request, copy, service.tolerance);
  if (checks) library->release(copy);
  *flops = service.flops;
  if (service.has_stored) return NULL;
  return has_failed ? failed : "the result has a NaN";
}

int64_t relay(const struct request *request) {
  start_once(request->library);
  ++running_products;
  struct choice choice = choose(request);
  int64_t flops = 0;
  if (!choice.obstacle) choice.obstacle = try_serving(request, choice.checks, &flops);
  --running_products;
  if (!choice.obstacle) return flops;

  const double start = seconds_now();
  flops = request->library->multiply(request->call, request->c, choice.counts_flops);
  statistics_add_handed_back(choice.obstacle, flops, seconds_now() - start);
  return flops;
}
