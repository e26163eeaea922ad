/* A write to a pipe without a reader raises SIGPIPE, and one past the limit on a file's size raises
 * SIGXFSZ. Either ends the process by default. Between these two calls, this thread's writes only
 * fail, with EPIPE or EFBIG. Neither call changes errno. */
#ifndef COMMON_WRITE_SIGNALS_H
#define COMMON_WRITE_SIGNALS_H

#include <signal.h>

struct write_signals {
  sigset_t callers_mask, pending_before;
};

struct write_signals write_signals_block(void);

/* Discards what the writes have raised, and gives the thread its old mask back. */
void write_signals_unblock(const struct write_signals *blocked);

#endif
