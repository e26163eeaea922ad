/* An order of a square matrix's block rows in which neighbours in its graph follow each other. A
 * product that works in this order finds its operands in the caches. It also decides which half of
 * a symmetric result is computed. Any order is right for that, so one that no longer fits its
 * matrix costs time and nothing else. */
#ifndef BSM_ORDER_H
#define BSM_ORDER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* It never changes, and a product's result shares that of an operand. */
struct order {
  atomic_int references;
  int64_t blocks;     /* that the full matrix had when the order was found */
  int32_t sequence[]; /* each block row once */
};

/* Returns NULL if the host is out of memory. */
static inline struct order *order_new(int32_t block_rows, int64_t blocks) {
  struct order *order = malloc(sizeof *order + (size_t)block_rows * sizeof *order->sequence);
  if (order) *order = (struct order){1, blocks};
  return order;
}

/* These three accept NULL. */
static inline bool order_is_better(const struct order *order, const struct order *other) {
  return order && (!other || order->blocks > other->blocks);
}

static inline struct order *order_share(struct order *order) {
  if (order) ++order->references;
  return order;
}

static inline void order_release(struct order *order) {
  if (order && --order->references == 0) free(order);
}

#endif
