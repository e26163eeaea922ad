/* Working beside the vendor's own API. Its library is found at run time, as the plugin loaded it.
 */
#include "../sample.h"
#include "suite.h"

#include <dlfcn.h>

enum { BYTES = 256 };

static void *vendor_function(const char *library_name, const char *name) {
  void *library = dlopen(library_name, RTLD_LAZY);
  void *function = library ? dlsym(library, name) : NULL;
  assert_non_null(function);
  return function;
}

#define CUDA(name, ...) ((int (*)(__VA_ARGS__))vendor_function("libcuda.so.1", #name))

static bool has_native_handles(void) {
  void *native = NULL;
  OK(c_acc_stream_native(NULL, &native));
  return native;
}

TEST(a_backend_without_native_handles_says_so) {
  if (has_native_handles()) SKIP("the backend has native handles");
  c_acc_stream stream = NULL;
  c_acc_event event = NULL;
  REFUSED(c_acc_stream_adopt(0, &stream, &stream), C_ACC_ERROR_UNSUPPORTED, "native streams");
  REFUSED(c_acc_event_adopt(0, &event, &event), C_ACC_ERROR_UNSUPPORTED, "native events");
}

TEST(an_adopted_stream_and_event_are_the_same_ones) {
  if (!has_native_handles()) SKIP("the backend has no native handles");
  c_acc_stream stream = new_stream(), same_stream = NULL;
  c_acc_event event = new_event(0), same_event = NULL;
  void *memory = new_memory(C_ACC_MEMORY_DEVICE, BYTES), *native = NULL;
  OK(c_acc_stream_native(stream, &native));
  OK(c_acc_stream_adopt(C_ACC_SELECTED, native, &same_stream));
  delay(same_stream);
  OK(c_acc_fill(memory, 4, BYTES, same_stream));
  OK(c_acc_event_record(event, stream));
  OK(c_acc_event_native(event, &native));
  OK(c_acc_event_adopt(C_ACC_SELECTED, native, &same_event));
  OK(c_acc_stream_wait(NULL, same_event));
  expect_bytes(memory, BYTES, 4, NULL);

  OK(c_acc_stream_destroy(same_stream));
  OK(c_acc_event_destroy(same_event));
  OK(c_acc_fill(memory, 5, BYTES, stream));
  OK(c_acc_event_record(event, stream));
  expect_bytes(memory, BYTES, 5, stream);
  OK(c_acc_memory_free(memory, NULL));
}

TEST(memory_has_a_native_name) {
  char *memory = new_memory(C_ACC_MEMORY_DEVICE, BYTES);
  void *native = NULL, *same = NULL;
  size_t offset = 0;
  OK(c_acc_memory_native(C_ACC_SELECTED, memory + 40, &native, &offset));
  if (selected_device().language == C_ACC_LANGUAGE_OPENCL) {
    assert_int_equal(offset, 40);
    OK(c_acc_memory_adopt(C_ACC_SELECTED, native, &same));
    OK(c_acc_fill((char *)same + 40, 8, 16, NULL));
    OK(c_acc_memory_free(same, NULL));
    expect_bytes(memory + 40, 16, 8, NULL);
  } else {
    assert_ptr_equal((char *)native + offset, memory + 40);
    REFUSED(c_acc_memory_adopt(0, native, &same), C_ACC_ERROR_UNSUPPORTED, "pointer as it is");
  }
  OK(c_acc_memory_free(memory, NULL));
}

TEST(the_callers_cuda_context_is_left_as_found) {
  if (selected_device().language != C_ACC_LANGUAGE_CUDA) SKIP("the backend is not CUDA");
  void *foreign = NULL, *current = NULL;
  c_acc_stream stream = new_stream();
  assert_int_equal(CUDA(cuCtxCreate_v2, void **, unsigned, int)(&foreign, 0, 0), 0);
  check_recipe((struct recipe){.m = 5, .n = 5, .k = 5});
  OK(c_acc_stream_destroy(stream));
  assert_int_equal(CUDA(cuCtxGetCurrent, void **)(&current), 0);
  assert_ptr_equal(current, foreign);
  assert_int_equal(CUDA(cuCtxDestroy_v2, void *)(foreign), 0);
}

TEST(the_clients_own_cuda_memory_and_stream_work) {
  if (selected_device().language != C_ACC_LANGUAGE_CUDA) SKIP("the backend is not CUDA");
  struct sample sample;
  sample_create(&sample, (struct recipe){.m = 5, .n = 5, .k = 5});
  const size_t bytes = sample.c_count * sizeof(double);
  void *context = NULL, *native = NULL, *c = NULL;
  c_acc_stream stream = NULL;
  OK(c_acc_device_native(C_ACC_SELECTED, &context));
  assert_int_equal(CUDA(cuCtxPushCurrent_v2, void *)(context), 0);
  assert_int_equal(CUDA(cuStreamCreate, void **, unsigned)(&native, 1), 0);
  assert_int_equal(CUDA(cuMemAlloc_v2, void **, size_t)(&c, bytes), 0);
  OK(c_acc_stream_adopt(C_ACC_SELECTED, native, &stream));

  c_smm_stack stack = sample.stack;
  stack.c = c;
  OK(c_acc_copy_on_device(c, sample.stack.c, bytes, stream));
  OK(c_smm_multiply(&stack, stream));
  OK(c_acc_copy_on_device(sample.stack.c, c, bytes, stream));
  assert_int_equal(CUDA(cuStreamSynchronize, void *)(native), 0);
  sample_expect(&sample, 1, NULL);

  OK(c_acc_stream_destroy(stream));
  assert_int_equal(CUDA(cuStreamDestroy_v2, void *)(native), 0);
  assert_int_equal(CUDA(cuMemFree_v2, void *)(c), 0);
  assert_int_equal(CUDA(cuCtxPopCurrent_v2, void **)(&context), 0);
  sample_destroy(&sample);
}

int test_native(void) {
  const struct CMUnitTest native[] = {
      INITIALISED(a_backend_without_native_handles_says_so),
      INITIALISED(an_adopted_stream_and_event_are_the_same_ones),
      INITIALISED(memory_has_a_native_name),
      INITIALISED(the_callers_cuda_context_is_left_as_found),
      INITIALISED(the_clients_own_cuda_memory_and_stream_work),
  };
  return cmocka_run_group_tests(native, NULL, NULL);
}
