/* Whole products on devices that are not at hand, which the test plugin poses as. */
#include "scene.h"
#include "tests/bsm/fallbacks.h"
#include "tests/bsm/plain.h"

#define MIXED SIZES(5, 13, 5, 5)

static void square(c_smm_type type, struct sizes sizes) {
  SCOPED struct sparse a = sparse_random(type, sizes, sizes, 90, 1);
  assert_true(product_is_right(&(struct product){&a, &a, &a, .alpha = 1, .quantum = 1}, NULL));
}

TEST(matrix_cores_with_another_layout_step_aside_once) {
  pose_as("gfx90a");
  OK(c_bsm_init());
  square(C_SMM_DOUBLE, MIXED);
  assert_int_equal(take_fallbacks(), 0);
  OK(c_bsm_finalize());

  setenv("C_ACC_TEST_WRONG_MFMA", "1", 1);
  OK(c_bsm_init());
  square(C_SMM_DOUBLE, MIXED);
  square(C_SMM_DOUBLE, MIXED);
  assert_int_equal(take_fallbacks(), 1);
  OK(c_bsm_finalize());
}

/* The norms are then floats too, and the squares of these elements are beyond their range. */
static void check_filter_in_float(int percent, double scale) {
  SCOPED_SIZES const struct sizes sizes = sizes_repeat(MIXED, 8);
  SCOPED struct sparse a = sparse_random(C_SMM_FLOAT, sizes, sizes, percent, 1),
                       b = sparse_random(C_SMM_FLOAT, sizes, sizes, percent, 2);
  sparse_scale(&a, scale);
  struct product product = {&a, &b, &a, .alpha = 1, .beta = 1, .eps = 150 * scale};
  product.eps = unambiguous_eps(&product);
  struct tally tally;
  assert_true(product_is_right(&product, &tally));
  SCOPED struct sparse result = plain_multiply(&product, NULL);
  assert_true(tally.dropped > 0 && result.count > 0);
}

TEST(without_fp64_float_is_multiplied_and_double_is_refused) {
  pose_as("gfx1030");
  setenv("C_ACC_TEST_FEATURES", "0", 1);
  OK(c_bsm_init());
  check_filter_in_float(90, 0x1p80);
  check_filter_in_float(30, 0x1p-80);
  const c_bsm_shape shape = {sizeof shape, .type = C_SMM_DOUBLE};
  REFUSED(c_bsm_create(C_ACC_SELECTED, &shape, &(c_bsm_matrix){0}), C_ACC_ERROR_UNSUPPORTED,
          "FP64");
  OK(c_bsm_finalize());
}

TEST(a_matrix_with_an_open_view_can_be_destroyed_on_a_lost_device) {
  c_bsm_matrix matrix = NULL;
  OK(c_bsm_init());
  c_acc_stream stream = new_stream();
  OK(c_bsm_create(C_ACC_SELECTED, &(c_bsm_shape){.size = sizeof(c_bsm_shape)}, &matrix));
  OK(c_bsm_view_open(matrix, 0, &(c_bsm_view){.size = sizeof(c_bsm_view)}, stream));
  struct controls *controls = plugin_controls();
  controls->failure = C_ACC_ERROR_DEVICE_LOST;
  controls->fail_at = controls->calls + 1;
  REFUSED(c_acc_stream_synchronize(stream), C_ACC_ERROR_DEVICE_LOST, "injected failure");
  OK(c_bsm_view_close(matrix, stream));
  OK(c_bsm_destroy(matrix));
  OK(c_bsm_finalize());
}

enum { FIRST_LIMIT = 1 << 20 /* an eighth of the small device */ };

static void start_small_device(void) {
  setenv("C_ACC_TEST_DEVICE_MIB", "8", 1);
  OK(c_bsm_init());
  assert_int_equal(pool_of(C_ACC_MEMORY_DEVICE).limit_bytes, FIRST_LIMIT);
}

/* The result alone is larger than the first limit. */
static void multiply_large(void) {
  SCOPED_SIZES const struct sizes outer = sizes_repeat(SIZES(23), 17);
  const struct sizes inner = SIZES(2);
  SCOPED struct sparse a = sparse_random(C_SMM_DOUBLE, outer, inner, 100, 1),
                       c = sparse_empty(C_SMM_DOUBLE, outer, outer);
  const struct product product = {&a, &a, &c, .b_operation = C_BSM_TRANSPOSE, .alpha = 1};
  assert_true(product_is_right(&product, NULL));
}

TEST(a_loop_of_large_products_soon_finds_its_memory_in_the_pool) {
  start_small_device();
  for (int i = 0; i < 2; ++i) multiply_large();
  const uint64_t allocations = pool_of(C_ACC_MEMORY_DEVICE).backend_allocations;
  multiply_large();
  assert_int_equal(pool_of(C_ACC_MEMORY_DEVICE).backend_allocations, allocations);
  OK(c_bsm_finalize());
}

TEST(a_limit_that_the_client_has_set_stays) {
  start_small_device();
  OK(c_acc_pool_limit(C_ACC_SELECTED, C_ACC_MEMORY_DEVICE, 1000));
  for (int i = 0; i < 2; ++i) multiply_large();
  assert_int_equal(pool_of(C_ACC_MEMORY_DEVICE).limit_bytes, 1000);
  OK(c_bsm_finalize());
}

int main(void) {
  const struct CMUnitTest devices[] = {
      IN_SCENE(matrix_cores_with_another_layout_step_aside_once),
      IN_SCENE(without_fp64_float_is_multiplied_and_double_is_refused),
      IN_SCENE(a_matrix_with_an_open_view_can_be_destroyed_on_a_lost_device),
      IN_SCENE(a_loop_of_large_products_soon_finds_its_memory_in_the_pool),
      IN_SCENE(a_limit_that_the_client_has_set_stays)};
  return cmocka_run_group_tests(devices, NULL, NULL);
}
