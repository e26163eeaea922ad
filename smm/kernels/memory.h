/* Accesses to memory that gain from inline PTX, on devices that have it.
 *
 * The host defines ASYNC, which is 1 if the device can copy to shared memory in the background. */
#ifndef SMM_KERNELS_MEMORY_H
#define SMM_KERNELS_MEMORY_H

#include "common/architectures.h"
#include "element.h"

/* A predicate instead of a branch halves the code, and the time to compile it. */
C_ACC_FUNCTION void add_if(bool is_wanted, C_ACC_GLOBAL element *sum, element value) {
#if C_ACC_PTX >= 600
  UNROLL
  for (int p = 0; p < PARTS; ++p) {
#  if REAL_BYTES == 8
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %0, 0; @p red.global.add.f64 [%1], %2; }" ::"r"(
                     (int)is_wanted),
                 "l"(&sum->part[p]), "d"(value.part[p]));
#  else
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %0, 0; @p red.global.add.f32 [%1], %2; }" ::"r"(
                     (int)is_wanted),
                 "l"(&sum->part[p]), "f"(value.part[p]));
#  endif
  }
#else
  if (is_wanted) element_add_atomically(sum, value);
#endif
}

/* Gives zero, and reads nothing, if the element is not wanted. */
C_ACC_FUNCTION element load_if(bool is_wanted, C_ACC_GLOBAL const element *from) {
  return is_wanted ? *from : element_zero();
}

#if ASYNC
C_ACC_FUNCTION unsigned shared_address(const void *pointer) {
  return (unsigned)__cvta_generic_to_shared(pointer);
}

/* The TMA moves whole, aligned units. These many bytes of them cover `count` elements at `start`.
 */
C_ACC_FUNCTION c_acc_uint64 rounded_out_bytes(c_acc_uint64 start, int count) {
  return (start % BULK_UNIT_BYTES + count * ELEMENT_BYTES + (BULK_UNIT_BYTES - 1)) &
         -BULK_UNIT_BYTES;
}

#  define ROUNDED_DOWN(address) ((address) & -BULK_UNIT_BYTES)
#endif

#endif
