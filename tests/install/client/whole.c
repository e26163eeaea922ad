/* Multiplies whole matrices, and prints the backend that did. */
#include <c_bsm.h>
#include <stdio.h>

static int make(const double *values, c_bsm_matrix *matrix) {
  const int32_t two = 2, zero = 0;
  const c_bsm_shape shape = {sizeof shape, 1, 1, &two, &two, .type = C_SMM_DOUBLE};
  const c_bsm_input input = {sizeof input, 1, .rows = &zero, .columns = &zero, .values = values,
                             .elements = 4};
  return c_bsm_create(C_ACC_SELECTED, &shape, matrix) || c_bsm_set(*matrix, &input, NULL);
}

int main(void) {
  double a[] = {1, 2, 3, 4}, b[] = {5, 6, 7, 8}, c[] = {1, 1, 1, 1}, alpha = 2, beta = 1;
  c_bsm_product product = {sizeof product, .alpha = &alpha, .beta = &beta};
  const c_bsm_output output = {sizeof output, .values = c, .elements = 4};
  c_acc_device_info device = {.size = sizeof device};
  if (c_bsm_init() || make(a, &product.a) || make(b, &product.b) || make(c, &product.c) ||
      c_bsm_multiply(&product, NULL, NULL) || c_bsm_get(product.c, &output, NULL) ||
      c_acc_device_query(C_ACC_SELECTED, &device)) {
    puts(c_acc_error_message());
    return 1;
  }
  printf("%s: %g %g %g %g\n", device.backend, c[0], c[1], c[2], c[3]);
  return c_bsm_finalize();
}
