#include "handle_table.h"

_Static_assert(sizeof(uintptr_t) == 8, "the serial needs 64-bit pointers");

void *handle_table_add(struct handle_table *table, enum handle_type type, void *object) {
  uintptr_t handle = 0;
  pthread_mutex_lock(&table->lock);
  struct handle_slot *slot = table->free_slots;
  if (slot)
    table->free_slots = slot->next_free;
  else if (table->slots_used < MAX_HANDLES)
    slot = &table->slots[table->slots_used++];
  if (slot) {
    handle = (++table->serial << HANDLE_TYPE_BITS | type) << HANDLE_SLOT_BITS |
             (uintptr_t)(slot - table->slots);
    slot->object = object;
    slot->handle = handle;
  }
  pthread_mutex_unlock(&table->lock);
  return (void *)handle;
}

void *handle_table_take(struct handle_table *table, const void *handle) {
  pthread_mutex_lock(&table->lock);
  void *object = handle_table_find(table, handle);
  if (object) {
    struct handle_slot *slot = &table->slots[(uintptr_t)handle % MAX_HANDLES];
    slot->handle = 0;
    slot->next_free = table->free_slots;
    table->free_slots = slot;
  }
  pthread_mutex_unlock(&table->lock);
  return object;
}

size_t handle_table_clear(struct handle_table *table, enum handle_type type,
                          void (*delete_object)(void *object)) {
  size_t count = 0;
  for (size_t i = 0; i < table->slots_used; ++i) {
    const void *handle = (const void *)table->slots[i].handle;
    if (handle_type_of(handle) != type) continue;
    delete_object(handle_table_take(table, handle));
    ++count;
  }
  return count;
}
