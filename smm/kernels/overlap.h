/* Lets a kernel run beside the stack before it; smm/multiply/overlap.h says when it may. Do
 * not make these calls depend on a run-time value: the ptxas of CUDA 13.0 can lose that condition.
 *
 * The host defines OVERLAPS, which is 1 if the kernel may be started early, and DETERMINISTIC. */
#ifndef SMM_KERNELS_OVERLAP_H
#define SMM_KERNELS_OVERLAP_H

/* Call this before the kernel's first access. The load drops what L1 still holds from earlier
 * kernels. */
C_ACC_FUNCTION void overlap_begin(C_ACC_GLOBAL const void *any_input) {
  if (DETERMINISTIC) c_acc_await_previous(); /* which has sorted the entries */
  c_acc_admit_next();
#if OVERLAPS
  asm volatile("{ .reg .b32 x; ld.acquire.gpu.global.b32 x, [%0]; }" ::"l"(any_input) : "memory");
#endif
}

/* Whoever waits for this kernel must get the one before it too. */
C_ACC_FUNCTION void overlap_end(void) {
  if (OVERLAPS && c_acc_global_index(0) == 0) c_acc_await_previous();
}

#endif
