#include "handle.h"

#include "error.h"

static struct handle_slot slots[MAX_HANDLES];
static struct handle_table table = {.lock = PTHREAD_MUTEX_INITIALIZER, .slots = slots};

static const char *const type_names[] = {[HANDLE_STREAM] = "stream",
                                         [HANDLE_EVENT] = "event",
                                         [HANDLE_KERNEL] = "kernel",
                                         [HANDLE_GRAPH] = "graph",
                                         [HANDLE_SCOPE] = "scope"};

c_acc_status handle_create(enum handle_type type, void *object, void **handle) {
  *handle = handle_table_add(&table, type, object);
  if (*handle) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_OUT_OF_MEMORY, "%d handles are live, which is the limit", MAX_HANDLES);
}

static c_acc_status refuse_dead(enum handle_type type, const void *handle) {
  return FAIL(C_ACC_ERROR_HANDLE, "%p is not a live %s: it was destroyed, or never created", handle,
              type_names[type]);
}

c_acc_status handle_find(enum handle_type type, const void *handle, void **object) {
  if (!handle) return FAIL(C_ACC_ERROR_HANDLE, "the %s is NULL", type_names[type]);
  *object = handle_table_find(&table, handle);
  if (!*object) return refuse_dead(type, handle);
  if (handle_type_of(handle) == type) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_HANDLE, "the handle is of type %s, not %s",
              type_names[handle_type_of(handle)], type_names[type]);
}

bool handle_is_live(const void *handle) { return handle_table_find(&table, handle); }

c_acc_status handle_take(enum handle_type type, const void *handle, void **object) {
  if (handle_type_of(handle) != type) return handle_find(type, handle, object); /* which fails */
  *object = handle_table_take(&table, handle);
  return *object ? C_ACC_SUCCESS : refuse_dead(type, handle);
}

void handles_release(enum handle_type type, void (*delete_object)(void *object)) {
  const size_t leaked = handle_table_clear(&table, type, delete_object);
  if (leaked) c_acc_log(1, "leaked: %zu %s handle(s)", leaked, type_names[type]);
}
