/* The parameters that the CUDA plugin reads from what NVRTC made. That needs no device. */
#include "../support.h"
#include "c_acc_backend.h"
#include "compiler.h"
#include "signature.h"

const c_acc_services *core = &(c_acc_services){sizeof(c_acc_services), .fail = c_acc_error_set};

static const char source[] =
    "#define KERNEL extern \"C\" __global__ void\n"
    "#define TWO(name) float name##1, double name##2\n"
    "#define EIGHT(name) TWO(name##1), TWO(name##2), TWO(name##3), TWO(name##4)\n"
    "#define MANY(name) EIGHT(name##1), EIGHT(name##2), EIGHT(name##3), EIGHT(name##4)\n"
    "struct triple { double x[3]; };\n"
    "struct odd { char x[5]; };\n"
    "__device__ __noinline__ int twice(int x) { return 2 * x; }\n"
    "KERNEL scale_all(char a, bool b, short c, int d, long long e, TWO(f), triple g, odd h,\n"
    "                 const double *__restrict__ in, int *out) { *out = twice(d); }\n"
    "KERNEL none(void) {}\n"
    "KERNEL __launch_bounds__(64, 2) scale(float factor) {}\n"
    "KERNEL too_many(MANY(a), MANY(b), MANY(c)) {}\n";

static void expect_signatures(const char *architecture, const char *option) {
  void *binary = NULL;
  size_t bytes = 0, sizes[C_ACC_MAX_ARGUMENTS];
  OK(compiler_run(architecture, source, (const char *[]){option, NULL}, &binary, &bytes));

  const size_t expected[] = {1, 1, 2, 4, 8, 4, 8, 24, 5, 8, 8};
  assert_int_equal(signature_read(binary, bytes, "scale_all", sizes), COUNT_OF(expected));
  assert_memory_equal(sizes, expected, sizeof expected);
  assert_int_equal(signature_read(binary, bytes, "scale", sizes), 1);
  assert_int_equal(sizes[0], 4);
  assert_int_equal(signature_read(binary, bytes, "none", sizes), 0);
  assert_int_equal(signature_read(binary, bytes, "too_many", sizes), 96);
  assert_int_equal(signature_read(binary, bytes, "twice", sizes), -1);
  assert_int_equal(signature_read(binary, bytes, "scal", sizes), -1);
  free(binary);
}

TEST(machine_code_has_its_signatures) { expect_signatures("sm_90", NULL); }

TEST(code_for_the_debugger_has_them) { expect_signatures("sm_80", "-G"); }

TEST(ptx_for_a_later_device_has_them) { expect_signatures("sm_990", NULL); }

TEST(a_binary_without_them_does_not_tell) {
  size_t sizes[C_ACC_MAX_ARGUMENTS];
  const char unended[] = "\0.entry scale(.param .f32 factor)";
  assert_int_equal(signature_read(unended, sizeof unended, "scale", sizes), 1);
  assert_int_equal(signature_read(unended, sizeof unended - 1, "scale", sizes), -1);
  assert_int_equal(signature_read(unended + 1, sizeof unended - 1, "scale", sizes), -1);
  assert_int_equal(signature_read(unended, 0, "scale", sizes), -1);
}

int main(void) {
  const struct CMUnitTest signatures[] = {
      cmocka_unit_test(machine_code_has_its_signatures),
      cmocka_unit_test(code_for_the_debugger_has_them),
      cmocka_unit_test(ptx_for_a_later_device_has_them),
      cmocka_unit_test(a_binary_without_them_does_not_tell),
  };
  return cmocka_run_group_tests(signatures, NULL, NULL);
}
