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

/* How many steps of uneven cost a thread draws at a time. */
static inline int64_t team_helping(const struct team *team, int64_t steps) {
  return 1 + steps / (32 * team->threads);
}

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

/* The bits that the numbers below `end` need. */
static inline int bits_for(int32_t end) {
  return end > 1 ? 32 - __builtin_clz((unsigned)end - 1) : 0;
}

/* A key that orders by one index and then by another. */
static inline uint64_t key_of(int32_t major, int32_t minor, int minor_bits) {
  return (uint64_t)major << minor_bits | (uint64_t)minor;
}

static inline int32_t key_major(uint64_t key, int minor_bits) {
  return (int32_t)(key >> minor_bits);
}

static inline int32_t key_minor(uint64_t key, int minor_bits) {
  return (int32_t)(key & (((uint64_t)1 << minor_bits) - 1));
}

/* A stable sort. The call must hold *items, which may be exchanged for another array. */
c_acc_status team_sort(const struct team *team, struct keyed **items, int64_t count, int key_bits);

/* For sorted items, sets places[i] to the number of distinct keys before item i, up to and
 * including i = count. Returns that last number. */
int64_t team_number_keys(const struct team *team, const struct keyed *items, int64_t count,
                         int64_t *places);

/* For sorted items, sets starts[m] to the first item i whose major index is at least m, up to and
 * including m = majors. Unless `places` is NULL, it stores places[i] instead. */
void team_find_starts(const struct team *team, const struct keyed *items, int64_t count,
                      int minor_bits, const int64_t *places, int32_t majors, int64_t *starts);

#endif
