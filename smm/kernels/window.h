/* A group sorts a window of entries by C in shared memory. Entries for one block often lie
 * close together without being neighbours; as a run, they add to memory only once. The sort also
 * sums up their costs, so that the warps can take parts of equal cost.
 *
 * The host defines WINDOW, the entries in a window, and DETERMINISTIC. */
#ifndef SMM_KERNELS_WINDOW_H
#define SMM_KERNELS_WINDOW_H

#include "panel.h"
#include "share.h"

#define RANK_BITS 9
#define MAX_COST 4095

typedef struct __attribute__((aligned(8))) {
  unsigned key, weight; /* the weight is the cost above a count of one */
} ticket;

typedef struct {
  ticket tickets[WINDOW];
  task entries[WINDOW];
  unsigned costs_before[WINDOW], total_cost;
} window;

C_ACC_FUNCTION ticket ticket_of(task given, int index) {
  const int tiles = DIVIDE_UP((unsigned)given.m, WARP_M) * DIVIDE_UP((unsigned)given.n, WARP_N);
  const int cost = MIN(tiles, MAX_COST) * (1 + DIVIDE_UP((unsigned)given.k, PANEL));
  /* Blocks that differ only in the bits that are lost here get shorter runs, and that is all. A
   * deterministic stack is sorted already. */
  const ticket result = {(DETERMINISTIC ? 0 : (unsigned)given.c << RANK_BITS) | index,
                         (unsigned)MIN(cost, MAX_COST) << RANK_BITS | 1};
  return result;
}

/* Each thread finds the place of one entry, by adding up the weights of those before it. */
C_ACC_FUNCTION void window_fill(C_ACC_LOCAL window *open, C_ACC_GLOBAL const entry *entries,
                                int count, work job, int thread) {
  const task given = task_of(entries[MIN(thread, count - 1)], job);
  const ticket mine = ticket_of(given, thread), none = {0, 0};
  if (thread < WINDOW) open->tickets[thread] = thread < count ? mine : none;
  c_acc_barrier();
  if (thread < count) {
    unsigned before = 0;
    NO_UNROLL
    for (int at = 0; at < count; at += 16) {
      UNROLL
      for (int i = 0; i < 16; ++i) {
        const ticket other = open->tickets[at + i];
        if (other.key < mine.key) before += other.weight;
      }
    }
    const int rank = before % (1 << RANK_BITS);
    open->entries[rank] = given;
    open->costs_before[rank] = before >> RANK_BITS;
    if (rank == count - 1) open->total_cost = (before >> RANK_BITS) + (mine.weight >> RANK_BITS);
  }
  c_acc_barrier();
}

/* Where part `index` of `parts` begins. A deterministic stack's runs stay whole. */
C_ACC_FUNCTION int window_cut(C_ACC_LOCAL const window *open, int count, int index, int parts) {
  const unsigned cost = open->total_cost * index / parts;
  int at = 0;
  UNROLL
  for (int step = 1 << (RANK_BITS - 1); step > 0; step /= 2)
    if (at + step <= count && open->costs_before[at + step - 1] < cost) at += step;
  while (DETERMINISTIC && at > 0 && at < count && open->entries[at].c == open->entries[at - 1].c)
    ++at;
  return at;
}

#endif
