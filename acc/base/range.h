/* Sets of disjoint address ranges, as B+ trees: a search among a million misses the processor's
 * caches a few times, where a binary tree does at most of its levels. */
#ifndef ACC_RANGE_H
#define ACC_RANGE_H

#include "c_acc.h"

/* A member of the item that it stands for. */
struct range {
  uintptr_t start, end; /* start < end */
};

/* Zeroed, it is empty. An empty one holds no memory. */
struct range_set {
  struct range_node *root;
  int height;
};

/* NULL if `range` is. */
#define RANGE_ITEM(range, type, member) ((type *)range_item((range), offsetof(type, member)))

static inline void *range_item(struct range *range, size_t offset) {
  return range ? (char *)range - offset : NULL;
}

static inline struct range range_of(const void *start, size_t bytes) {
  return (struct range){(uintptr_t)start, (uintptr_t)start + bytes};
}

/* The range must overlap none of the set's, and stay where it is. */
c_acc_status range_insert(struct range_set *set, struct range *range);

void range_remove(struct range_set *set, const struct range *range);

/* The lowest range that overlaps `wanted`, or NULL. */
struct range *range_find(const struct range_set *set, struct range wanted);

/* The lowest range that ends above `address`, or NULL. */
static inline struct range *range_next(const struct range_set *set, uintptr_t address) {
  return range_find(set, (struct range){address, UINTPTR_MAX});
}

#endif
