/* The calls on a set of ranks. */
#include "bsm/base/lifecycle.h"
#include "bsm/ranks/collective.h"
#include "common/input.h"
#include "common/status.h"

static c_acc_status create(const c_bsm_transport *theirs, c_bsm_ranks *handle) {
  TRY(references_check(&inits));
  c_bsm_transport transport;
  TRY(input_read_struct("transport", theirs, &transport, sizeof transport));
  if (transport.rank < 0 || transport.rank >= transport.count)
    return FAIL(C_ACC_ERROR_ARGUMENT, "transport->rank is %d, but transport->count is %d",
                transport.rank, transport.count);
  if (!transport.reduce || !transport.all_to_all || !transport.send || !transport.receive ||
      !transport.test || !transport.close)
    return FAIL(C_ACC_ERROR_ARGUMENT, "one of the transport's functions is NULL");
  if (!handle) return FAIL(C_ACC_ERROR_ARGUMENT, "ranks is NULL");
  return ranks_publish(&transport, handle);
}

static c_acc_status find(c_bsm_ranks handle, struct ranks **ranks) {
  TRY(references_check(&inits));
  return ranks_get("ranks", handle, ranks);
}

static c_acc_status destroy(c_bsm_ranks handle) {
  struct ranks *ranks = NULL;
  TRY(handle ? find(handle, &ranks) : references_check(&inits));
  ranks_withdraw(handle);
  return C_ACC_SUCCESS;
}

static c_acc_status query(c_bsm_ranks handle, c_bsm_ranks_info *theirs) {
  struct ranks *ranks = NULL;
  TRY(find(handle, &ranks));
  const c_bsm_ranks_info info = {.rank = ranks->transport.rank,
                                 .count = ranks->transport.count,
                                 .sent_bytes = ranks->sent_bytes};
  return input_write_struct("info", theirs, &info, sizeof info);
}

c_acc_status c_bsm_ranks_create(const c_bsm_transport *transport, c_bsm_ranks *ranks) {
  return named(__func__, create(transport, ranks));
}

c_acc_status c_bsm_ranks_destroy(c_bsm_ranks ranks) { return named(__func__, destroy(ranks)); }

c_acc_status c_bsm_ranks_query(c_bsm_ranks ranks, c_bsm_ranks_info *info) {
  return named(__func__, query(ranks, info));
}

c_acc_status c_bsm_ranks_enter(c_bsm_ranks ranks) {
  struct ranks *found = NULL;
  if (ranks) TRY(named(__func__, find(ranks, &found)));
  if (found) ++found->scopes;
  return C_ACC_SUCCESS;
}

/* The message of a failure is the client's, so it does not get this call's name. */
c_acc_status c_bsm_ranks_agree(c_bsm_ranks ranks, c_acc_status status) {
  struct ranks *found = NULL;
  if (ranks) TRY(named(__func__, find(ranks, &found)));
  return collective_agree(found, status);
}
