#include "product.h"

#include "../example.h"

/* How many blocks C will have is not known ahead, so there is room for all. */
static size_t room_for_c(const struct model *model) {
  const size_t edge = (size_t)model->starts[model->blocks];
  return edge * edge;
}

struct product product_create(const struct model *model) {
  struct product product = {model, matrix_create(model->blocks, (struct range){0, model->blocks}),
                            .stacks = stacks_create(model)};
  const size_t elements = room_for_c(model);
  matrix_reserve(&product.c, elements);
  must(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, elements * sizeof(double), NULL,
                             (void **)&product.c_on_device));
  must(c_acc_stream_create(C_ACC_SELECTED, 0, &product.copies));
  return product;
}

void product_destroy(struct product *product) {
  stacks_destroy(&product->stacks);
  must(c_acc_stream_destroy(product->copies));
  must(c_acc_memory_free(product->c_on_device, NULL));
  matrix_destroy(&product->c);
}

void product_begin(struct product *product) {
  matrix_clear(&product->c);
  product->flops = 0;
  /* The panels are uploaded on the same stream, so a stack that waits for its panel also waits
   * until C has been zeroed. */
  must(c_acc_fill(product->c_on_device, 0, room_for_c(product->model) * sizeof(double),
                  product->copies));
}

static double *upload(const struct matrix *matrix, c_acc_stream stream) {
  const size_t bytes = (size_t)matrix->elements * sizeof(double);
  void *on_device = NULL;
  must(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, bytes, stream, &on_device));
  must(c_acc_copy_to_device(on_device, matrix->values, bytes, stream));
  return on_device;
}

struct panel product_upload(struct product *product, const struct matrix *a,
                            const struct matrix *b) {
  struct panel panel = {a, b, upload(a, product->copies), upload(b, product->copies), NULL};
  must(c_acc_event_create(C_ACC_SELECTED, 0, &panel.uploaded));
  must(c_acc_event_record(panel.uploaded, product->copies));
  return panel;
}

/* All products for one block of C follow each other, which is the kernels' fast case. */
static void add_to_block(struct product *product, const struct panel *panel, int row, int column) {
  const int32_t *a = matrix_row(panel->a, row), *b = matrix_row(panel->b, column);
  const int32_t c = matrix_place_of(&product->c, row, column);
  const int *sizes = product->model->sizes, *k = sizes + panel->a->columns.first;
  const int m = sizes[row], n = sizes[column];
  const int candidates = panel->a->columns.count, width = product->stacks.width;

  int32_t *entries = stacks_room(&product->stacks, candidates);
  int count = 0, depth = 0;
  for (int i = 0; i < candidates; ++i) {
    /* Every candidate entry is written, but it is counted only if both blocks are present. That
     * avoids a branch that the processor could not predict. */
    int32_t *entry = entries + count * width;
    if (product->model->is_mixed) *entry++ = m, *entry++ = n, *entry++ = k[i];
    entry[0] = a[i], entry[1] = b[i], entry[2] = c;
    const int is_kept = (a[i] | b[i]) != ABSENT;
    count += is_kept;
    depth += is_kept * k[i];
  }
  stacks_keep(&product->stacks, count);
  if (count) matrix_add_block(&product->c, product->model, row, column);
  product->flops += 2.0 * m * n * depth;
}

void product_add(struct product *product, struct panel panel) {
  stacks_begin(&product->stacks, panel.a_on_device, panel.b_on_device, product->c_on_device,
               panel.uploaded);
  for (int row = 0; row < product->c.rows; ++row)
    for (int column = 0; column < product->c.columns.count; ++column)
      add_to_block(product, &panel, row, column);
  stacks_submit(&product->stacks);

  /* None of these calls blocks. The pool reuses the memory only after the stacks that read it are
   * done. */
  must(c_acc_memory_free(panel.a_on_device, NULL));
  must(c_acc_memory_free(panel.b_on_device, NULL));
  must(c_acc_event_destroy(panel.uploaded));
}

void product_download(struct product *product) {
  stacks_wait(&product->stacks);
  must(c_acc_copy_to_host(product->c.values, product->c_on_device,
                          (size_t)product->c.elements * sizeof(double), product->copies));
  must(c_acc_stream_synchronize(product->copies));
}
