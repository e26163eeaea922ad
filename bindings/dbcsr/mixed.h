/* DBCSR's mixed stacks. Only the host's copy has their shapes, and DBCSR overwrites it as soon as
 * the call returns, so the adapter packs and uploads them. */
#ifndef DBCSR_MIXED_H
#define DBCSR_MIXED_H

#include "c_smm.h"

/* How DBCSR stores a block of B. */
static inline c_smm_layout layout_of(int n, int k, int max_edge) {
  return n <= max_edge && k <= max_edge ? C_SMM_B_TRANSPOSED : C_SMM_B_NORMAL;
}

/* `stack` has the largest edges, and their layout. `rows` stands in for its entries. */
c_acc_status mixed_multiply(const c_smm_stack *stack, const int *rows, int max_edge,
                            c_acc_stream stream);

/* A stack with both layouts of B runs as two. If only the second fails, DBCSR multiplies the whole
 * stack on the CPU, and so adds the first twice. This then fails until mixed_end. */
c_acc_status mixed_check_results(void);

/* No stack may be under way on another thread. */
void mixed_end(void);

#endif
