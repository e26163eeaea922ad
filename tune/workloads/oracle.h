/* Checks a result without computing it (Freivalds): for random vectors y and x, y'Cx of each block
 * must be the sum of (y'A)(Bx) over its entries. Every element takes part, and the cost is one pass
 * over the data. */
#ifndef TUNE_ORACLE_H
#define TUNE_ORACLE_H

#include "workload.h"

struct oracle *oracle_create(const struct workload *workload);
void oracle_destroy(struct oracle *oracle);

/* Returns whether `c` is the result of multiplying each stack once into a zeroed C. */
bool oracle_accepts(const struct oracle *oracle, const void *c);

/* Whether `block` is the product of the one task. */
bool oracle_accepts_product(const struct oracle *oracle, const struct task *task,
                            const void *block);

#endif
