#include "../sample.h"
#include "suite.h"

enum { BYTES = 4096 };

TEST(a_busy_stream_reuses_its_own_memory_at_once) {
  c_acc_stream stream = new_stream();
  void *memory = new_memory_on(stream, C_ACC_MEMORY_DEVICE, BYTES);
  delay(stream);
  OK(c_acc_fill(memory, 1, BYTES, stream));
  OK(c_acc_memory_free(memory, stream));
  assert_int_equal(pool_of(C_ACC_MEMORY_DEVICE).cached_bytes, BYTES);
  assert_ptr_equal(new_memory_on(stream, C_ACC_MEMORY_DEVICE, BYTES), memory);
  assert_int_equal(pool_of(C_ACC_MEMORY_DEVICE).live_bytes, BYTES);
  OK(c_acc_memory_free(memory, stream));
}

/* The old owner's late fill must not land in the new owner's memory. */
static void check_reuse_by_another(bool frees_on_stream, bool allocates_on_stream) {
  c_acc_stream early = new_stream(), late = new_stream();
  void *old = new_memory_on(early, C_ACC_MEMORY_DEVICE, BYTES);
  delay(early);
  OK(c_acc_fill(old, 1, BYTES, early));
  OK(c_acc_memory_free(old, frees_on_stream ? early : NULL));
  void *fresh = new_memory_on(allocates_on_stream ? late : NULL, C_ACC_MEMORY_DEVICE, BYTES);
  OK(c_acc_fill(fresh, 2, BYTES, late));
  OK(c_acc_stream_synchronize(late));
  OK(c_acc_stream_synchronize(early));
  expect_bytes(fresh, BYTES, 2, late);
  OK(c_acc_memory_free(fresh, late));
}

TEST(another_stream_gets_no_memory_that_work_may_still_touch) {
  for (int i = 0; i < 4; ++i) check_reuse_by_another(i % 2, i / 2);
}

TEST(pinned_memory_is_not_reused_under_a_copy) {
  c_acc_stream stream = new_stream();
  void *device = new_memory_on(stream, C_ACC_MEMORY_DEVICE, BYTES);
  void *old = memset(new_memory_on(stream, C_ACC_MEMORY_PINNED, BYTES), 1, BYTES);
  delay(stream);
  OK(c_acc_copy_to_device(device, old, BYTES, stream));
  OK(c_acc_memory_free(old, stream));
  void *fresh = memset(new_memory_on(stream, C_ACC_MEMORY_PINNED, BYTES), 2, BYTES);
  expect_bytes(device, BYTES, 1, stream);
  OK(c_acc_memory_free(fresh, stream));
  OK(c_acc_memory_free(device, stream));
}

TEST(memory_outlives_the_stream_that_it_was_freed_on) {
  c_acc_stream stream = new_stream();
  void *memory = new_memory_on(stream, C_ACC_MEMORY_DEVICE, BYTES);
  OK(c_acc_fill(memory, 1, BYTES, stream));
  OK(c_acc_memory_free(memory, stream));
  OK(c_acc_stream_destroy(stream));
  assert_ptr_equal(new_memory_on(NULL, C_ACC_MEMORY_DEVICE, BYTES), memory);
  OK(c_acc_memory_free(memory, NULL));
}

TEST(the_pool_keeps_to_its_limit) {
  const uint64_t limit = (uint64_t)3 * BYTES;
  for (c_acc_memory_kind kind = 0; kind <= C_ACC_MEMORY_PINNED; ++kind) {
    void *blocks[10];
    OK(c_acc_pool_limit(C_ACC_SELECTED, kind, limit));
    for (size_t i = 0; i < COUNT_OF(blocks); ++i) blocks[i] = new_memory_on(NULL, kind, BYTES);
    for (size_t i = 0; i < COUNT_OF(blocks); ++i) OK(c_acc_memory_free(blocks[i], NULL));
    OK(c_acc_memory_free(new_memory(kind, 2 * limit), NULL));
    assert_int_equal(pool_of(kind).cached_bytes, limit);
    OK(c_acc_pool_limit(C_ACC_SELECTED, kind, 0));
    assert_int_equal(pool_of(kind).cached_bytes, 0);
  }
}

TEST(work_goes_on_after_running_out_of_memory) {
  void *memory = NULL;
  REFUSED(
      c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, 2 * selected_device().memory_bytes, NULL, &memory),
      C_ACC_ERROR_OUT_OF_MEMORY, "bytes of device memory on device 0");
  check_recipe((struct recipe){.m = 5, .n = 5, .k = 5});
}

TEST(the_limit_on_one_buffer_is_named) {
  if (selected_device().language != C_ACC_LANGUAGE_OPENCL) SKIP("only OpenCL has one");
  void *memory = NULL;
  const size_t bytes = selected_device().memory_bytes / 10 * 9;
  if (c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, bytes, NULL, &memory) == C_ACC_SUCCESS) {
    OK(c_acc_memory_free(memory, NULL));
    SKIP("this driver grants nearly all its memory at once");
  }
  REFUSED(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, bytes, NULL, &memory),
          C_ACC_ERROR_OUT_OF_MEMORY, "largest buffer has");
}

TEST(a_full_pool_gives_way_to_a_large_request) {
  if (selected_device().kind == C_ACC_DEVICE_CPU) SKIP("the host's memory has no firm end");
  uint64_t available = 0;
  void *blocks[64];
  OK(c_acc_device_memory(C_ACC_SELECTED, &available));
  OK(c_acc_pool_limit(C_ACC_SELECTED, C_ACC_MEMORY_DEVICE, available));
  for (size_t i = 0; i < COUNT_OF(blocks); ++i)
    blocks[i] = new_memory(C_ACC_MEMORY_DEVICE, available / 80);
  for (size_t i = 0; i < COUNT_OF(blocks); ++i) OK(c_acc_memory_free(blocks[i], NULL));
  void *large = new_memory(C_ACC_MEMORY_DEVICE, available / 40 * 9);
  assert_int_equal(pool_of(C_ACC_MEMORY_DEVICE).cached_bytes, 0);
  OK(c_acc_memory_free(large, NULL));
}

int test_pool(void) {
  const struct CMUnitTest pool[] = {
      INITIALISED(a_busy_stream_reuses_its_own_memory_at_once),
      INITIALISED(another_stream_gets_no_memory_that_work_may_still_touch),
      INITIALISED(pinned_memory_is_not_reused_under_a_copy),
      INITIALISED(memory_outlives_the_stream_that_it_was_freed_on),
      INITIALISED(the_pool_keeps_to_its_limit),
      INITIALISED(work_goes_on_after_running_out_of_memory),
      INITIALISED(the_limit_on_one_buffer_is_named),
      INITIALISED(a_full_pool_gives_way_to_a_large_request),
  };
  return cmocka_run_group_tests(pool, NULL, NULL);
}
