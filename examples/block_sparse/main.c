/* block_sparse [SIZES [BLOCKS [PERCENT]]]: multiplies two block-sparse matrices on the best device,
 * the way a library for them would. product.c and stacks.c hold the use of c_acc. */
#include "../example.h"
#include "check.h"
#include "product.h"

enum { PANELS = 4, RUNS = 2 /* the first fills the memory pool, so the last is timed */ };

/* Returns the seconds that it took. */
static double multiply(struct product *product, const struct matrix a[PANELS],
                       const struct matrix b[PANELS]) {
  const double started = seconds_now();
  product_begin(product);
  struct panel next = product_upload(product, &a[0], &b[0]);
  for (int i = 0; i < PANELS; ++i) {
    const struct panel panel = next;
    /* The next panel is uploaded while this one is multiplied. */
    if (i + 1 < PANELS) next = product_upload(product, &a[i + 1], &b[i + 1]);
    product_add(product, panel);
  }
  product_download(product);
  return seconds_now() - started;
}

static void print_device(void) {
  int index = 0;
  must(c_acc_device_selected(&index));
  const c_acc_device_info device = selected_device();
  printf("%s device %d: %s\n", device.backend, index, device.name);
  fflush(stdout);
}

int main(int argc, char **argv) {
  must(c_smm_init());
  const struct model model = model_from_arguments(argc, argv, selected_device().kind);
  print_device();
  model_print(&model);

  struct matrix a[PANELS], b[PANELS];
  for (int i = 0; i < PANELS; ++i) {
    a[i] = matrix_from_model(&model, FACTOR_A, model_part(&model, i, PANELS));
    b[i] = matrix_from_model(&model, FACTOR_B, model_part(&model, i, PANELS));
  }
  struct product product = product_create(&model);
  double seconds = 0;
  bool is_right = true;
  for (int run = 0; run < RUNS; ++run) {
    seconds = multiply(&product, a, b);
    is_right &= check_product(&model, &product.c);
  }
  printf("%.0f flops in %.1f ms, copies included: %.1f GFLOP/s\n", product.flops, 1e3 * seconds,
         1e-9 * product.flops / seconds);
  puts(is_right ? "the product is correct" : "the product is WRONG");

  product_destroy(&product);
  for (int i = 0; i < PANELS; ++i) {
    matrix_destroy(&a[i]);
    matrix_destroy(&b[i]);
  }
  must(c_smm_finalize());
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
