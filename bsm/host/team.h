/* The threads that work on one call, and the parallel steps that several algorithms share. */
#ifndef BSM_HOST_TEAM_H
#define BSM_HOST_TEAM_H

#include "bsm/base/call.h"

struct team {
  struct call *call; /* only the calling thread may use it */
  int threads;
};

/* `work` counts elements that are read or written; little work gets few threads. */
struct team team_begin(struct call *call, double work);
void team_end(void);

/* From 0, inside one of the team's parallel loops. */
int team_member(void);

/* The threads that a loop of so many cheap steps is worth. */
int team_for(const struct team *team, int64_t steps);

/* Where part `part` of `parts` nearly equal ones begins. */
static inline int64_t part_start(int64_t count, int64_t part, int64_t parts) {
  return count / parts * part + count % parts * part / parts;
}

/* Replaces each count by the sum of those before it. The total goes to counts[count], and is
 * returned. */
int64_t team_scan(const struct team *team, int64_t *counts, int64_t count);

/* memcpy, or with a NULL source a fill with zeros. */
void team_copy(const struct team *team, void *target, const void *source, size_t bytes);

struct keyed {
  uint64_t key;
  int64_t value;
};

/* A stable sort by keys that are all below `key_end`. The call must hold *items, which may be
 * exchanged for another array. */
c_acc_status team_sort(const struct team *team, struct keyed **items, int64_t count,
                       uint64_t key_end);

/* Sets starts[g], for each g up to and including `groups`, to the first of the sorted items whose
 * key is at least g * keys_each. */
void team_find_starts(const struct team *team, const struct keyed *items, int64_t count,
                      uint64_t keys_each, int64_t groups, int64_t *starts);

#endif
