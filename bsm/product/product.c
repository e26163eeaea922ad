#include "product.h"

#include "batches.h"
#include "tiling.h"

c_acc_status device_multiply(struct call *call, const struct product *product,
                             const struct order *row_order, const struct order *column_order,
                             struct outcome *outcome) {
  const struct target target = target_of(&call->info);
  const struct tiling tiling =
      tiling_choose(&target, product->type,
                    (struct block_sizes){product->a.rows, product->b.columns, product->b.rows});
  return multiply_in_batches(call, product, &tiling, row_order, column_order, outcome);
}
