/* Memory for one thread's part of a stack, which is too large for a thread that may have only
 * 64 KiB of stack. It is kept for the next stack, so that one allocates nothing. */
#ifndef SMM_HOST_WORKSPACE_H
#define SMM_HOST_WORKSPACE_H

#include "microkernel.h"

#include <stdalign.h>

enum { REMEMBERED_MICROKERNELS = 256 };

struct workspace {
  alignas(64) char sums[MAX_TILE_BYTES];
  struct microkernel remembered[REMEMBERED_MICROKERNELS]; /* of a mixed stack, by shape */
  struct workspace *next_free;
};

/* Without memory, this waits for another thread's. So the caller must hold no block's lock. */
struct workspace *workspace_take(void);
void workspace_give_back(struct workspace *workspace);

/* No stack may be running. */
void workspaces_free(void);

#endif
