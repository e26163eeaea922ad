#include "product.h"

#include "batches.h"
#include "common/status.h"
#include "self_check.h"

#include <string.h>

/* Elsewhere, a kernel for tensor or matrix cores is checked before its first use. */
static bool is_proven(const c_acc_device_info *device) {
  return device->language == C_ACC_LANGUAGE_CUDA && strcmp(device->architecture, "sm_90") == 0;
}

c_acc_status device_multiply(struct call *call, const struct product *product,
                             const struct order *row_order, const struct order *column_order,
                             struct outcome *outcome) {
  const struct target target = target_of(&call->info);
  const struct block_sizes sizes = {product->a.rows, product->b.columns, product->b.rows};
  struct tiling tilings[MAX_TILINGS];
  const struct tiling *tiling = tilings,
                      *last = tilings + tilings_choose(&target, product->type, sizes, tilings) - 1;
  bool works = is_proven(&call->info) || !product_multiplies(product);
  for (; !works && tiling < last; tiling += !works)
    TRY(self_check(call, product->type, tiling, sizes, &works));
  return multiply_in_batches(call, product, tiling, row_order, column_order, outcome);
}
