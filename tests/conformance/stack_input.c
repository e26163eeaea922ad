/* Stacks that are empty or wrong leave C untouched. */
#include "../sample.h"
#include "suite.h"

static struct sample sample;

/* Multiplies the sample's stack with one member changed. */
#define WITH(member, value)                                                                        \
  (changed = sample.stack, changed.member = (value), c_smm_multiply(&changed, NULL))
static c_smm_stack changed;

static int start_with_sample(void **state) {
  start_libraries(state);
  sample_create(&sample, (struct recipe){.m = 5, .n = 5, .k = 5});
  return 0;
}

static int expect_untouched(void **state) {
  sample_expect(&sample, 0, NULL);
  sample_destroy(&sample);
  return stop_libraries(state);
}

TEST(zero_sizes_succeed) {
  OK(WITH(count, 0));
  OK(WITH(m, 0));
  OK(WITH(n, 0));
  OK(WITH(k, 0));
  OK(WITH(alpha, &(double){0}));
  OK(c_smm_multiply(&(c_smm_stack){.size = sizeof(c_smm_stack)}, NULL));
}

TEST(bad_numbers_are_named) {
  const c_acc_status bad = C_ACC_ERROR_ARGUMENT;
  REFUSED(WITH(m, -1), bad, "c_smm_multiply: stack->m is -1");
  REFUSED(WITH(n, -5), bad, "stack->n is -5");
  REFUSED(WITH(k, C_SMM_MAX_EDGE + 1), bad, "use 0 to 16384");
  REFUSED(WITH(count, -1), bad, "stack->count is -1");
  REFUSED(WITH(count, INT64_MAX), bad, "stack->count");
  REFUSED(WITH(type, (c_smm_type)9), bad, "stack->type is 9");
  REFUSED(WITH(layout, (c_smm_layout)9), bad, "stack->layout is 9");
  REFUSED(WITH(format, (c_smm_format)-1), bad, "stack->format is -1");
  REFUSED(WITH(index_base, 2), bad, "stack->index_base is 2");
  REFUSED(WITH(size, 0), bad, "stack->size is 0");
}

TEST(bad_pointers_and_handles_are_named) {
  const c_acc_status bad = C_ACC_ERROR_ARGUMENT;
  void *freed = new_memory(C_ACC_MEMORY_DEVICE, 4096);
  OK(c_acc_memory_free(freed, NULL));
  REFUSED(c_smm_multiply(NULL, NULL), bad, "stack is NULL");
  REFUSED(WITH(entries, NULL), bad, "stack->entries is NULL");
  REFUSED(WITH(a, NULL), bad, "stack->a is NULL");
  REFUSED(WITH(b, freed), bad, "already freed");
  REFUSED(WITH(c, (char *)sample.stack.c + 4), bad, "not aligned");
  REFUSED(WITH(count, sample.stack.count + 1), bad, "stack->entries has 444 bytes left");
  REFUSED(WITH(k, 1000), bad, "stack->a has");
  REFUSED(c_smm_multiply(&sample.stack, (c_acc_stream)new_event(0)), C_ACC_ERROR_HANDLE,
          "of type event");
}

TEST(a_bad_plan_is_named) {
  const c_acc_status bad = C_ACC_ERROR_ARGUMENT;
  REFUSED(WITH(plan, "fast"), bad, "use one of plain, direct");
  REFUSED(WITH(plan, "direct rows=0"), bad, "rows is \"0\"; use 1 to");
  REFUSED(WITH(plan, "direct rows=1;int"), bad, "rows is \"1;int\"");
  REFUSED(WITH(plan, "direct stages=2"), bad, "no parameter \"stages\"");
  REFUSED(WITH(plan, "direct rows"), bad, "name=value");
  REFUSED(WITH(plan, "staged tile=mfma copy=bulk"), C_ACC_ERROR_UNSUPPORTED, "stack->plan");
}

TEST(a_member_of_a_later_release_is_not_ignored) {
  struct {
    c_smm_stack stack;
    int64_t later;
  } newer = {sample.stack, 1};
  newer.stack.size = sizeof newer;
  REFUSED(c_smm_multiply(&newer.stack, NULL), C_ACC_ERROR_UNSUPPORTED, "later release");
}

#define UNTOUCHED(test) cmocka_unit_test_setup_teardown(test, start_with_sample, expect_untouched)

int test_stack_input(void) {
  const struct CMUnitTest stack_input[] = {
      UNTOUCHED(zero_sizes_succeed),
      UNTOUCHED(bad_numbers_are_named),
      UNTOUCHED(bad_pointers_and_handles_are_named),
      UNTOUCHED(a_bad_plan_is_named),
      UNTOUCHED(a_member_of_a_later_release_is_not_ignored),
  };
  return cmocka_run_group_tests(stack_input, NULL, NULL);
}
