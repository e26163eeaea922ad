#include "product.h"

#include "batches.h"
#include "clusters.h"
#include "common/status.h"
#include "self_check.h"
#include "unfold.h"

#include <string.h>

/* Whether the kernels for tensor cores have been tested on such a device. On any other, they and
 * those for matrix cores are checked before their first use. */
static bool is_proven(const c_acc_device_info *device) {
  return device->language == C_ACC_LANGUAGE_CUDA && strcmp(device->architecture, "sm_90") == 0;
}

static struct block_sizes sizes_of(const struct product *product) {
  return (struct block_sizes){product->a.rows, product->b.columns, product->b.rows};
}

static int list_tilings(const struct call *call, const struct product *product,
                        struct tiling tilings[MAX_TILINGS]) {
  const struct target target = target_of(&call->info);
  return tilings_choose(&target, product->type, sizes_of(product), tilings);
}

c_acc_status device_find_order(struct call *call, const struct product *product,
                               const struct matrix *matrix, struct order *order) {
  const size_t mark = call->holding_count;
  struct launcher launcher;
  struct tiling tilings[MAX_TILINGS];
  TRY(launcher_begin(call, product->type, &launcher));
  list_tilings(call, product, tilings);
  launcher.variant.tiling = tilings[0];
  /* A first product would otherwise wait for the compiler twice. */
  const kernel_set later =
      is_proven(&call->info) ? product_kernels(product, &tilings[0], false) : 0;
  const kernel_set unfolding = matrix_is_triangle(matrix) ? GRAPH_KERNELS : 0;
  TRY(launcher_prepare(&launcher, CLUSTER_KERNELS | unfolding | later));
  TRY(order_by_clusters(&launcher, matrix, order));
  return call_free_since(call, mark, NULL, 0);
}

c_acc_status device_multiply(struct call *call, const struct product *product,
                             const struct order *row_order, const struct order *column_order,
                             struct outcome *outcome) {
  struct tiling tilings[MAX_TILINGS];
  const int last = list_tilings(call, product, tilings) - 1;
  int chosen = 0;
  for (bool works = is_proven(&call->info) || !product_multiplies(product); !works && chosen < last;
       chosen += !works)
    TRY(self_check(call, product->type, &tilings[chosen], sizes_of(product), &works));
  return multiply_in_batches(call, product, &tilings[chosen], row_order, column_order, outcome);
}
