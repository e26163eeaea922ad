/* Which kernel multiplies a shape whose own is still being compiled. */
#include "../sample.h"
#include "scene.h"

#include <unistd.h>

static void expect_kernel(const struct sample *sample, const char *entry) {
  OK(c_smm_multiply(&sample->stack, NULL));
  assert_string_equal(plugin_controls()->launched_entry, entry);
}

static void check_new_shape(struct recipe recipe, const char *stand_in) {
  struct sample sample;
  sample_create(&sample, recipe);
  expect_kernel(&sample, stand_in);
  OK(c_smm_prepare(&sample.stack, C_ACC_SELECTED, NULL));
  expect_kernel(&sample, "smm_direct");
  sample_expect(&sample, 2, NULL);
  sample_destroy(&sample);
}

TEST(the_mixed_kernel_stands_in_once_it_is_cached) {
  enum { KERNELS = 3 }; /* the plain one, the shape's own, and the mixed one */
  pose_as("gfx908");
  OK(c_smm_init());
  check_new_shape((struct recipe){9, 11, .k = 3}, "smm_plain");
  for (int waits = 0; count_files("cache/*") < KERNELS && waits < 6000; ++waits) usleep(10000);
  OK(c_smm_finalize());

  OK(c_smm_init());
  check_new_shape((struct recipe){23, 5, 18, .index_base = 1, .order = ORDER_SHUFFLED},
                  "smm_mixed");
}

int main(void) {
  const struct CMUnitTest tests[] = {IN_SCENE(the_mixed_kernel_stands_in_once_it_is_cached)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
