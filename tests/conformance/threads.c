/* Many threads at once. */
#include "../sample.h"
#include "suite.h"

enum { THREADS = 8, RACE_REPEATS = 100, GROWTH_ROUNDS = 10000 };

static c_acc_status multiply_repeatedly(const c_smm_stack *stack, int repeats) {
  c_acc_stream stream = NULL;
  TRY(c_acc_stream_create(C_ACC_SELECTED, 0, &stream));
  for (int i = 0; i < repeats; ++i) TRY(c_smm_multiply(stack, stream));
  return c_acc_stream_destroy(stream);
}

static c_acc_status race(int index, void *stacks) {
  return multiply_repeatedly((c_smm_stack *)stacks + index % 2, RACE_REPEATS);
}

TEST(streams_may_add_into_the_same_blocks) {
  struct sample thin, deep;
  sample_create(&thin, (struct recipe){.m = 23, .n = 23, .k = 5, .count = 12});
  sample_create(&deep, (struct recipe){.m = 23, .n = 23, .k = 200, .count = 12, .alpha = 2});
  c_smm_stack stacks[] = {thin.stack, deep.stack};
  stacks[1].c = thin.stack.c;
  for (size_t i = 0; i < thin.c_count; ++i) thin.increase[i] += deep.increase[i];
  for (int i = 0; i < 2; ++i) OK(c_smm_prepare(&stacks[i], C_ACC_SELECTED, NULL));
  in_threads(4, race, stacks);
  sample_expect(&thin, 2 * RACE_REPEATS, NULL);
  sample_destroy(&thin);
  sample_destroy(&deep);
}

static c_acc_status submit_good_or_odd(int index, void *good) {
  if (index > 0) return multiply_repeatedly(good, 10);
  c_smm_stack odd = *(c_smm_stack *)good;
  for (int i = 0; i < 100; ++i) {
    odd.m = i % 2 ? -23 : 23;
    odd.plan = "staged tile=mfma copy=bulk";
    if (c_smm_multiply(&odd, NULL) == C_ACC_SUCCESS)
      return c_acc_error_set(C_ACC_ERROR_ARGUMENT, "the odd stack was taken");
  }
  return C_ACC_SUCCESS;
}

TEST(one_refused_shape_does_not_affect_the_others) {
  struct sample sample;
  sample_create(&sample, (struct recipe){.m = 23, .n = 23, .k = 23});
  in_threads(THREADS, submit_good_or_odd, &sample.stack);
  sample_expect(&sample, 10 * (THREADS - 1), NULL);
  sample_destroy(&sample);
}

static c_acc_status churn_once(c_smm_stack stack, c_acc_stream stream, int round) {
  const size_t bytes = (size_t)stack.count * 3 * sizeof(int32_t);
  void *entries = NULL, *pinned = NULL;
  c_acc_event event = NULL;
  TRY(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, bytes + (size_t)round % 1000, stream, &entries));
  TRY(c_acc_memory_allocate(C_ACC_MEMORY_PINNED, bytes, stream, &pinned));
  TRY(c_acc_copy_on_device(entries, stack.entries, bytes, stream));
  TRY(c_acc_event_create(C_ACC_SELECTED, 0, &event));
  TRY(c_acc_event_record(event, stream));
  stack.entries = entries;
  TRY(c_smm_multiply(&stack, stream));
  TRY(c_acc_memory_free(entries, stream));
  TRY(c_acc_memory_free(pinned, stream));
  if (round % 16 == 0) TRY(c_acc_event_synchronize(event));
  return c_acc_event_destroy(event);
}

static c_acc_status churn(int index, void *stack) {
  c_acc_stream stream = NULL;
  TRY(c_acc_stream_create(C_ACC_SELECTED, -index, &stream));
  for (int round = 0; round < GROWTH_ROUNDS / THREADS; ++round)
    TRY(churn_once(*(c_smm_stack *)stack, stream, round));
  return c_acc_stream_destroy(stream);
}

TEST(memory_levels_off_under_churn) {
  struct sample sample;
  sample_create(&sample, (struct recipe){.m = 5, .n = 5, .k = 5, .count = 3});
  in_threads(THREADS, churn, &sample.stack);
  /* Without reuse, each pool would hold several megabytes. */
  assert_in_range(pool_of(C_ACC_MEMORY_DEVICE).cached_bytes, 1, 512 << 10);
  assert_in_range(pool_of(C_ACC_MEMORY_PINNED).cached_bytes, 1, 512 << 10);
  sample_expect(&sample, GROWTH_ROUNDS, NULL);
  sample_destroy(&sample);
}

int test_threads(void) {
  const struct CMUnitTest threads[] = {
      INITIALISED(streams_may_add_into_the_same_blocks),
      INITIALISED(one_refused_shape_does_not_affect_the_others),
      INITIALISED(memory_levels_off_under_churn),
  };
  return cmocka_run_group_tests(threads, NULL, NULL);
}
