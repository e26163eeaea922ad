/* Each kernel family that the device can run, whether or not the heuristic would pick it. */
#include "../plans.h"
#include "../sample.h"
#include "suite.h"

#include <stdio.h>

enum verdict { MUST_RUN, MUST_BE_REFUSED, MAY_RUN };

/* The variable is for a suite that runs on the libraries of another build. */
static bool has_libxsmm(void) {
#ifdef HAVE_LIBXSMM
  return !getenv("TEST_WITHOUT_LIBXSMM");
#else
  return false;
#endif
}

static enum verdict verdict_on(const struct planned *planned) {
  const c_acc_device_info device = selected_device();
  const uint64_t for_double = C_ACC_FEATURE_DOUBLE | C_ACC_FEATURE_ATOMIC_DOUBLE;
  if (!device_suits(&device, planned->plan)) return MUST_BE_REFUSED;
  if (device.language != C_ACC_LANGUAGE_HOST && !type_is_single(planned->type) &&
      (device.features & for_double) != for_double)
    return MUST_BE_REFUSED;
  if (strcmp(planned->plan, "libxsmm") == 0 && !has_libxsmm()) return MUST_BE_REFUSED;
#ifdef __x86_64__
  const bool lacks_avx512 = !__builtin_cpu_supports("avx512dq");
  const bool lacks_avx2 = !__builtin_cpu_supports("avx2");
#else
  const bool lacks_avx512 = true, lacks_avx2 = true;
  if (strcmp(planned->plan, "libxsmm") == 0) return MAY_RUN; /* it depends on libxsmm's version */
#endif
  if (lacks_avx2 && strcmp(planned->plan, "avx2") == 0) return MUST_BE_REFUSED;
  return lacks_avx512 && strcmp(planned->plan, "avx512") == 0 ? MUST_BE_REFUSED : MUST_RUN;
}

TEST(each_family_matches) {
  for (const struct planned *at = plans; at < plans + COUNT_OF(plans); ++at) {
    const c_smm_stack stack = {sizeof stack,         .m = at->m,       .n = at->n,
                               .k = at->k,           .type = at->type, .layout = at->layout,
                               .format = at->format, .plan = at->plan};
    const c_acc_status status = c_smm_prepare(&stack, C_ACC_SELECTED, NULL);
    const enum verdict verdict = verdict_on(at);
    if (status == C_ACC_ERROR_UNSUPPORTED && verdict != MUST_RUN) continue;
    print_message("%s\n", at->plan);
    OK(status);
    if (verdict == MUST_BE_REFUSED) fail_msg("the device should have refused this plan");
    check_recipe((struct recipe){at->m, at->n, at->k, 19, at->type, at->layout, at->format,
                                 .alpha = -2 + I, .plan = at->plan});
  }
}

TEST(a_stack_that_is_sorted_into_bins_matches) {
  if (selected_device().language == C_ACC_LANGUAGE_HOST) SKIP("the host has no such plan");
  check_recipe((struct recipe){3, 2, 2, 2050, C_SMM_FLOAT, .format = C_SMM_MIXED_32,
                               .order = ORDER_SHUFFLED, .index_base = 1,
                               .plan = "mixed warps=2 share=1024 sort=700"});
}

TEST(the_reported_plan_can_be_given_back) {
  char chosen[C_SMM_MAX_PLAN_BYTES], given[C_SMM_MAX_PLAN_BYTES];
  c_smm_stack stack = {sizeof stack, .m = 5, .n = 5, .k = 5};
  OK(c_smm_prepare(&stack, C_ACC_SELECTED, chosen));
  print_message("5x5x5 runs as: %s\n", chosen);
  stack.plan = chosen;
  OK(c_smm_prepare(&stack, C_ACC_SELECTED, given));
  assert_string_equal(given, chosen);
}

TEST(a_plan_is_completed_in_its_own_buffer_or_left_as_it_was) {
  const bool is_host = selected_device().language == C_ACC_LANGUAGE_HOST;
  char plan[C_SMM_MAX_PLAN_BYTES] = "fast";
  const c_smm_stack stack = {sizeof stack,        .m = 5,      .n = 5, .k = 5,
                             .type = C_SMM_FLOAT, .plan = plan};
  REFUSED(c_smm_prepare(&stack, C_ACC_SELECTED, plan), C_ACC_ERROR_ARGUMENT, "stack->plan");
  assert_string_equal(plan, "fast");
  snprintf(plan, sizeof plan, "%s", is_host ? "loops" : "plain");
  OK(c_smm_prepare(&stack, C_ACC_SELECTED, plan));
  assert_string_equal(plan, is_host ? "loops" : "plain teams=1 groups=1 share=1");
}

int test_families(void) {
  const struct CMUnitTest families[] = {
      INITIALISED(each_family_matches),
      INITIALISED(a_stack_that_is_sorted_into_bins_matches),
      INITIALISED(the_reported_plan_can_be_given_back),
      INITIALISED(a_plan_is_completed_in_its_own_buffer_or_left_as_it_was),
  };
  return cmocka_run_group_tests(families, NULL, NULL);
}
