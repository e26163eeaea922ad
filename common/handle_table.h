/* A handle is a number that poses as a pointer: a type, a slot, and a serial that is never reused.
 * A stale or foreign one is therefore recognised without following it. Look-ups take no lock. */
#ifndef COMMON_HANDLE_TABLE_H
#define COMMON_HANDLE_TABLE_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of all libraries, so that no two tables give out the same number. */
enum handle_type {
  HANDLE_STREAM = 1,
  HANDLE_EVENT,
  HANDLE_KERNEL,
  HANDLE_GRAPH,
  HANDLE_SCOPE,
  HANDLE_MATRIX,
  HANDLE_RANKS
};

enum { HANDLE_SLOT_BITS = 20, HANDLE_TYPE_BITS = 4, MAX_HANDLES = 1 << HANDLE_SLOT_BITS };

struct handle_slot {
  atomic_uintptr_t handle; /* 0 while the slot is free */
  union {
    void *object;
    struct handle_slot *next_free;
  };
};

/* The slots should be a static array: it never moves, and its unused pages cost nothing. */
struct handle_table {
  pthread_mutex_t lock;
  struct handle_slot *slots, *free_slots; /* `slots` has room for MAX_HANDLES */
  size_t slots_used;
  uintptr_t serial;
};

static inline enum handle_type handle_type_of(const void *handle) {
  return (enum handle_type)(((uintptr_t)handle >> HANDLE_SLOT_BITS) % (1 << HANDLE_TYPE_BITS));
}

/* Returns NULL unless the handle is live. */
static inline void *handle_table_find(const struct handle_table *table, const void *handle) {
  const struct handle_slot *slot = &table->slots[(uintptr_t)handle % MAX_HANDLES];
  const uintptr_t live = atomic_load_explicit(&slot->handle, memory_order_acquire);
  return handle && live == (uintptr_t)handle ? slot->object : NULL;
}

/* Returns the new handle, or NULL if MAX_HANDLES are live. */
void *handle_table_add(struct handle_table *table, enum handle_type type, void *object);

/* Ends the handle and returns its object, or NULL if it was not live. */
void *handle_table_take(struct handle_table *table, const void *handle);

/* Ends all handles of the type, and returns their number. */
size_t handle_table_clear(struct handle_table *table, enum handle_type type,
                          void (*delete_object)(void *object));

#endif
