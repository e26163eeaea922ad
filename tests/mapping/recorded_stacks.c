/* All that c_smm does, in graphs. */
#include "../sample.h"
#include "suite.h"

enum { LAUNCHES = 3 };

/* A vendor's graph must not have fallen back: that would hide a launch which it cannot hold. */
static void launch_and_destroy(c_acc_graph graph, c_acc_stream stream) {
  const c_acc_graph_info info = graph_info(graph);
  if (selected_device().language == C_ACC_LANGUAGE_CUDA)
    assert_int_equal(info.native_commands, info.commands);
  for (int i = 0; i < LAUNCHES; ++i) OK(c_acc_graph_launch(graph, i % 2 ? NULL : stream));
  OK(c_acc_graph_destroy(graph));
}

static void check_recorded(struct recipe recipe) {
  c_acc_stream stream = new_stream();
  struct sample sample;
  sample_create(&sample, recipe);
  OK(c_acc_graph_begin(stream));
  OK(c_smm_multiply(&sample.stack, stream));
  OK(c_smm_multiply(&sample.stack, stream));
  c_acc_graph graph = end_graph(stream);
  sample.alpha = (union scalar){0};
  sample_expect(&sample, 0, stream);
  launch_and_destroy(graph, stream);
  sample_expect(&sample, 2 * LAUNCHES, stream);
  sample_destroy(&sample);
  OK(c_acc_stream_destroy(stream));
}

TEST(a_uniform_stack_replays_with_its_own_kernel) {
  check_recorded((struct recipe){9, 14, 6, .alpha = 2});
  c_smm_statistics statistics = {.size = sizeof statistics};
  OK(c_smm_statistics_query(0, &statistics));
  assert_string_not_equal(statistics.plan, "");
}

TEST(a_mixed_stack_replays) {
  check_recorded((struct recipe){12, 12, 7, .format = C_SMM_MIXED_32});
}

TEST(a_deterministic_stack_replays) {
  check_recorded((struct recipe){9, 14, 6, .order = ORDER_SHUFFLED, .flags = C_SMM_DETERMINISTIC});
}

/* The block is too large for shared memory, so it goes through scratch memory. */
TEST(a_transpose_and_norms_replay) {
  enum { EDGE = 400 };
  static double block[EDGE * EDGE] = {[1] = 3, [2] = 4};
  c_acc_stream stream = new_stream();
  int32_t *indices = upload((int32_t[]){0, EDGE}, sizeof(int32_t[2]));
  const c_smm_blocks blocks = {sizeof blocks,  1,           upload(block, sizeof block),
                               &indices[0],    &indices[1], .rows = EDGE,
                               .columns = EDGE};
  double norm = -1, *norms = upload(&norm, sizeof norm);
  OK(c_acc_graph_begin(stream));
  OK(c_smm_norms(&blocks, C_SMM_DOUBLE, norms, stream));
  OK(c_smm_transpose(&blocks, stream));
  launch_and_destroy(end_graph(stream), stream);

  OK(c_acc_copy_to_host(block, blocks.data, sizeof block, NULL));
  OK(c_acc_copy_to_host(&norm, norms, sizeof norm, NULL));
  assert_true(block[1] == 0 && block[EDGE] == 3 && block[2 * EDGE] == 4 && norm == 25);
  OK(c_acc_memory_free(blocks.data, NULL));
  OK(c_acc_memory_free(indices, NULL));
  OK(c_acc_memory_free(norms, NULL));
  OK(c_acc_stream_destroy(stream));
}

TEST(verifying_a_recorded_stack_is_refused) {
  OK(c_smm_finalize());
  setenv("C_SMM_VERIFY", "1", 1);
  OK(c_smm_init());
  unsetenv("C_SMM_VERIFY");
  c_acc_stream stream = new_stream();
  struct sample sample;
  sample_create(&sample, (struct recipe){.m = 5, .n = 5, .k = 5});
  OK(c_acc_graph_begin(stream));
  REFUSED(c_smm_multiply(&sample.stack, stream), C_ACC_ERROR_RECORDING, "C_SMM_VERIFY");
  OK(c_acc_stream_destroy(stream));
  sample_destroy(&sample);
}

int test_recorded_stacks(void) {
  const struct CMUnitTest recorded_stacks[] = {
      INITIALISED(a_uniform_stack_replays_with_its_own_kernel),
      INITIALISED(a_mixed_stack_replays),
      INITIALISED(a_deterministic_stack_replays),
      INITIALISED(a_transpose_and_norms_replay),
      INITIALISED(verifying_a_recorded_stack_is_refused),
  };
  return cmocka_run_group_tests(recorded_stacks, NULL, NULL);
}
