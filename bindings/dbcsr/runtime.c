/* Streams, events and memory. DBCSR's handles are c_acc's. */
#include "common/status.h"
#include "dbcsr.h"
#include "mixed.h"
#include "result.h"

enum { DEFAULT_PRIORITY = -1 };

int c_dbcsr_acc_stream_priority_range(int *least, int *greatest) {
  int unwanted = 0;
  return RESULT(c_acc_stream_priorities(C_ACC_SELECTED, least ? least : &unwanted,
                                        greatest ? greatest : &unwanted));
}

int c_dbcsr_acc_stream_create(void **stream, const char *name, int priority) {
  (void)name;
  return RESULT(c_acc_stream_create(C_ACC_SELECTED, priority == DEFAULT_PRIORITY ? 0 : priority,
                                    (c_acc_stream *)stream));
}

int c_dbcsr_acc_stream_destroy(void *stream) {
  return stream ? RESULT(c_acc_stream_destroy(stream)) : 0;
}

int c_dbcsr_acc_stream_sync(void *stream) { return RESULT(c_acc_stream_synchronize(stream)); }

int c_dbcsr_acc_stream_wait_event(void *stream, void *event) {
  return RESULT(c_acc_stream_wait(stream, event));
}

int c_dbcsr_acc_event_create(void **event) {
  return RESULT(c_acc_event_create(C_ACC_SELECTED, 0, (c_acc_event *)event));
}

int c_dbcsr_acc_event_destroy(void *event) {
  return event ? RESULT(c_acc_event_destroy(event)) : 0;
}

int c_dbcsr_acc_event_record(void *event, void *stream) {
  return RESULT(c_acc_event_record(event, stream));
}

int c_dbcsr_acc_event_query(void *event, int *has_occurred) {
  return RESULT(c_acc_event_query(event, has_occurred));
}

int c_dbcsr_acc_event_synchronize(void *event) { return RESULT(c_acc_event_synchronize(event)); }

/* DBCSR may use an allocation on any of its streams, so it is allocated and freed without one. */
int c_dbcsr_acc_dev_mem_allocate(void **memory, size_t bytes) {
  return RESULT(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, bytes, NULL, memory));
}

int c_dbcsr_acc_dev_mem_deallocate(void *memory) {
  return memory ? RESULT(c_acc_memory_free(memory, NULL)) : 0;
}

int c_dbcsr_acc_host_mem_allocate(void **memory, size_t bytes, void *stream) {
  return RESULT(c_acc_memory_allocate(C_ACC_MEMORY_PINNED, bytes, stream, memory));
}

int c_dbcsr_acc_host_mem_deallocate(void *memory, void *stream) {
  (void)stream;
  return memory ? RESULT(c_acc_memory_free(memory, NULL)) : 0;
}

static void *advanced(void *memory, size_t bytes) { return memory ? (char *)memory + bytes : NULL; }

int c_dbcsr_acc_dev_mem_set_ptr(void **memory, void *other, size_t offset) {
  if (!memory) return RESULT(FAIL(C_ACC_ERROR_ARGUMENT, "memory is NULL"));
  *memory = advanced(other, offset);
  return 0;
}

static c_acc_status read_memory(size_t *available, size_t *total) {
  c_acc_device_info info = {.size = sizeof info};
  uint64_t bytes = 0;
  TRY(c_acc_device_query(C_ACC_SELECTED, &info));
  TRY(c_acc_device_memory(C_ACC_SELECTED, &bytes));
  if (available) *available = bytes;
  if (total) *total = info.memory_bytes;
  return C_ACC_SUCCESS;
}

int c_dbcsr_acc_dev_mem_info(size_t *available, size_t *total) {
  return RESULT(read_memory(available, total));
}

int c_dbcsr_acc_memcpy_h2d(const void *source, void *destination, size_t bytes, void *stream) {
  return RESULT(c_acc_copy_to_device(destination, source, bytes, stream));
}

int c_dbcsr_acc_memcpy_d2h(const void *source, void *destination, size_t bytes, void *stream) {
  const c_acc_status status = mixed_check_results();
  return RESULT(status != C_ACC_SUCCESS ? status
                                        : c_acc_copy_to_host(destination, source, bytes, stream));
}

int c_dbcsr_acc_memcpy_d2d(const void *source, void *destination, size_t bytes, void *stream) {
  return RESULT(c_acc_copy_on_device(destination, source, bytes, stream));
}

int c_dbcsr_acc_memset_zero(void *memory, size_t offset, size_t bytes, void *stream) {
  return RESULT(c_acc_fill(advanced(memory, offset), 0, bytes, stream));
}
