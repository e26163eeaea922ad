#include "dump.h"

#include "acc/memory/pool.h"
#include "acc/runtime/lifecycle.h"
#include "table.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum { LINE_BYTES = 512 };

struct output {
  c_acc_line_function put;
  void *context;
};

static void put_on_stderr(const char *line, void *context) {
  (void)context;
  fprintf(stderr, "%s\n", line);
}

C_ACC_PRINTF(2, 3) static void say(struct output output, const char *format, ...) {
  char line[LINE_BYTES];
  va_list values;
  va_start(values, format);
  vsnprintf(line, sizeof line, format, values);
  va_end(values);
  output.put(line, output.context);
}

static const char *in_words(const c_acc_mapping_info *mapping, char text[LINE_BYTES]) {
  snprintf(text, LINE_BYTES,
           "\"%s\": %zu bytes, host %p, device %p, references %" PRIu64 " dynamic and %" PRIu64
           " structured, %" PRIu64 " attached",
           mapping->label, mapping->bytes, mapping->host, mapping->address,
           mapping->dynamic_references, mapping->structured_references, mapping->attached_pointers);
  return text;
}

void dump_leaked_mapping(const struct device *device, const c_acc_mapping_info *mapping) {
  char text[LINE_BYTES];
  c_acc_log(1, "leaked: on device %d, the mapping %s", device->index, in_words(mapping, text));
}

static void dump_table(struct table *table, struct output output) {
  uint64_t count = 0, bytes = 0;
  char text[LINE_BYTES];
  for (c_acc_mapping_info mapping = table_describe(table, NULL); mapping.bytes;
       mapping = table_describe(table, (char *)mapping.host + mapping.bytes)) {
    say(output, "  mapping %s", in_words(&mapping, text));
    ++count;
    bytes += mapping.bytes;
  }
  say(output, "  present table: %" PRIu64 " bytes in %" PRIu64 " mapping(s)", bytes, count);
}

static void dump_pool(struct pool *pool, c_acc_memory_kind kind, struct output output) {
  const c_acc_pool_info usage = pool_usage(pool);
  say(output,
      "  %s pool: %" PRIu64 " bytes in %" PRIu64 " live allocation(s), %" PRIu64
      " bytes cached of at most %" PRIu64 ", %" PRIu64 " bytes held",
      memory_kind_name(kind), usage.live_bytes, usage.live_count, usage.cached_bytes,
      usage.limit_bytes, usage.held_bytes);
  for (int i = 0; i < BIN_COUNT; ++i) {
    const struct bin_usage bin = pool_bin_usage(pool, i);
    if (bin.count)
      say(output, "    cached: %zu bytes in %zu block(s) of up to %zu", bin.bytes, bin.count,
          bin.largest);
  }
}

c_acc_status c_acc_dump(int device, c_acc_line_function put, void *context) {
  ENTER();
  const struct output output = {put ? put : put_on_stderr, context};
  struct device *found = NULL;
  TRY(device_find(device, &found));
  say(output, "device %d (%s): %s", found->index, found->info.backend, found->info.name);
  dump_table(table_of(found), output);
  for (int kind = 0; kind < MEMORY_KINDS; ++kind)
    dump_pool(pool_of(found, (c_acc_memory_kind)kind), (c_acc_memory_kind)kind, output);
  return C_ACC_SUCCESS;
}
