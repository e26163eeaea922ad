/* A device's present table: its mappings, by host and by device address. The table's lock is only
 * held to search it. To allocate or copy, a thread holds the one mapping, so that a long transfer
 * stalls no other range. */
#ifndef ACC_TABLE_H
#define ACC_TABLE_H

#include "acc/base/range.h"
#include "acc/runtime/fence.h"

#include <pthread.h>
#include <stdatomic.h>

/* A pointer within a mapping, whose copy points to device memory. */
struct attachment {
  struct range member;
  void *target;
  uint64_t count;
  bool has_target; /* the target is the copy of mapped data, and not NULL or an empty array */
  uint64_t target_epoch;
};

struct mapping {
  struct range on_host;
  int holders;            /* that share it, or -1 for one that has it alone */
  struct range on_device; /* zeroed until table_place succeeds */
  uint64_t dynamic_references, structured_references;
  struct range_set attachments;
  uint64_t attached_pointers;
  struct fence filled; /* behind the first copy to the device */
  char label[C_ACC_MAX_LABEL_BYTES];

  /* For the checking mode: */
  bool is_of_allocation; /* the host array is pinned memory from the pool, of `host_epoch` */
  uint64_t host_epoch;
  char *snapshot;          /* each host byte as it was at its last copy; may be NULL */
  atomic_bool is_in_graph; /* a graph copies it, at times that the snapshot cannot follow */
};

struct table {
  pthread_mutex_t lock;
  pthread_cond_t let_go;
  struct range_set by_host, by_device;
  _Atomic uint64_t count;
};

/* The host range that a call is about. It is not empty, and does not wrap around. */
struct request {
  const char *host;
  size_t bytes;
  const char *label; /* may be NULL */
};

/* Refuses a range that wraps around. */
c_acc_status request_check(struct request request);

enum hold {
  HOLD_SHARED, /* to read the mapping, and copy its data */
  HOLD_ALONE,  /* to change it */
  HOLD_OR_ADD  /* alone, and if there is none, a new one without references */
};

/* Gives each device an empty table. The tables must be empty again to be destroyed. */
c_acc_status tables_create(void);
void tables_destroy(void);

struct table *table_of(const struct device *device);

/* Waits for the mapping that holds the range. *mapping is NULL if none overlaps it. */
c_acc_status table_hold(struct table *table, struct request request, enum hold hold,
                        struct mapping **mapping);
void table_let_go(struct table *table, struct mapping *mapping);

/* These need the mapping held alone. table_remove frees it, but not its device memory. */
c_acc_status table_place(struct table *table, struct mapping *mapping, void *address);
void table_remove(struct table *table, struct mapping *mapping);
void mapping_remove_attachment(struct mapping *mapping, struct attachment *attachment);

/* The copy of the range, or NULL unless one mapping holds all of it. */
void *table_device_address(struct table *table, struct request request);

/* NULL unless it is within a mapping's copy. */
void *table_host_address(struct table *table, const void *address);

/* The mapping at `host`, or else the next one above it. Zeroed if there is none. */
c_acc_mapping_info table_describe(struct table *table, const void *host);

static inline char *mapping_address(const struct mapping *mapping, const void *host) {
  return (char *)(mapping->on_device.start + ((uintptr_t)host - mapping->on_host.start));
}

#endif
