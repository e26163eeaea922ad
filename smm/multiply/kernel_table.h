/* A row for each kernel that was asked for. Finding one takes no lock, and building one holds up no
 * other. Rows live until the table is cleared. */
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

  atomic_bool is_deferred; /* to the background, where it waits behind `next_deferred` */
  struct row *next_deferred;

  _Atomic uint64_t stacks, entries;
  struct row *next_used; /* in the statistics */

  char plan[];
};

c_acc_status kernel_table_find(int device, const struct problem *problem, const char *plan,
                               struct row **row);

/* Does nothing if the row is built. */
c_acc_status row_build(struct row *row, bool is_only_if_cached);

/* Finds and builds. */
c_acc_status kernel_table_get(int device, const struct problem *problem, const char *plan,
                              const struct kernel **kernel);

/* No other thread may use the table meanwhile. */
c_acc_status kernel_table_clear(void);

#endif
