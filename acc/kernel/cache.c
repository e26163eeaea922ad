#include "cache.h"

#include "acc/base/error.h"
#include "acc/base/list.h"
#include "common/hash.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Room for thousands of kernels. Beyond it, as when tuning, the least recently used are dropped. */
enum { MAX_CACHED_BYTES = 128 << 20 };

struct entry {
  struct link in_use_order;
  uint64_t hash;
  int users;
  size_t counted_bytes;
  pthread_mutex_t filling;
  struct binary binary; /* empty until a user has filled it */
  char key[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct link entries = {&entries, &entries};
static size_t cached_bytes;

static struct entry *find_or_add(const char *key, size_t key_bytes, uint64_t hash) {
  for (struct link *at = entries.previous; at != &entries; at = at->previous) {
    struct entry *entry = LIST_ITEM(at, struct entry, in_use_order);
    if (entry->hash != hash || strcmp(entry->key, key) != 0) continue;
    list_remove(at);
    list_append(&entries, at);
    return entry;
  }
  struct entry *entry = calloc(1, sizeof *entry + key_bytes);
  if (!entry) return NULL;
  entry->hash = hash;
  memcpy(entry->key, key, key_bytes);
  pthread_mutex_init(&entry->filling, NULL);
  list_append(&entries, &entry->in_use_order);
  return entry;
}

static void shrink(size_t to_bytes) {
  for (struct link *at = entries.next, *next; at != &entries && cached_bytes > to_bytes;
       at = next) {
    struct entry *entry = LIST_ITEM(at, struct entry, in_use_order);
    next = at->next;
    if (entry->users) continue;
    list_remove(at);
    cached_bytes -= entry->counted_bytes;
    pthread_mutex_destroy(&entry->filling);
    free(entry->binary.data);
    free(entry);
  }
}

static c_acc_status fill_and_use(struct entry *entry, const struct cache_request *request) {
  if (entry->binary.data) return request->use(request->context, &entry->binary);

  if (cache_file_read(entry->key, &entry->binary)) {
    if (request->use(request->context, &entry->binary) == C_ACC_SUCCESS) return C_ACC_SUCCESS;
    /* A driver may refuse what an earlier one made, and the source is still at hand. */
    free(entry->binary.data);
    entry->binary = (struct binary){0};
  }
  struct binary binary = {0};
  TRY(request->compile(request->context, &binary));
  entry->binary = binary;
  cache_file_write(entry->key, &binary);
  return request->use(request->context, &binary);
}

c_acc_status cache_use(const struct cache_request *request) {
  const size_t key_bytes = strlen(request->key) + 1;
  const uint64_t hash = hash_of(0, request->key, key_bytes);
  pthread_mutex_lock(&lock);
  struct entry *entry = find_or_add(request->key, key_bytes, hash);
  if (entry) ++entry->users;
  pthread_mutex_unlock(&lock);
  if (!entry) return FAIL_NO_HOST_MEMORY();

  pthread_mutex_lock(&entry->filling);
  const c_acc_status status = fill_and_use(entry, request);
  const size_t bytes = key_bytes + entry->binary.bytes;
  pthread_mutex_unlock(&entry->filling);

  pthread_mutex_lock(&lock);
  cached_bytes += bytes - entry->counted_bytes;
  entry->counted_bytes = bytes;
  --entry->users;
  shrink(MAX_CACHED_BYTES);
  pthread_mutex_unlock(&lock);
  return status;
}

void cache_clear(void) { shrink(0); }
