#include "ranks.h"

#include "common/handle_table.h"
#include "common/status.h"

#include <stdlib.h>

static struct handle_slot slots[MAX_HANDLES];
static struct handle_table table = {.lock = PTHREAD_MUTEX_INITIALIZER, .slots = slots};

c_acc_status ranks_publish(const c_bsm_transport *transport, c_bsm_ranks *handle) {
  struct ranks *ranks = malloc(sizeof *ranks);
  if (!ranks) return FAIL_NO_HOST_MEMORY();
  *ranks = (struct ranks){.references = 1, .transport = *transport};
  ranks->handle = handle_table_add(&table, HANDLE_RANKS, ranks);
  if (!ranks->handle) {
    free(ranks);
    return FAIL(C_ACC_ERROR_OUT_OF_MEMORY, "%d sets of ranks are live, which is the limit",
                MAX_HANDLES);
  }
  *handle = ranks->handle;
  return C_ACC_SUCCESS;
}

c_acc_status ranks_get(const char *name, c_bsm_ranks handle, struct ranks **ranks) {
  *ranks = handle_table_find(&table, handle);
  if (*ranks) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_HANDLE,
              "%s (%p) is not a live set of ranks: its communicator was freed, or it never had one",
              name, (void *)handle);
}

static void end_handle(void *object) {
  struct ranks *ranks = object;
  ranks->handle = NULL;
  ranks_release(ranks);
}

void ranks_withdraw(c_bsm_ranks handle) {
  struct ranks *ranks = handle_table_take(&table, handle);
  if (ranks) end_handle(ranks);
}

void ranks_withdraw_all(void) { handle_table_clear(&table, HANDLE_RANKS, end_handle); }

struct ranks *ranks_share(struct ranks *ranks) {
  if (ranks) ++ranks->references;
  return ranks;
}

static void destroy_lane(const struct staging_lane *lane) {
  c_acc_stream_destroy(lane->stream);
  for (int i = 0; i < STAGING_SLOTS; ++i) c_acc_event_destroy(lane->is_copied[i]);
}

void ranks_release(struct ranks *ranks) {
  if (!ranks || --ranks->references) return;
  for (int i = 0; i < RECENT_DISTRIBUTIONS; ++i) distribution_release(ranks->recent[i]);
  destroy_lane(&ranks->outwards);
  destroy_lane(&ranks->inwards);
  ranks->transport.close(ranks->transport.context);
  free(ranks);
}

static void move_to_front(struct ranks *ranks, int place, struct distribution *distribution) {
  for (; place > 0; --place) ranks->recent[place] = ranks->recent[place - 1];
  ranks->recent[0] = distribution;
}

struct distribution *ranks_recall(struct ranks *ranks, const struct partition *rows) {
  const uint64_t hash = partition_hash(rows);
  for (int i = 0; i < RECENT_DISTRIBUTIONS && ranks->recent[i]; ++i) {
    struct distribution *found = ranks->recent[i];
    if (found->count != rows->count || found->sizes_hash != hash) continue;
    move_to_front(ranks, i, found);
    return found;
  }
  return NULL;
}

void ranks_remember(struct ranks *ranks, struct distribution *distribution) {
  distribution_release(ranks->recent[RECENT_DISTRIBUTIONS - 1]);
  move_to_front(ranks, RECENT_DISTRIBUTIONS - 1, distribution);
}
