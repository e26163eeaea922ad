#include "collective.h"

#include "common/clock.h"
#include "common/status.h"

#include <sched.h>
#include <stdio.h>

enum { MESSAGE_BYTES = 2048, MOST_REDUCED = 1 << 24, STATUS_BITS = 16 };

/* A rank that has waited this long leaves the core to those that it waits for. */
#define SPIN_SECONDS 1e-3

void pause_between_polls(double idle_since) {
  if (seconds_now() - idle_since < SPIN_SECONDS)
    sched_yield();
  else
    nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
}

/* Once the transport has failed, the call cannot reach the other ranks any more. */
static c_acc_status await(struct call *call, c_acc_status status) {
  const c_bsm_transport *transport = &call->ranks->transport;
  const double start = seconds_now();
  for (int is_done = 0; status == C_ACC_SUCCESS; pause_between_polls(start)) {
    status = transport->test(transport->context, 0, &is_done);
    if (is_done) break;
  }
  call->is_settled |= status != C_ACC_SUCCESS;
  return status;
}

/* The bytes are counted as the best algorithms send them: nearly twice the values. */
static c_acc_status reduce(struct call *call, void *values, int64_t count, c_bsm_reduction how) {
  static const int64_t bytes_each[] = {
      [C_BSM_OR_UINT8] = 1,  [C_BSM_SUM_UINT32] = 4, [C_BSM_SUM_UINT64] = 8,
      [C_BSM_MAX_INT64] = 8, [C_BSM_SUM_FLOAT] = 4,  [C_BSM_SUM_DOUBLE] = 8};
  const c_bsm_transport *transport = &call->ranks->transport;
  call->ranks->sent_bytes +=
      (uint64_t)(2 * count * bytes_each[how] * (transport->count - 1) / transport->count);
  for (int64_t at = 0; at < count; at += MOST_REDUCED)
    TRY(await(call, transport->reduce(transport->context, 0, (char *)values + at * bytes_each[how],
                                      (int)MIN(MOST_REDUCED, count - at), how)));
  return C_ACC_SUCCESS;
}

/* Gives all ranks the error of the first one that has failed. */
static c_acc_status share_error(struct call *call, c_acc_status own, bool have_all_failed) {
  const int ranks = call_rank_count(call);
  int64_t first =
      own == C_ACC_SUCCESS ? 0 : (int64_t)(ranks - call_rank(call)) << STATUS_BITS | own;
  char message[MESSAGE_BYTES] = "";
  TRY(reduce(call, &first, 1, C_BSM_MAX_INT64));
  const int rank = ranks - (int)(first >> STATUS_BITS);
  const c_acc_status status = (c_acc_status)(first % (1 << STATUS_BITS));
  if (rank == call_rank(call)) snprintf(message, sizeof message, "%s", c_acc_error_message());
  TRY(reduce(call, message, sizeof message, C_BSM_OR_UINT8));
  return have_all_failed ? FAIL(status, "%s", message)
                         : FAIL(status, "on rank %d: %s", rank, message);
}

/* A rank in c_bsm_ranks_agree waits until each other one is in that of the same scope, or has
 * skipped even further, to that of an outer one. */
struct agreement {
  int depth;
  bool is_waiting;
};

static c_acc_status find_whether_to_wait(struct call *call, struct agreement *agreement) {
  int64_t deepest = agreement ? agreement->depth : INT64_MAX;
  TRY(reduce(call, &deepest, 1, C_BSM_MAX_INT64));
  if (agreement) agreement->is_waiting = deepest > agreement->depth;
  return C_ACC_SUCCESS;
}

static c_acc_status meet(struct call *call, c_acc_status own, uint64_t *sums, int count,
                         struct agreement *agreement) {
  if (!call_is_shared(call)) return own;
  enum { FAILURES, SIGNATURES, SUMS };
  const uint64_t ranks = (uint64_t)call_rank_count(call);
  SIGN(call, count);
  uint64_t totals[SUMS + CHECKPOINT_SUMS] = {own != C_ACC_SUCCESS, call->signature};
  for (int i = 0; i < count; ++i) totals[SUMS + i] = sums[i];
  TRY(reduce(call, totals, COUNT_OF(totals), C_BSM_SUM_UINT64));
  call->is_settled = totals[FAILURES] || totals[SIGNATURES] != ranks * call->signature;
  if (call->is_settled) TRY(find_whether_to_wait(call, agreement));
  if (totals[FAILURES]) return share_error(call, own, totals[FAILURES] == ranks);
  if (call->is_settled)
    return FAIL(C_ACC_ERROR_ARGUMENT,
                "the ranks differ in their call, or in its matrices, sizes, factors or options");
  for (int i = 0; i < count; ++i) sums[i] = totals[SUMS + i];
  return C_ACC_SUCCESS;
}

c_acc_status collective_begin(struct call *call, const char *name, struct ranks *ranks,
                              c_acc_status status) {
  if (!ranks || status == C_ACC_ERROR_LIFECYCLE) return status;
  if (!ranks->handle) return FAIL_LOST_RANKS();
  call->ranks = ranks;
  call->signature = hash_of(0, name, strlen(name));
  return status;
}

c_acc_status collective_end(struct call *call, c_acc_status status) {
  return call->is_settled ? status : meet(call, status, NULL, 0, NULL);
}

c_acc_status collective_agree(struct ranks *ranks, c_acc_status own) {
  if (!ranks) return own;
  const int depth = ranks->scopes;
  ranks->scopes -= ranks->scopes > 0;
  char message[MESSAGE_BYTES];
  snprintf(message, sizeof message, "%s", c_acc_error_message());
  for (;;) {
    struct call call = {.ranks = ranks, .signature = (uint64_t)depth};
    struct agreement agreement = {depth, false};
    const c_acc_status shared = meet(&call, own, NULL, 0, &agreement);
    if (!agreement.is_waiting) return shared;
    c_acc_error_set(own, "%s", message);
  }
}

c_acc_status checkpoint(struct call *call, uint64_t *sums, int count) {
  return meet(call, C_ACC_SUCCESS, sums, count, NULL);
}

/* The last checkpoint of a call. */
static c_acc_status settle(struct call *call, uint64_t *sums, int count) {
  TRY(checkpoint(call, sums, count));
  call->is_settled = true;
  return C_ACC_SUCCESS;
}

c_acc_status collective_replace(struct call *call, struct matrix *matrix,
                                const struct storage *storage, struct order *order,
                                struct distribution *distribution, c_bsm_report *report) {
  enum { BLOCKS, ELEMENTS, FLOPS, COMPUTED_FLOPS };
  const struct storage *next = storage ? storage : &matrix->storage;
  uint64_t sums[] = {(uint64_t)next->blocks, (uint64_t)next->elements, report ? report->flops : 0,
                     report ? report->computed_flops : 0};
  TRY(settle(call, sums, COUNT_OF(sums)));
  if (storage) matrix_replace(call, matrix, storage, order);
  matrix->all_blocks = (int64_t)sums[BLOCKS];
  matrix->all_elements = (int64_t)sums[ELEMENTS];
  if (report) report->flops = sums[FLOPS], report->computed_flops = sums[COMPUTED_FLOPS];
  struct distribution *old = matrix->distribution;
  matrix->distribution = distribution_share(distribution);
  distribution_release(old);
  return C_ACC_SUCCESS;
}

c_acc_status collective_replace_local(struct call *call, struct matrix *matrix,
                                      const struct storage *storage) {
  TRY(settle(call, NULL, 0));
  matrix_replace(call, matrix, storage, NULL);
  return C_ACC_SUCCESS;
}

c_acc_status collective_reduce(struct call *call, void *values, int64_t count,
                               c_bsm_reduction how) {
  if (!call_is_shared(call)) return C_ACC_SUCCESS;
  SIGN(call, count);
  SIGN(call, how);
  TRY(checkpoint(call, NULL, 0));
  return reduce(call, values, count, how);
}

/* Without their signs, doubles are ordered as their bits are. */
c_acc_status collective_maximum(struct call *call, double *value) {
  int64_t bits = 0;
  memcpy(&bits, value, sizeof bits);
  bits &= INT64_MAX;
  TRY(collective_reduce(call, &bits, 1, C_BSM_MAX_INT64));
  memcpy(value, &bits, sizeof bits);
  return C_ACC_SUCCESS;
}

c_acc_status collective_all_to_all(struct call *call, const void *sent, void *received,
                                   int bytes_each) {
  if (!call_is_shared(call)) {
    memcpy(received, sent, (size_t)bytes_each);
    return C_ACC_SUCCESS;
  }
  const c_bsm_transport *transport = &call->ranks->transport;
  SIGN(call, bytes_each);
  TRY(checkpoint(call, NULL, 0));
  call->ranks->sent_bytes += (uint64_t)bytes_each * (uint64_t)(transport->count - 1);
  return await(call, transport->all_to_all(transport->context, 0, sent, received, bytes_each));
}
