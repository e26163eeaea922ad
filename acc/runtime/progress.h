/* How far each stream has got with its work, as far as the core knows without asking the vendor.
 *
 * A fence behind the work of all streams must not visit each of them. It starts a new *epoch*
 * instead. Each stream notes the latest epoch before which it has no work left, and the streams
 * that may be busy are kept in the order of those notes. */
#ifndef ACC_PROGRESS_H
#define ACC_PROGRESS_H

#include "acc/base/list.h"

#include <stdatomic.h>
#include <stdint.h>

/* Zeroed, it is that of a new stream. */
struct progress {
  /* Work is numbered from 1 after it is enqueued; `completed` is what is known to be done. */
  _Atomic uint64_t submitted, completed;
  atomic_bool is_shared; /* the client has the native stream, so we do not see all of its work */

  _Atomic uint64_t work_epoch;   /* of its latest work */
  _Atomic uint64_t passed_epoch; /* all work from before this epoch began is done */
  struct link in_busy;           /* zeroed while it is not in the list */
};

/* A stream's work up to some moment. */
struct progress_mark {
  uint64_t work, epoch;
};

/* Follows each piece of work that is enqueued. */
void progress_add_work(struct progress *progress);

/* From now on, the stream may have work that was not counted. */
void progress_share(struct progress *progress);

/* Take the mark before asking the vendor, and reach it once that says that the work is done. */
struct progress_mark progress_mark(const struct progress *progress);
void progress_reach(struct progress *progress, struct progress_mark mark);

/* For a stream that is destroyed: all its work counts as done. */
void progress_end(struct progress *progress);

/* Returns the new epoch, which is never 0. */
uint64_t progress_begin_epoch(void);

bool progress_lags(const struct progress *progress, uint64_t epoch);

/* Whether no stream lags behind the epoch, apart from `ignored`, which may be NULL. */
bool progress_all_have_passed(uint64_t epoch, const struct progress *ignored);

/* Returns the stream that lags furthest behind the epoch, after the first `skipped`, or NULL. It is
 * passed to `hold` while it cannot be destroyed. */
struct progress *progress_find_lagging(uint64_t epoch, size_t skipped,
                                       void (*hold)(struct progress *));

#endif
