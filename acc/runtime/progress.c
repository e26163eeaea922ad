#include "progress.h"

#include <pthread.h>

static _Atomic uint64_t current_epoch = 1;

/* The streams that may be busy, by ascending passed_epoch. A stream whose work_epoch is the current
 * one is always in the list, so only its first work in an epoch takes the lock. */
static struct link busy = {&busy, &busy};
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* for the list, and to change an epoch */

static struct progress *item_of(struct link *link) {
  return LIST_ITEM(link, struct progress, in_busy);
}

static bool is_listed(const struct progress *progress) { return progress->in_busy.next; }

static void unlist(struct progress *progress) {
  if (is_listed(progress)) list_remove(&progress->in_busy);
  progress->in_busy = (struct link){0};
}

/* The epoch is a recent one, so its place is near the end. */
static void list_at(struct progress *progress, uint64_t passed_epoch) {
  unlist(progress);
  struct link *follower = &busy;
  while (follower->previous != &busy && item_of(follower->previous)->passed_epoch > passed_epoch)
    follower = follower->previous;
  progress->passed_epoch = passed_epoch;
  list_append(follower, &progress->in_busy);
}

static bool is_idle(const struct progress *progress) {
  return !progress->is_shared && progress->completed >= progress->submitted;
}

void progress_add_work(struct progress *progress) {
  /* First, so that whoever takes an idle stream off the list has not missed this work. */
  const uint64_t work = ++progress->submitted;
  if (progress->work_epoch == current_epoch) return;
  pthread_mutex_lock(&lock);
  const uint64_t epoch = current_epoch;
  const bool is_only_work =
      !progress->is_shared && progress->completed >= work - 1 && progress->submitted == work;
  if (is_only_work || !is_listed(progress)) list_at(progress, epoch);
  progress->work_epoch = epoch;
  pthread_mutex_unlock(&lock);
}

void progress_share(struct progress *progress) {
  if (!atomic_exchange(&progress->is_shared, true)) progress_add_work(progress);
}

struct progress_mark progress_mark(const struct progress *progress) {
  return (struct progress_mark){progress->submitted, current_epoch};
}

void progress_reach(struct progress *progress, struct progress_mark mark) {
  uint64_t known = progress->completed;
  while (known < mark.work &&
         !atomic_compare_exchange_weak(&progress->completed, &known, mark.work))
    continue;
  if (progress->passed_epoch >= mark.epoch) return;
  pthread_mutex_lock(&lock);
  if (is_listed(progress) && progress->passed_epoch < mark.epoch) list_at(progress, mark.epoch);
  pthread_mutex_unlock(&lock);
}

void progress_end(struct progress *progress) {
  pthread_mutex_lock(&lock);
  unlist(progress);
  progress->completed = progress->passed_epoch = UINT64_MAX;
  pthread_mutex_unlock(&lock);
}

uint64_t progress_begin_epoch(void) { return ++current_epoch; }

bool progress_lags(const struct progress *progress, uint64_t epoch) {
  return progress->passed_epoch < epoch && !is_idle(progress);
}

/* Needs the lock. Takes the idle streams that it meets off the list, so each is met only once. */
static struct progress *next_lagging(struct link *after, uint64_t epoch) {
  for (struct link *at = after->next; at != &busy;) {
    struct progress *progress = item_of(at);
    at = at->next;
    if (progress->passed_epoch >= epoch) break;
    if (!is_idle(progress)) return progress;
    if (progress->work_epoch != current_epoch) unlist(progress);
  }
  return NULL;
}

bool progress_all_have_passed(uint64_t epoch, const struct progress *ignored) {
  pthread_mutex_lock(&lock);
  struct progress *lagging = next_lagging(&busy, epoch);
  if (lagging && lagging == ignored) lagging = next_lagging(&lagging->in_busy, epoch);
  pthread_mutex_unlock(&lock);
  return !lagging;
}

struct progress *progress_find_lagging(uint64_t epoch, size_t skipped,
                                       void (*hold)(struct progress *)) {
  pthread_mutex_lock(&lock);
  struct progress *lagging = next_lagging(&busy, epoch);
  for (; lagging && skipped; --skipped) lagging = next_lagging(&lagging->in_busy, epoch);
  if (lagging) hold(lagging);
  pthread_mutex_unlock(&lock);
  return lagging;
}
