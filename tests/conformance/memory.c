/* Allocation, copies and fills. */
#include "suite.h"

enum { BYTES = 1000 };

TEST(interior_pointers_work_in_every_call) {
  char *first = new_memory(C_ACC_MEMORY_DEVICE, BYTES),
       *second = new_memory(C_ACC_MEMORY_DEVICE, BYTES);
  char *pinned = new_memory(C_ACC_MEMORY_PINNED, BYTES);
  assert_int_equal(((uintptr_t)first | (uintptr_t)pinned) % 64, 0);
  memcpy(pinned + 3, "interior", sizeof "interior");
  OK(c_acc_fill(second, '-', BYTES, NULL));
  OK(c_acc_fill(second + 21, '+', 3, NULL));
  OK(c_acc_copy_to_device(first + 131, pinned + 3, 8, NULL));
  OK(c_acc_copy_on_device(second + 13, first + 131, 8, NULL));
  OK(c_acc_copy_on_device(second + 24, second + 13, 2, NULL));
  OK(c_acc_copy_to_host(pinned + 501, second + 11, 17, NULL));
  OK(c_acc_stream_synchronize(NULL));
  assert_memory_equal(pinned + 501, "--interior+++in--", 17);

  size_t extent = 0;
  OK(c_acc_memory_extent(C_ACC_SELECTED, first + 131, &extent));
  assert_int_equal(extent, BYTES - 131);
  OK(c_acc_memory_free(first, NULL));
  OK(c_acc_memory_free(second, NULL));
  OK(c_acc_memory_free(pinned, NULL));
}

TEST(a_copy_is_done_with_pageable_memory_when_it_returns) {
  char pageable[BYTES], *device = new_memory(C_ACC_MEMORY_DEVICE, BYTES);
  memset(pageable, 5, BYTES);
  delay(NULL);
  OK(c_acc_copy_to_device(device, pageable, BYTES, NULL));
  memset(pageable, 6, BYTES);
  delay(NULL);
  expect_bytes(device, BYTES, 5, NULL);
  OK(c_acc_memory_free(device, NULL));
}

TEST(zero_bytes_succeed_in_every_call) {
  assert_null(new_memory(C_ACC_MEMORY_DEVICE, 0));
  assert_null(new_memory(C_ACC_MEMORY_PINNED, 0));
  OK(c_acc_memory_free(NULL, NULL));
  OK(c_acc_copy_to_device(NULL, NULL, 0, NULL));
  OK(c_acc_copy_to_host(NULL, NULL, 0, NULL));
  OK(c_acc_copy_on_device(NULL, NULL, 0, NULL));
  OK(c_acc_fill(NULL, 0, 0, NULL));
}

TEST(a_bad_copy_is_named_and_changes_nothing) {
  char host[2 * BYTES] = {0}, *device = new_memory(C_ACC_MEMORY_DEVICE, BYTES);
  char *pinned = new_memory(C_ACC_MEMORY_PINNED, 8);
  const c_acc_status bad = C_ACC_ERROR_ARGUMENT;
  OK(c_acc_fill(device, 7, BYTES, NULL));
  REFUSED(c_acc_copy_to_device(device, NULL, 1, NULL), bad, "source is NULL");
  REFUSED(c_acc_fill(NULL, 0, 1, NULL), bad, "destination is NULL");
  REFUSED(c_acc_copy_to_device(device + 1, host, BYTES, NULL), bad,
          "999 bytes left in its allocation, not 1000");
  REFUSED(c_acc_copy_to_device(device, pinned, 9, NULL), bad, "8 bytes left");
  REFUSED(c_acc_fill(device, 0, (size_t)-8, NULL), bad, "negative or has overflowed");
  REFUSED(c_acc_copy_to_host(device, device + 500, 1, NULL), bad, "is device memory");
  REFUSED(c_acc_fill(pinned, 0, 1, NULL), bad, "is pinned memory");
  REFUSED(c_acc_copy_on_device(device, device + 9, 10, NULL), bad, "overlap");
  expect_bytes(device, BYTES, 7, NULL);
  OK(c_acc_memory_free(device, NULL));
  OK(c_acc_memory_free(pinned, NULL));
  REFUSED(c_acc_fill(device, 0, 1, NULL), bad, "already freed");
}

TEST(host_memory_is_usable_or_is_refused) {
  char host[8] = {0};
  const c_acc_status status = c_acc_fill(host, 3, sizeof host, NULL);
  if (strcmp(selected_device().backend, "host") == 0) OK(status);
  if (status == C_ACC_SUCCESS)
    expect_bytes(host, sizeof host, 3, NULL);
  else
    REFUSED(status, C_ACC_ERROR_ARGUMENT, "is not memory of device 0");
}

TEST(a_bad_allocation_or_free_is_named) {
  char *device = new_memory(C_ACC_MEMORY_DEVICE, BYTES);
  void *memory = NULL;
  const c_acc_status bad = C_ACC_ERROR_ARGUMENT;
  REFUSED(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, SIZE_MAX - 7, NULL, &memory), bad,
          "overflowed");
  REFUSED(c_acc_memory_allocate((c_acc_memory_kind)2, 8, NULL, &memory), bad, "kind is 2");
  REFUSED(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, 8, NULL, NULL), bad, "pointer is NULL");
  REFUSED(c_acc_memory_free(&memory, NULL), bad, "not a live allocation");
  REFUSED(c_acc_memory_free(device + 8, NULL), bad, "8 bytes into an allocation");
  OK(c_acc_memory_free(device, NULL));
  REFUSED(c_acc_memory_free(device, NULL), bad, "already freed");
}

TEST(an_array_is_pinned_once_and_unpinned_behind_its_copies) {
  static char array[2 * BYTES];
  char *device = new_memory(C_ACC_MEMORY_DEVICE, sizeof array);
  const c_acc_status bad = C_ACC_ERROR_ARGUMENT;
  OK(c_acc_memory_pin(array, BYTES));
  OK(c_acc_memory_pin(array + BYTES, 8));
  REFUSED(c_acc_memory_pin(array + 8, 8), bad, "which is pinned memory");
  REFUSED(c_acc_memory_pin(device, 8), bad, "which is device memory");
  REFUSED(c_acc_memory_pin(NULL, 8), bad, "host is NULL");
  REFUSED(c_acc_memory_free(array, NULL), bad, "c_acc_memory_unpin ends");
  REFUSED(c_acc_memory_unpin(array + 8), bad, "8 bytes into a pinned array");
  REFUSED(c_acc_memory_unpin(device), bad, "was not pinned");
  REFUSED(c_acc_copy_to_device(device, array, BYTES + 1, NULL), bad, "left in its pinned range");
  assert_int_equal(pool_of(C_ACC_MEMORY_PINNED).live_count, 0);

  delay(NULL);
  OK(c_acc_fill(device, 9, BYTES, NULL));
  OK(c_acc_copy_to_host(array, device, BYTES, NULL));
  OK(c_acc_memory_unpin(array));
  assert_int_equal(array[BYTES - 1], 9);
  REFUSED(c_acc_memory_unpin(array), bad, "was not pinned");
  OK(c_acc_memory_unpin(array + BYTES));
  OK(c_acc_memory_pin(NULL, 0));
  OK(c_acc_memory_unpin(NULL));
  OK(c_acc_memory_free(device, NULL));
}

int test_memory(void) {
  const struct CMUnitTest memory[] = {
      INITIALISED(interior_pointers_work_in_every_call),
      INITIALISED(a_copy_is_done_with_pageable_memory_when_it_returns),
      INITIALISED(zero_bytes_succeed_in_every_call),
      INITIALISED(a_bad_copy_is_named_and_changes_nothing),
      INITIALISED(host_memory_is_usable_or_is_refused),
      INITIALISED(a_bad_allocation_or_free_is_named),
      INITIALISED(an_array_is_pinned_once_and_unpinned_behind_its_copies),
  };
  return cmocka_run_group_tests(memory, NULL, NULL);
}
