#include "scope.h"

#include "acc/base/handle.h"
#include "acc/memory/memory.h"
#include "acc/runtime/lifecycle.h"
#include "acc/runtime/stream.h"
#include "map.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct key {
  const void *bytes;
  size_t count;
};

/* One thing that a scope owns. */
struct item {
  enum { ITEM_MAPPING, ITEM_MEMORY, ITEM_HANDLE, ITEM_OBJECT } kind;
  union {
    struct {
      struct device *device;
      struct request request;
      unsigned flags;
    } mapping;
    struct {
      void *base;
      uint64_t epoch;
    } memory;
    struct {
      enum handle_type type;
      void *value;
    } handle;
    struct {
      struct key key;
      void *value;
      c_acc_destructor destroy;
    } object;
  };
  struct item *earlier;
};

struct scope {
  c_acc_scope handle;
  struct link in_all;
  pthread_mutex_t lock;
  struct item *latest;
  void *objects; /* a search tree of the items that have a key */
  char label[C_ACC_MAX_LABEL_BYTES];
};

static pthread_mutex_t all_lock = PTHREAD_MUTEX_INITIALIZER;
static struct link all = {&all, &all};

static int compare_keys(const void *left, const void *right) {
  const struct key *a = &((const struct item *)left)->object.key;
  const struct key *b = &((const struct item *)right)->object.key;
  if (a->count != b->count) return a->count < b->count ? -1 : 1;
  return a->count ? memcmp(a->bytes, b->bytes, a->count) : 0;
}

static c_acc_status destroy_handle(enum handle_type type, void *handle) {
  if (!handle_is_live(handle)) return C_ACC_SUCCESS;
  switch (type) {
  case HANDLE_STREAM: return c_acc_stream_destroy(handle);
  case HANDLE_EVENT: return c_acc_event_destroy(handle);
  case HANDLE_KERNEL: return c_acc_kernel_destroy(handle);
  default: return c_acc_graph_destroy(handle);
  }
}

static c_acc_status end_item(struct scope *scope, const struct item *item, bool may_copy) {
  switch (item->kind) {
  case ITEM_MAPPING:
    return map_leave_structured(item->mapping.device, item->mapping.request,
                                may_copy ? item->mapping.flags : 0);
  case ITEM_MEMORY:
    if (!block_is_live(item->memory.base, item->memory.epoch)) return C_ACC_SUCCESS;
    return memory_free(item->memory.base, NULL);
  case ITEM_HANDLE: return destroy_handle(item->handle.type, item->handle.value);
  default:
    tdelete(item, &scope->objects, compare_keys);
    if (item->object.destroy) item->object.destroy(item->object.value);
    return C_ACC_SUCCESS;
  }
}

/* Goes on after a failure, and returns the latest. */
static c_acc_status release(c_acc_scope handle, bool may_copy) {
  void *object = NULL;
  TRY(handle_take(HANDLE_SCOPE, handle, &object));
  struct scope *scope = object;
  pthread_mutex_lock(&all_lock);
  list_remove(&scope->in_all);
  pthread_mutex_unlock(&all_lock);

  const char *call = error_call();
  c_acc_status result = streams_synchronize(NULL);
  while (scope->latest) {
    struct item *item = scope->latest;
    const c_acc_status status = end_item(scope, item, may_copy);
    if (status != C_ACC_SUCCESS) result = status;
    error_name_call(call); /* destructors make calls of their own */
    scope->latest = item->earlier;
    free(item);
  }
  pthread_mutex_destroy(&scope->lock);
  free(scope);
  return result;
}

void scopes_abandon_all(void) {
  while (!list_is_empty(&all)) {
    const struct scope *scope = LIST_ITEM(all.previous, struct scope, in_all);
    c_acc_log(1, "leaked: the scope \"%s\"", scope->label);
    release(scope->handle, false); /* the host's arrays may be gone */
  }
}

c_acc_status c_acc_scope_create(const char *label, c_acc_scope *scope) {
  ENTER();
  REQUIRE_POINTER(scope);
  struct scope *created = calloc(1, sizeof *created);
  void *handle = NULL;
  const c_acc_status status =
      created ? handle_create(HANDLE_SCOPE, created, &handle) : FAIL_NO_HOST_MEMORY();
  if (status != C_ACC_SUCCESS) {
    free(created);
    return status;
  }
  pthread_mutex_init(&created->lock, NULL);
  if (label) snprintf(created->label, sizeof created->label, "%s", label);
  *scope = created->handle = handle;
  pthread_mutex_lock(&all_lock);
  list_append(&all, &created->in_all);
  pthread_mutex_unlock(&all_lock);
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_scope_release(c_acc_scope scope) {
  ENTER();
  return scope ? release(scope, true) : C_ACC_SUCCESS;
}

static c_acc_status scope_get(c_acc_scope handle, struct scope **scope) {
  void *object = NULL;
  TRY(handle_find(HANDLE_SCOPE, handle, &object));
  *scope = object;
  return C_ACC_SUCCESS;
}

/* Needs the lock. */
static c_acc_status index_object(struct scope *scope, struct item *item) {
  struct item *const *node = tsearch(item, &scope->objects, compare_keys);
  if (!node) return FAIL_NO_HOST_MEMORY();
  if (*node == item) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "the scope \"%s\" has an object under that key already",
              scope->label);
}

/* Takes over the item, also when it fails. It can fail only for an ITEM_OBJECT. */
static c_acc_status push(struct scope *scope, struct item *item) {
  pthread_mutex_lock(&scope->lock);
  const c_acc_status status = item->kind == ITEM_OBJECT ? index_object(scope, item) : C_ACC_SUCCESS;
  if (status == C_ACC_SUCCESS) {
    item->earlier = scope->latest;
    scope->latest = item;
  }
  pthread_mutex_unlock(&scope->lock);
  if (status != C_ACC_SUCCESS) free(item);
  return status;
}

static c_acc_status push_copy(struct scope *scope, struct item value) {
  struct item *item = malloc(sizeof *item);
  if (!item) return FAIL_NO_HOST_MEMORY();
  *item = value;
  return push(scope, item);
}

c_acc_status c_acc_scope_map(c_acc_scope scope, const void *host, size_t bytes, unsigned flags,
                             const char *label, c_acc_stream stream, void **address) {
  ENTER();
  REQUIRE_FLAGS(flags, C_ACC_MAP_IN | C_ACC_MAP_OUT);
  struct scope *found = NULL;
  struct device *device = NULL;
  TRY(scope_get(scope, &found));
  TRY(map_enter((struct request){host, bytes, label}, REFERENCE_STRUCTURED, flags, stream, address,
                &device));
  if (!bytes) return C_ACC_SUCCESS;
  const struct request request = {host, bytes, NULL};
  const c_acc_status status =
      push_copy(found, (struct item){ITEM_MAPPING, .mapping = {device, request, flags}});
  if (status != C_ACC_SUCCESS) map_leave_structured(device, request, 0);
  return status;
}

c_acc_status c_acc_scope_own_memory(c_acc_scope scope, void *pointer) {
  ENTER();
  struct scope *found = NULL;
  TRY(scope_get(scope, &found));
  if (!pointer) return C_ACC_SUCCESS;
  const struct span span = block_find(pointer);
  if (span.base != pointer || !span.bytes || span.origin == ORIGIN_PIN ||
      table_host_address(table_of(span.device), pointer))
    return FAIL(C_ACC_ERROR_ARGUMENT,
                "%p is not the start of a live allocation of c_acc_memory_allocate", pointer);
  return push_copy(found, (struct item){ITEM_MEMORY, .memory = {pointer, span.epoch}});
}

static c_acc_status own_handle(c_acc_scope scope, enum handle_type type, void *handle) {
  struct scope *found = NULL;
  void *object = NULL;
  TRY(scope_get(scope, &found));
  if (!handle) return C_ACC_SUCCESS;
  TRY(handle_find(type, handle, &object));
  return push_copy(found, (struct item){ITEM_HANDLE, .handle = {type, handle}});
}

c_acc_status c_acc_scope_own_stream(c_acc_scope scope, c_acc_stream stream) {
  ENTER();
  return own_handle(scope, HANDLE_STREAM, stream);
}

c_acc_status c_acc_scope_own_event(c_acc_scope scope, c_acc_event event) {
  ENTER();
  return own_handle(scope, HANDLE_EVENT, event);
}

c_acc_status c_acc_scope_own_kernel(c_acc_scope scope, c_acc_kernel kernel) {
  ENTER();
  return own_handle(scope, HANDLE_KERNEL, kernel);
}

c_acc_status c_acc_scope_own_graph(c_acc_scope scope, c_acc_graph graph) {
  ENTER();
  return own_handle(scope, HANDLE_GRAPH, graph);
}

static c_acc_status check_key(const void *key, size_t key_bytes) {
  if (key_bytes) REQUIRE_POINTER(key);
  if (key_bytes <= PTRDIFF_MAX) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "key_bytes is %zu, which is negative or has overflowed",
              key_bytes);
}

c_acc_status c_acc_scope_put(c_acc_scope scope, const void *key, size_t key_bytes, void *object,
                             c_acc_destructor destroy) {
  ENTER();
  REQUIRE_POINTER(object);
  struct scope *found = NULL;
  TRY(check_key(key, key_bytes));
  TRY(scope_get(scope, &found));
  struct item *item = malloc(sizeof *item + key_bytes);
  if (!item) return FAIL_NO_HOST_MEMORY();
  if (key_bytes) memcpy(item + 1, key, key_bytes);
  *item = (struct item){ITEM_OBJECT, .object = {{item + 1, key_bytes}, object, destroy}};
  return push(found, item);
}

c_acc_status c_acc_scope_get(c_acc_scope scope, const void *key, size_t key_bytes, void **object) {
  ENTER();
  REQUIRE_POINTER(object);
  struct scope *found = NULL;
  TRY(check_key(key, key_bytes));
  TRY(scope_get(scope, &found));
  const struct item wanted = {ITEM_OBJECT, .object.key = {key, key_bytes}};
  pthread_mutex_lock(&found->lock);
  struct item *const *node = tfind(&wanted, &found->objects, compare_keys);
  *object = node ? (*node)->object.value : NULL;
  pthread_mutex_unlock(&found->lock);
  return C_ACC_SUCCESS;
}
