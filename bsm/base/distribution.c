#include "distribution.h"

#include "common/status.h"

#include <stdlib.h>

static size_t array_bytes(int32_t count) { return 2 * (size_t)count * sizeof(int32_t); }

c_acc_status distribution_create(struct call *call, const struct partition *rows,
                                 struct distribution **made) {
  int32_t *on_device = NULL;
  TRY(ALLOCATE(call, on_device, 2 * (int64_t)rows->count));
  *made = calloc(1, sizeof **made + array_bytes(rows->count));
  if (!*made) return FAIL_NO_HOST_MEMORY();
  int32_t *on_host = (int32_t *)(*made + 1);
  **made = (struct distribution){.references = 1,
                                 .count = rows->count,
                                 .sizes_hash = partition_hash(rows),
                                 .owners = on_host,
                                 .places = on_host + rows->count,
                                 .owners_on_device = on_device,
                                 .places_on_device = on_device + rows->count};
  call_keep(call, on_device);
  return C_ACC_SUCCESS;
}

c_acc_status distribution_upload(struct call *call, const struct distribution *distribution) {
  TRY(c_acc_copy_to_device(distribution->owners_on_device, distribution->owners,
                           array_bytes(distribution->count), call->stream));
  return c_acc_stream_synchronize(call->stream);
}

struct distribution *distribution_share(struct distribution *distribution) {
  if (distribution) ++distribution->references;
  return distribution;
}

void distribution_release(struct distribution *distribution) {
  if (!distribution || --distribution->references) return;
  c_acc_memory_free(distribution->owners_on_device, NULL);
  free(distribution);
}

struct distribution *better_distribution(struct distribution *one, struct distribution *other) {
  const bool is_alike = one->count == other->count && one->sizes_hash == other->sizes_hash;
  return is_alike && other->fit.blocks > 4 * one->fit.blocks ? other : one;
}
