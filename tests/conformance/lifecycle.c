#include "../sample.h"
#include "suite.h"

TEST(calls_before_init_are_errors) {
  int count = 0;
  c_acc_stream stream = NULL;
  void *memory = NULL;
  REFUSED(c_acc_device_count(&count), C_ACC_ERROR_LIFECYCLE,
          "c_acc_device_count: the library is not init");
  REFUSED(c_acc_stream_create(0, 0, &stream), C_ACC_ERROR_LIFECYCLE, "c_acc_init");
  REFUSED(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, 8, NULL, &memory), C_ACC_ERROR_LIFECYCLE,
          "c_acc_init");
  REFUSED(c_smm_multiply(NULL, NULL), C_ACC_ERROR_LIFECYCLE, "c_smm_init");
  REFUSED(c_acc_finalize(), C_ACC_ERROR_LIFECYCLE, "no init left");
  REFUSED(c_smm_finalize(), C_ACC_ERROR_LIFECYCLE, "no init left");
}

TEST(references_are_counted) {
  OK(c_smm_init());
  OK(c_smm_init());
  OK(c_smm_finalize());
  check_recipe((struct recipe){.m = 5, .n = 5, .k = 5});
  OK(c_smm_finalize());
  REFUSED(c_smm_finalize(), C_ACC_ERROR_LIFECYCLE, "no init left");
}

TEST(the_two_libraries_nest_in_any_order) {
  OK(c_acc_init());
  REFUSED(c_smm_multiply(NULL, NULL), C_ACC_ERROR_LIFECYCLE, "c_smm_init");
  REFUSED(c_smm_finalize(), C_ACC_ERROR_LIFECYCLE, "no init left");
  OK(c_smm_init());
  OK(c_acc_finalize());
  check_recipe((struct recipe){.m = 5, .n = 5, .k = 5});
  OK(c_acc_init());
  OK(c_smm_finalize());
  assert_true(device_count() > 0);
  OK(c_acc_finalize());
  REFUSED(c_acc_stream_synchronize(NULL), C_ACC_ERROR_LIFECYCLE, "c_acc_init");
}

TEST(smm_recovers_if_the_client_dropped_its_reference_on_the_core) {
  OK(c_smm_init());
  check_recipe((struct recipe){.m = 5, .n = 5, .k = 5});
  OK(c_acc_finalize());
  REFUSED(c_smm_finalize(), C_ACC_ERROR_LIFECYCLE, "no init left");
  OK(c_smm_init());
  check_recipe((struct recipe){.m = 5, .n = 5, .k = 5});
  OK(c_smm_finalize());
}

static c_acc_status try_lifecycle_calls(int index, void *context) {
  (void)index, (void)context;
  c_acc_status (*const calls[])(void) = {c_acc_init, c_acc_finalize, c_smm_init, c_smm_finalize};
  for (size_t i = 0; i < COUNT_OF(calls); ++i)
    if (calls[i]() != C_ACC_ERROR_LIFECYCLE || !strstr(c_acc_error_message(), "master"))
      return c_acc_error_set(C_ACC_ERROR_LIFECYCLE, "call %zu was not refused", i);
  return C_ACC_SUCCESS;
}

TEST(only_the_master_may_init_or_finalize) {
  in_threads(4, try_lifecycle_calls, NULL);
  check_recipe((struct recipe){.m = 5, .n = 5, .k = 5});
}

static c_acc_status cycle(int index, void *context) {
  (void)index, (void)context;
  TRY(c_smm_init());
  return c_smm_finalize();
}

TEST(another_thread_may_be_the_next_master) { in_threads(1, cycle, NULL); }

static c_acc_status init_twice(int index, void *context) {
  (void)index, (void)context;
  TRY(c_smm_init());
  return c_smm_init();
}

TEST(the_next_caller_succeeds_a_master_that_has_ended) {
  in_threads(1, init_twice, NULL);
  check_recipe((struct recipe){.m = 5, .n = 5, .k = 5});
  in_threads(1, cycle, NULL);
  OK(c_smm_finalize());
  in_threads(4, try_lifecycle_calls, NULL);
  OK(c_smm_finalize());
  REFUSED(c_acc_finalize(), C_ACC_ERROR_LIFECYCLE, "no init left");
}

static void set_flag(void *data) { **(bool **)data = true; }

TEST(the_last_finalize_waits_and_releases_what_is_left) {
  bool has_run = false, *flag = &has_run;
  OK(c_acc_init());
  c_acc_stream stream = new_stream();
  OK(c_acc_fill(new_memory(C_ACC_MEMORY_DEVICE, 100), 1, 100, stream));
  delay(stream);
  OK(c_acc_stream_call(stream, set_flag, &flag, sizeof flag));
  OK(c_acc_event_record(new_event(0), stream));
  OK(c_acc_finalize());
  assert_true(has_run);
}

TEST(a_hundred_cycles_change_backend_and_reuse_no_handle) {
  char *backend = strdup(chosen_backend());
  c_acc_stream dead = NULL;
  for (int i = 0; i < 100; ++i) {
    setenv("C_ACC_BACKEND", i % 10 == 9 ? backend : "host", 1);
    OK(c_smm_init());
    c_acc_stream stream = new_stream();
    if (dead) REFUSED(c_acc_stream_synchronize(dead), C_ACC_ERROR_HANDLE, "not a live stream");
    check_recipe((struct recipe){.m = 5, .n = 5, .k = 5});
    dead = stream;
    OK(c_smm_finalize());
  }
  free(backend);
}

int test_lifecycle(void) {
  const struct CMUnitTest lifecycle[] = {
      cmocka_unit_test(calls_before_init_are_errors),
      cmocka_unit_test(references_are_counted),
      cmocka_unit_test(the_two_libraries_nest_in_any_order),
      cmocka_unit_test(smm_recovers_if_the_client_dropped_its_reference_on_the_core),
      INITIALISED(only_the_master_may_init_or_finalize),
      cmocka_unit_test(another_thread_may_be_the_next_master),
      cmocka_unit_test(the_next_caller_succeeds_a_master_that_has_ended),
      cmocka_unit_test(the_last_finalize_waits_and_releases_what_is_left),
      cmocka_unit_test(a_hundred_cycles_change_backend_and_reuse_no_handle),
  };
  return cmocka_run_group_tests(lifecycle, NULL, NULL);
}
