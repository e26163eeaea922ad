/* The finished blocks wait here, in any order, until the result's size is known. Only the calling
 * thread can allocate, so the others share one slab at a time, and stop when it is full. */
#ifndef BSM_HOST_STAGING_H
#define BSM_HOST_STAGING_H

#include "tile.h"

#include <stdatomic.h>

struct staging {
  char *slab;
  int64_t slab_bytes;
  _Atomic int64_t used_bytes; /* beyond slab_bytes once it is full */
};

/* What one thread has staged. */
struct shelf {
  struct parcel *last; /* each tile makes one */
  int64_t blocks, elements;
  char *page; /* its own part of a slab, for small parcels */
  int64_t page_bytes;
};

/* What a tile's blocks take in a slab. */
int64_t staging_bytes(const struct job *job, const struct tile *tile);

/* Whether the host can hold a result of so many bytes twice: staged, and stored. A system that
 * overcommits would grant the slabs anyway, and then kill the process. */
static inline bool staging_has_room(const struct call *call, double bytes) {
  return 2 * bytes <= (double)call->info.memory_bytes;
}

/* The same as an error. */
c_acc_status staging_check_room(const struct call *call, double bytes);

/* Begins a new slab, in which so many threads can stage `bytes` together. */
c_acc_status staging_grow(struct call *call, int64_t bytes, int threads, struct staging *staging);

/* Copies a tile's completed blocks, or returns false if the slab is full. */
bool staging_add(const struct team *team, const struct job *job, const struct tile *tile,
                 const char *sums, struct staging *staging, struct shelf *shelf);

/* Builds the result from all threads' shelves. */
c_acc_status staging_store(const struct team *team, const struct matrix *c,
                           const struct shelf *shelves, struct storage *storage);

#endif
