/* A hash map of the kernels that have been asked for, with a row for each device, problem and plan.
 * Finding a row takes no lock, and building one row's kernel does not hold up other rows. Rows live
 * until the map is cleared. */
#ifndef SMM_KERNEL_TABLE_H
#define SMM_KERNEL_TABLE_H

#include "kernel.h"

#include <pthread.h>
#include <stdatomic.h>

struct row {
  struct row *next;
  int device;
  struct problem problem;

  atomic_bool is_built;
  pthread_mutex_t building;
  struct kernel kernel;

  /* Whether the row was queued for the background thread, and the next row in that queue. */
  atomic_bool is_deferred;
  struct row *next_deferred;

  _Atomic uint64_t stacks, entries;
  struct use_order { /* its place in the statistics' list */
    int index;
    const struct row *previous, *leap; /* the second leads further back */
    const struct row *next;
  } used;

  char plan[];
};

c_acc_status kernel_table_find(int device, const struct problem *problem, const char *plan,
                               struct row **row);

/* Builds the row's kernel, unless that has been done. */
c_acc_status row_build(struct row *row, bool is_only_if_cached);

/* Finds or adds the row, and builds its kernel if need be. */
c_acc_status kernel_table_get(int device, const struct problem *problem, const char *plan,
                              const struct kernel **kernel);

/* Destroys all rows and their kernels. No other thread may use any of them meanwhile. */
c_acc_status kernel_table_clear(void);

#endif
