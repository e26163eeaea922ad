#include "handle.h"

#include "error.h"

#include <pthread.h>
#include <stdatomic.h>

enum { SLOT_BITS = 20, TYPE_BITS = 4, MAX_HANDLES = 1 << SLOT_BITS };
_Static_assert(sizeof(uintptr_t) == 8, "the serial needs 64-bit pointers");

struct slot {
  atomic_uintptr_t handle; /* 0 while the slot is free */
  union {
    void *object;
    struct slot *next_free;
  };
};

/* Static, so that it never moves; the pages of unused slots cost nothing. */
static struct slot slots[MAX_HANDLES];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct slot *free_slots;
static size_t slots_used;
static uintptr_t serial;

static const char *const type_names[] = {[HANDLE_STREAM] = "stream",
                                         [HANDLE_EVENT] = "event",
                                         [HANDLE_KERNEL] = "kernel",
                                         [HANDLE_GRAPH] = "graph",
                                         [HANDLE_SCOPE] = "scope"};

static enum handle_type type_of(uintptr_t handle) {
  return (enum handle_type)((handle >> SLOT_BITS) % (1 << TYPE_BITS));
}

static struct slot *slot_of(const void *handle) { return &slots[(uintptr_t)handle % MAX_HANDLES]; }

static void *vacate(struct slot *slot) {
  void *object = slot->object;
  slot->handle = 0;
  slot->next_free = free_slots;
  free_slots = slot;
  return object;
}

c_acc_status handle_create(enum handle_type type, void *object, void **handle) {
  pthread_mutex_lock(&lock);
  struct slot *slot = free_slots;
  if (slot)
    free_slots = slot->next_free;
  else if (slots_used < MAX_HANDLES)
    slot = &slots[slots_used++];
  if (slot) {
    slot->object = object;
    slot->handle = (++serial << TYPE_BITS | type) << SLOT_BITS | (uintptr_t)(slot - slots);
    *handle = (void *)slot->handle;
  }
  pthread_mutex_unlock(&lock);
  if (slot) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_OUT_OF_MEMORY, "%d handles are live, which is the limit", MAX_HANDLES);
}

c_acc_status handle_find(enum handle_type type, const void *handle, void **object) {
  const uintptr_t number = (uintptr_t)handle;
  const struct slot *slot = slot_of(handle);
  if (!handle) return FAIL(C_ACC_ERROR_HANDLE, "the %s is NULL", type_names[type]);
  if (atomic_load_explicit(&slot->handle, memory_order_acquire) != number)
    return FAIL(C_ACC_ERROR_HANDLE, "%p is not a live %s: it was destroyed, or never created",
                handle, type_names[type]);
  if (type_of(number) != type)
    return FAIL(C_ACC_ERROR_HANDLE, "the handle is of type %s, not %s", type_names[type_of(number)],
                type_names[type]);
  *object = slot->object;
  return C_ACC_SUCCESS;
}

bool handle_is_live(const void *handle) {
  return handle && slot_of(handle)->handle == (uintptr_t)handle;
}

c_acc_status handle_take(enum handle_type type, const void *handle, void **object) {
  pthread_mutex_lock(&lock);
  const c_acc_status status = handle_find(type, handle, object);
  if (status == C_ACC_SUCCESS) vacate(slot_of(handle));
  pthread_mutex_unlock(&lock);
  return status;
}

void handles_release(enum handle_type type, void (*delete_object)(void *object)) {
  size_t leaked = 0;
  for (size_t i = 0; i < slots_used; ++i) {
    if (type_of(slots[i].handle) != type) continue;
    delete_object(vacate(&slots[i]));
    ++leaked;
  }
  if (leaked) c_acc_log(1, "leaked: %zu %s handle(s)", leaked, type_names[type]);
}
