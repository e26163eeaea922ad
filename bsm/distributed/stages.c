#include "stages.h"

#include "common/status.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>

/* One stage's arithmetic. */
struct stage {
  struct runner *runner;
  const struct share *share;
  c_bsm_report *report;
  struct storage *result;
  c_acc_status status;
  char message[1024]; /* of a failure, which may be another thread's */
};

static void compute(struct stage *stage) {
  stage->status = share_multiply(stage->runner, stage->share, stage->report, stage->result);
  if (stage->status != C_ACC_SUCCESS)
    snprintf(stage->message, sizeof stage->message, "%s", c_acc_error_message());
}

static void *compute_on_thread(void *context) {
  struct stage *stage = context;
  c_acc_device_select_for_thread(stage->runner->call.device); /* for a NULL stream */
  compute(stage);
  return NULL;
}

/* A product blocks its thread, and MPI moves little unless it is called. So a second thread feeds
 * the device, while the client's own thread keeps the messages going. The host has no core to spare
 * for that: there, the messages that were started get as far as the network takes them alone. */
static c_acc_status compute_beside(struct stage *stage, struct traffic *traffic) {
  pthread_t thread;
  bool has_thread = false;
  if (traffic && !call_is_on_host(&stage->runner->call)) {
    sigset_t all, callers; /* the client's signals are not for this thread */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    has_thread = pthread_create(&thread, NULL, compute_on_thread, stage) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
  }
  if (!has_thread) compute(stage);
  const c_acc_status moved = traffic ? traffic_finish(traffic) : C_ACC_SUCCESS;
  if (has_thread) pthread_join(thread, NULL);
  return stage->status == C_ACC_SUCCESS ? moved : FAIL(stage->status, "%s", stage->message);
}

c_acc_status multiply_in_stages(struct runner *runner, struct share share, const struct matrix *b,
                                const struct requests *requests, struct placement placement,
                                c_bsm_report *report, struct storage *result) {
  struct call *call = &runner->call;
  const struct storage old = share.c;
  const int stages = placement.plan.stages;
  struct storage *results = NULL;
  struct exchange exchange;
  TRY(ALLOCATE_ON_HOST(call, results, stages));
  TRY(requests_answer(runner, b, requests, &placement, &exchange));
  TRY(traffic_finish(&exchange.traffic));
  for (int at = 0; at < stages; ++at) {
    const bool has_next = at + 1 < stages;
    TRY(exchange_collect(runner, &exchange));
    share.b = exchange.arrived;
    if (stages > 1) TRY(rows_of_stage(runner, &placement, &old, &share.c.rows));
    /* The next messages are packed first, since the arithmetic leaves no room on the device. */
    placement.plan.stage = at + 1;
    if (has_next) TRY(requests_answer(runner, b, requests, &placement, &exchange));
    TRY(compute_beside(&(struct stage){runner, &share, report, .result = &results[at]},
                       has_next ? &exchange.traffic : NULL));
    TRY(storage_free(call, &share.b));
    if (stages > 1) TRY(call_free(call, share.c.rows));
  }
  return shares_join(runner, share.product->c, results, stages, result);
}
