/* A free on the NULL stream, among many streams. The test plugin defers all work, so memory that is
 * reused too early gives a wrong value. */
#include "tests/faults/heap.h"
#include "tests/faults/scene.h"

enum { STREAMS = 1000, BYTES = 256, ROUNDS = 4000, READERS = 3 };

static c_acc_stream streams[STREAMS];

static void start(int stream_count) {
  OK(c_acc_init());
  for (int i = 0; i < stream_count; ++i) streams[i] = new_stream();
}

/* Whatever remembered each busy stream would have to allocate for it. */
TEST(a_free_keeps_nothing_for_each_stream) {
  static void *blocks[STREAMS];
  start(STREAMS);
  for (int i = 0; i < STREAMS; ++i) blocks[i] = new_memory(C_ACC_MEMORY_DEVICE, BYTES);
  for (int i = 0; i < STREAMS; ++i) OK(c_acc_fill(blocks[i], 1, BYTES, streams[i]));
  const long calls = plugin_controls()->calls;
  heap_watch = (struct heap_watch){.scope = HEAP_OURS};
  for (int i = 0; i < STREAMS; ++i) OK(c_acc_memory_free(blocks[i], NULL));
  heap_watch.scope = HEAP_NONE;
  assert_in_range(heap_watch.allocations, 0, STREAMS / 10);
  assert_int_equal(plugin_controls()->calls, calls);
}

TEST(only_a_stream_that_lags_holds_memory_back) {
  start(STREAMS);
  void *block = new_memory(C_ACC_MEMORY_DEVICE, BYTES);
  for (int i = 0; i < STREAMS; ++i) OK(c_acc_fill(block, 1, BYTES, streams[i]));
  OK(c_acc_memory_free(block, NULL));
  for (int i = 1; i < STREAMS; ++i) OK(c_acc_stream_synchronize(streams[i]));
  delay(streams[1]); /* it comes after the free, so it does not count */
  const long calls = plugin_controls()->calls;
  assert_ptr_equal(new_memory_on(streams[0], C_ACC_MEMORY_DEVICE, BYTES), block);
  assert_int_equal(plugin_controls()->calls, calls);
}

static void disturb(c_acc_stream *stream, uint64_t *seed) {
  switch (random_below(seed, 24)) {
  case 0: OK(c_acc_stream_native(*stream, &(void *){NULL})); break;
  case 1:
    OK(c_acc_pool_limit(C_ACC_SELECTED, C_ACC_MEMORY_DEVICE, random_below(seed, 9) * BYTES));
    break;
  case 2:
    OK(c_acc_stream_destroy(*stream));
    *stream = new_stream();
    break;
  case 3:
  case 4:
  case 5: OK(c_acc_stream_synchronize(*stream)); break;
  default: break;
  }
}

/* Each round tags a block, lets some streams read it later, and frees it. */
static c_acc_status read_after_frees(int thread, void *results) {
  enum { OWN_STREAMS = 8 };
  c_acc_stream *own = streams + thread * OWN_STREAMS;
  unsigned char *read = (unsigned char *)results + thread * ROUNDS * READERS;
  uint64_t seed = (uint64_t)thread;
  for (int round = 0; round < ROUNDS; ++round) {
    c_acc_stream writer = own[random_below(&seed, OWN_STREAMS)];
    void *block = new_memory_on(writer, C_ACC_MEMORY_DEVICE, BYTES);
    TRY(c_acc_fill(block, (unsigned char)round, BYTES, writer));
    TRY(c_acc_stream_synchronize(writer));
    for (int i = 0; i < READERS; ++i)
      TRY(c_acc_copy_to_host(read++, block, 1, own[random_below(&seed, OWN_STREAMS)]));
    TRY(c_acc_memory_free(block, NULL));
    disturb(&own[random_below(&seed, OWN_STREAMS)], &seed);
  }
  return C_ACC_SUCCESS;
}

TEST(memory_is_not_reused_ahead_of_any_stream) {
  enum { THREADS = 3, READS = THREADS * ROUNDS * READERS };
  start(8 * THREADS);
  unsigned char *results = new_memory(C_ACC_MEMORY_PINNED, READS);
  in_threads(THREADS, read_after_frees, results);
  OK(c_acc_device_synchronize(C_ACC_SELECTED));
  for (int i = 0; i < READS; ++i)
    assert_int_equal(results[i], (unsigned char)(i / READERS % ROUNDS));
}

int main(void) {
  const struct CMUnitTest frees[] = {IN_SCENE(a_free_keeps_nothing_for_each_stream),
                                     IN_SCENE(only_a_stream_that_lags_holds_memory_back),
                                     IN_SCENE(memory_is_not_reused_ahead_of_any_stream)};
  return cmocka_run_group_tests(frees, NULL, NULL);
}
