/* block_sparse [SIZES [BLOCKS [PERCENT]]]: multiplies two block-sparse matrices on the best device,
 * the way a library for them would. product.c and stacks.c hold the use of c_acc. */
#include "check.h"
#include "product.h"
#include "report.h"

enum { PANELS = 4 };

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
    product_add(product, panel, NULL, NULL);
  }
  product_download(product);
  return seconds_now() - started;
}

int main(int argc, char **argv) {
  must(c_smm_init());
  const struct model model = model_from_arguments(argc, argv, selected_device().kind);
  report_device();
  model_print(&model);

  const struct range all = {0, model.blocks};
  struct matrix a[PANELS], b[PANELS];
  for (int i = 0; i < PANELS; ++i) {
    a[i] = matrix_from_model(&model, FACTOR_A, all, model_part(&model, i, PANELS));
    b[i] = matrix_from_model(&model, FACTOR_B, all, model_part(&model, i, PANELS));
  }
  struct product product = product_create(&model, all, all);
  double seconds = 0;
  bool is_right = true;
  for (int run = 0; run < RUNS; ++run) {
    seconds = multiply(&product, a, b);
    is_right &= check_product(&model, &product.c);
  }
  report_result(product.flops, seconds, is_right);

  product_destroy(&product);
  for (int i = 0; i < PANELS; ++i) {
    matrix_destroy(&a[i]);
    matrix_destroy(&b[i]);
  }
  must(c_smm_finalize());
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
