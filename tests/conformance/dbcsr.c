/* The adapter, called in DBCSR's order and with its habits. */
#include "bindings/dbcsr/dbcsr.h"
#include "../sample.h"
#include "suite.h"

#include <limits.h>

#ifdef _OPENMP
#  include <omp.h>
#endif

#define PASSES(call) assert_int_equal((call), 0)

enum {
  MAX_EDGE = 80,
  M = 3,
  K = 2,
  SHORT = 4,
  LONG = 81,
  B_ELEMENTS = K * (SHORT + LONG),
  C_ELEMENTS = M * (SHORT + LONG)
};

TEST(devices_are_counted_and_selected_before_init) {
  int count = 0, selected = -1;
  PASSES(c_dbcsr_acc_get_ndevices(&count));
  PASSES(c_dbcsr_acc_set_active_device(count - 1));
  assert_true(c_dbcsr_acc_set_active_device(INT_MAX) < 0);
  assert_true(libsmm_acc_gpu_warp_size() > 0);
  PASSES(c_dbcsr_acc_init());
  PASSES(libsmm_acc_init());
  OK(c_acc_device_selected(&selected));
  assert_int_equal(selected, count - 1);
  assert_int_equal(libsmm_acc_is_thread_safe(), 0); /* like a DBCSR without OpenMP */
  PASSES(libsmm_acc_finalize());
  PASSES(c_dbcsr_acc_device_synchronize());
  PASSES(c_dbcsr_acc_finalize());
  REFUSED(c_acc_device_count(&count), C_ACC_ERROR_LIFECYCLE, "c_acc_init");
}

TEST(the_master_inits_and_every_thread_finalizes) {
#ifdef _OPENMP
  int failures = 0;
#  pragma omp parallel num_threads(4) reduction(+ : failures)
  {
#  pragma omp master
    failures += c_dbcsr_acc_init() != 0;
#  pragma omp barrier
    failures += libsmm_acc_is_thread_safe() != 1 || c_dbcsr_acc_set_active_device(0) != 0;
    if (omp_get_thread_num() != 0) failures += c_dbcsr_acc_finalize() != 0;
#  pragma omp barrier
    failures += c_dbcsr_acc_stream_sync(NULL) != 0;
#  pragma omp barrier
    failures += c_dbcsr_acc_finalize() != 0;
  }
  assert_int_equal(failures, 0);
  REFUSED(c_acc_device_count(&failures), C_ACC_ERROR_LIFECYCLE, "c_acc_init");
#else
  SKIP("the tests were built without OpenMP");
#endif
}

static int start_adapter(void **state) {
  (void)state;
  return c_dbcsr_acc_init();
}

static int stop_adapter(void **state) {
  (void)state;
  return c_dbcsr_acc_finalize();
}

TEST(null_and_empty_arguments_pass) {
  void *event = NULL, *memory = &event;
  int has_occurred = 0;
  size_t available = 0, total = 0;
  c_dbcsr_acc_clear_errors();
  PASSES(c_dbcsr_acc_stream_priority_range(NULL, NULL));
  PASSES(c_dbcsr_acc_dev_mem_info(&available, &total));
  assert_in_range(available, 1, total);
  PASSES(c_dbcsr_acc_dev_mem_allocate(&memory, 0));
  PASSES(c_dbcsr_acc_dev_mem_deallocate(memory));
  PASSES(c_dbcsr_acc_host_mem_deallocate(NULL, NULL));
  PASSES(c_dbcsr_acc_stream_destroy(NULL));
  PASSES(c_dbcsr_acc_event_destroy(NULL));
  PASSES(c_dbcsr_acc_memcpy_h2d(NULL, NULL, 0, NULL));
  PASSES(c_dbcsr_acc_memcpy_d2d(NULL, NULL, 0, NULL));
  PASSES(c_dbcsr_acc_memset_zero(NULL, 0, 0, NULL));
  PASSES(libsmm_acc_transpose(NULL, 0, 0, NULL, DBCSR_REAL8, 5, 5, MAX_EDGE, NULL));
  PASSES(c_dbcsr_acc_event_create(&event));
  PASSES(c_dbcsr_acc_event_query(event, &has_occurred));
  assert_int_equal(has_occurred, 1);
  PASSES(c_dbcsr_acc_event_destroy(event));
}

static void *send(const void *data, size_t bytes, void *stream) {
  void *pinned = NULL, *device = NULL;
  PASSES(c_dbcsr_acc_host_mem_allocate(&pinned, bytes, stream));
  PASSES(c_dbcsr_acc_dev_mem_allocate(&device, bytes));
  PASSES(c_dbcsr_acc_memcpy_h2d(memcpy(pinned, data, bytes), device, bytes, stream));
  PASSES(c_dbcsr_acc_host_mem_deallocate(pinned, stream));
  return device;
}

/* One block of A times a short and a long block of B, of which DBCSR transposes only the first. */
static void check_multiplication(c_smm_type type, int code) {
  double complex values[B_ELEMENTS];
  for (int i = 0; i < B_ELEMENTS; ++i) values[i] = i % 7 - (type_parts(type) == 2 ? i % 3 * I : 0);
  const size_t c_bytes = C_ELEMENTS * (size_t)type_bytes(type);
  void *a = upload_values(type, values, M * K), *b = upload_values(type, values, B_ELEMENTS);
  void *c = NULL, *uploads = NULL, *stacks = NULL, *ready = NULL, *second_entry = NULL;
  PASSES(c_dbcsr_acc_stream_create(&uploads, "uploads", -1));
  PASSES(c_dbcsr_acc_stream_create(&stacks, "stacks", 0));
  PASSES(c_dbcsr_acc_event_create(&ready));
  PASSES(c_dbcsr_acc_dev_mem_allocate(&c, c_bytes));
  PASSES(c_dbcsr_acc_memset_zero(c, 0, c_bytes, uploads));
  int *offsets = send((int[]){K * SHORT, 0}, sizeof(int[2]), uploads);
  PASSES(libsmm_acc_transpose(offsets, 1, 1, b, code, K, SHORT, MAX_EDGE, uploads));
  PASSES(libsmm_acc_transpose(offsets, 0, 1, b, code, K, LONG, MAX_EDGE, uploads));
  int *entries = send((int[]){1, 1, 1, 1, 1 + K * SHORT, 1 + M * SHORT}, sizeof(int[6]), uploads);
  PASSES(c_dbcsr_acc_event_record(ready, uploads));
  PASSES(c_dbcsr_acc_stream_wait_event(stacks, ready));

  int rows[] = {M, LONG, K, 1, 1 + K * SHORT, 1 + M * SHORT, 2, M, SHORT, K, 1, 1, 1, 1};
  PASSES(c_dbcsr_acc_dev_mem_set_ptr(&second_entry, entries, sizeof(int[3])));
  PASSES(libsmm_acc_process(NULL, entries, 1, code, a, b, c, M, SHORT, K, MAX_EDGE, 1, stacks,
                            uploads));
  PASSES(libsmm_acc_process(NULL, second_entry, 1, code, a, b, c, M, LONG, K, MAX_EDGE, 1, stacks,
                            uploads));
  PASSES(libsmm_acc_process(rows, entries, 2, code, a, b, c, M, LONG, K, MAX_EDGE, 0, stacks,
                            uploads));
  PASSES(libsmm_acc_process(rows + 7, entries, 1, code, a, b, c, M, SHORT, K, MAX_EDGE, 0, stacks,
                            uploads));
  assert_true(libsmm_acc_process(rows, entries, 2, 2, a, b, c, M, LONG, K, MAX_EDGE, 0, stacks,
                                 uploads) < 0);
  memset(rows, 0, sizeof rows);

  double complex *found = download_values(type, c, C_ELEMENTS, stacks);
  for (int i = 0; i < C_ELEMENTS; ++i)
    assert_true(found[i] == (i < M * SHORT ? 3 : 2) * (values[i % M] * values[i / M * K] +
                                                       values[i % M + M] * values[i / M * K + 1]));
  free(found);
}

TEST(uniform_and_mixed_stacks_match_in_both_layouts) {
  check_multiplication(C_SMM_DOUBLE, DBCSR_REAL8);
  check_multiplication(C_SMM_COMPLEX_FLOAT, DBCSR_COMPLEX4);
}

TEST(norms_are_sums_of_squares) {
  float found[2] = {0}, *norms = send(found, sizeof found, NULL);
  PASSES(c_calculate_norms(send((double[]){1, 2, 3}, sizeof(double[3]), NULL), 2,
                           send((int[]){1, 0}, sizeof(int[2]), NULL),
                           send((int[]){2, 1}, sizeof(int[2]), NULL), norms, NULL));
  PASSES(c_dbcsr_acc_memcpy_d2h(norms, found, sizeof found, NULL));
  assert_true(found[0] == 13 && found[1] == 1);
}

#define ADAPTED(test) cmocka_unit_test_setup_teardown(test, start_adapter, stop_adapter)

int test_dbcsr(void) {
  const struct CMUnitTest dbcsr[] = {
      cmocka_unit_test(devices_are_counted_and_selected_before_init),
      cmocka_unit_test(the_master_inits_and_every_thread_finalizes),
      ADAPTED(null_and_empty_arguments_pass),
      ADAPTED(uniform_and_mixed_stacks_match_in_both_layouts),
      ADAPTED(norms_are_sums_of_squares),
  };
  return cmocka_run_group_tests(dbcsr, NULL, NULL);
}
