#include "table.h"

#include "acc/base/error.h"
#include "acc/runtime/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HELD_ALONE = -1 };

static struct table *tables; /* by device */

c_acc_status tables_create(void) {
  tables = calloc((size_t)devices_count(), sizeof *tables);
  if (!tables) return FAIL_NO_HOST_MEMORY();
  for (int i = 0; i < devices_count(); ++i) {
    pthread_mutex_init(&tables[i].lock, NULL);
    pthread_cond_init(&tables[i].let_go, NULL);
  }
  return C_ACC_SUCCESS;
}

void tables_destroy(void) {
  free(tables);
  tables = NULL;
}

struct table *table_of(const struct device *device) {
  return &tables[device->index];
}

c_acc_status request_check(struct request request) {
  if (request.bytes <= PTRDIFF_MAX && (uintptr_t)request.host < UINTPTR_MAX - request.bytes)
    return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "%zu bytes at %p: the size is negative or has overflowed",
              request.bytes, (const void *)request.host);
}

/* Needs the lock. The lowest mapping that overlaps the range, once it can be held that way. */
static struct mapping *await_mapping(struct table *table, struct range range, enum hold hold) {
  for (;;) {
    struct mapping *mapping =
        RANGE_ITEM(range_find(&table->by_host, range), struct mapping, on_host);
    if (!mapping) return NULL;
    if (hold == HOLD_SHARED ? mapping->holders != HELD_ALONE : !mapping->holders) return mapping;
    pthread_cond_wait(&table->let_go, &table->lock);
  }
}

static size_t bytes_of(const struct mapping *mapping) {
  return mapping->on_host.end - mapping->on_host.start;
}

static bool covers(const struct mapping *mapping, const struct range *range) {
  return mapping->on_host.start <= range->start && range->end <= mapping->on_host.end;
}

static c_acc_status refuse_overlap(struct request request, const struct mapping *mapping) {
  const bool has_label = request.label && *request.label;
  return FAIL(
      C_ACC_ERROR_PARTLY_MAPPED,
      "the range %s%s%s[%p, %p) of %zu bytes is only partly within the mapping \"%s\" "
      "[%p, %p) of %zu bytes; if that array was freed, its mapping is stale and needs an unmap",
      has_label ? "\"" : "", has_label ? request.label : "", has_label ? "\" " : "",
      (const void *)request.host, (const void *)(request.host + request.bytes), request.bytes,
      mapping->label, (void *)mapping->on_host.start, (void *)mapping->on_host.end,
      bytes_of(mapping));
}

/* Needs the lock. */
static c_acc_status add_mapping(struct table *table, struct request request,
                                struct mapping **result) {
  struct mapping *mapping = malloc(sizeof *mapping);
  if (!mapping) return FAIL_NO_HOST_MEMORY();
  *mapping = (struct mapping){.on_host = range_of(request.host, request.bytes)};
  if (request.label) snprintf(mapping->label, sizeof mapping->label, "%s", request.label);
  const c_acc_status status = range_insert(&table->by_host, &mapping->on_host);
  if (status != C_ACC_SUCCESS) {
    free(mapping);
    return status;
  }
  ++table->count;
  *result = mapping;
  return C_ACC_SUCCESS;
}

c_acc_status table_hold(struct table *table, struct request request, enum hold hold,
                        struct mapping **result) {
  const struct range range = range_of(request.host, request.bytes);
  c_acc_status status = C_ACC_SUCCESS;
  pthread_mutex_lock(&table->lock);
  struct mapping *mapping = await_mapping(table, range, hold);
  if (mapping && !covers(mapping, &range)) status = refuse_overlap(request, mapping);
  if (!mapping && hold == HOLD_OR_ADD) status = add_mapping(table, request, &mapping);
  if (status != C_ACC_SUCCESS) mapping = NULL;
  if (mapping) mapping->holders = hold == HOLD_SHARED ? mapping->holders + 1 : HELD_ALONE;
  pthread_mutex_unlock(&table->lock);
  *result = mapping;
  return status;
}

void table_let_go(struct table *table, struct mapping *mapping) {
  pthread_mutex_lock(&table->lock);
  mapping->holders = mapping->holders == HELD_ALONE ? 0 : mapping->holders - 1;
  if (!mapping->holders) pthread_cond_broadcast(&table->let_go);
  pthread_mutex_unlock(&table->lock);
}

c_acc_status table_place(struct table *table, struct mapping *mapping, void *address) {
  pthread_mutex_lock(&table->lock);
  mapping->on_device = range_of(address, bytes_of(mapping));
  const c_acc_status status = range_insert(&table->by_device, &mapping->on_device);
  if (status != C_ACC_SUCCESS) mapping->on_device = (struct range){0};
  pthread_mutex_unlock(&table->lock);
  return status;
}

void mapping_remove_attachment(struct mapping *mapping, struct attachment *attachment) {
  range_remove(&mapping->attachments, &attachment->member);
  --mapping->attached_pointers;
  free(attachment);
}

void table_remove(struct table *table, struct mapping *mapping) {
  pthread_mutex_lock(&table->lock);
  range_remove(&table->by_host, &mapping->on_host);
  if (mapping->on_device.start) range_remove(&table->by_device, &mapping->on_device);
  --table->count;
  pthread_cond_broadcast(&table->let_go);
  pthread_mutex_unlock(&table->lock);

  for (struct range *first; (first = range_next(&mapping->attachments, 0));)
    mapping_remove_attachment(mapping, RANGE_ITEM(first, struct attachment, member));
  fence_clear(&mapping->filled);
  free(mapping->snapshot);
  free(mapping);
}

void *table_device_address(struct table *table, struct request request) {
  const struct range range = range_of(request.host, request.bytes);
  pthread_mutex_lock(&table->lock);
  const struct mapping *mapping = await_mapping(table, range, HOLD_SHARED);
  void *address =
      mapping && covers(mapping, &range) ? mapping_address(mapping, request.host) : NULL;
  pthread_mutex_unlock(&table->lock);
  return address;
}

void *table_host_address(struct table *table, const void *address) {
  const uintptr_t at = (uintptr_t)address;
  uintptr_t host = 0;
  pthread_mutex_lock(&table->lock);
  struct range *range = range_find(&table->by_device, range_of(address, 1));
  if (range) host = RANGE_ITEM(range, struct mapping, on_device)->on_host.start + at - range->start;
  pthread_mutex_unlock(&table->lock);
  return (void *)host;
}

c_acc_mapping_info table_describe(struct table *table, const void *host) {
  c_acc_mapping_info info = {0};
  pthread_mutex_lock(&table->lock);
  const struct mapping *mapping =
      await_mapping(table, (struct range){(uintptr_t)host, UINTPTR_MAX}, HOLD_SHARED);
  if (mapping) {
    info = (c_acc_mapping_info){.host = (void *)mapping->on_host.start,
                                .address = (void *)mapping->on_device.start,
                                .bytes = bytes_of(mapping),
                                .dynamic_references = mapping->dynamic_references,
                                .structured_references = mapping->structured_references,
                                .attached_pointers = mapping->attached_pointers};
    memcpy(info.label, mapping->label, sizeof info.label);
  }
  pthread_mutex_unlock(&table->lock);
  return info;
}
