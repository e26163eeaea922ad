/* fresh_memory BACKEND: an allocation leaves no work behind that could overwrite its first data. */
#include "../support.h"

/* Nothing is freed before the end, so that no allocation comes from the pool. */
TEST(what_is_written_right_after_an_allocation_stays) {
  static char data[4096];
  void *blocks[2000];
  memset(data, 7, sizeof data);
  c_acc_stream stream = new_stream();
  for (size_t i = 0; i < COUNT_OF(blocks); ++i) {
    blocks[i] = new_memory_on(stream, C_ACC_MEMORY_DEVICE, sizeof data);
    OK(i % 2 ? c_acc_fill(blocks[i], 7, sizeof data, stream)
             : c_acc_copy_to_device(blocks[i], data, sizeof data, stream));
    OK(c_acc_stream_synchronize(stream));
    expect_bytes(blocks[i], sizeof data, 7, stream);
  }
  for (size_t i = 0; i < COUNT_OF(blocks); ++i) OK(c_acc_memory_free(blocks[i], stream));
  OK(c_acc_stream_destroy(stream));
}

int main(int argc, char **argv) {
  const int absence = choose_backend(argc > 1 ? argv[1] : "opencl");
  if (absence) return absence;
  const struct CMUnitTest fresh_memory[] = {
      INITIALISED(what_is_written_right_after_an_allocation_stays)};
  return cmocka_run_group_tests(fresh_memory, NULL, NULL);
}
