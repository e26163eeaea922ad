#include "partition.h"

#include "common/arithmetic.h"
#include "common/status.h"

#include <stdlib.h>
#include <string.h>

static int32_t greatest_common_divisor(int32_t one, int32_t other) {
  while (other) {
    const int32_t rest = one % other;
    one = other;
    other = rest;
  }
  return one;
}

c_acc_status partition_create(struct call *call, const char *name, const int32_t *sizes,
                              int32_t count, struct partition *partition) {
  if (count && !sizes) return FAIL(C_ACC_ERROR_ARGUMENT, "%s is NULL", name);
  struct partition made = {.count = count, .smallest = count ? sizes[0] : 0};
  for (int32_t i = 0; i < count; ++i) {
    if (sizes[i] < 0 || sizes[i] > C_SMM_MAX_EDGE)
      return FAIL(C_ACC_ERROR_ARGUMENT, "%s[%d] is %d; use 0 to %d", name, i, sizes[i],
                  C_SMM_MAX_EDGE);
    made.smallest = MIN(made.smallest, sizes[i]);
    made.largest = MAX(made.largest, sizes[i]);
    made.total += sizes[i];
    made.quads += DIVIDE_UP(sizes[i], 4);
    made.octets += DIVIDE_UP(sizes[i], 8);
    made.common_octets = greatest_common_divisor(DIVIDE_UP(sizes[i], 8), made.common_octets);
  }
  const size_t bytes = (size_t)count * sizeof *sizes;
  TRY(ALLOCATE(call, made.sizes_on_device, count));
  TRY(c_acc_copy_to_device(made.sizes_on_device, sizes, bytes, call->stream));
  TRY(c_acc_stream_synchronize(call->stream));
  made.sizes = malloc(MAX(bytes, 1));
  if (!made.sizes) return FAIL_NO_HOST_MEMORY();
  if (count) memcpy(made.sizes, sizes, bytes);
  call_keep(call, made.sizes_on_device);
  *partition = made;
  return C_ACC_SUCCESS;
}

void partition_destroy(struct partition *partition) {
  c_acc_memory_free(partition->sizes_on_device, NULL);
  free(partition->sizes);
}

bool partitions_are_equal(const struct partition *one, const struct partition *other) {
  return one->count == other->count &&
         memcmp(one->sizes, other->sizes, (size_t)one->count * sizeof *one->sizes) == 0;
}

c_acc_status partitions_check_equal(const char *one_name, const struct partition *one,
                                    const char *other_name, const struct partition *other) {
  if (partitions_are_equal(one, other)) return C_ACC_SUCCESS;
  for (int32_t i = 0; i < MIN(one->count, other->count); ++i)
    if (one->sizes[i] != other->sizes[i])
      return FAIL(C_ACC_ERROR_ARGUMENT, "block %d has size %d in %s, but size %d in %s", i,
                  one->sizes[i], one_name, other->sizes[i], other_name);
  return FAIL(C_ACC_ERROR_ARGUMENT, "%s have %d blocks, but %s have %d", one_name, one->count,
              other_name, other->count);
}
