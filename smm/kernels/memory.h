/* Access to memory that gains from PTX, where there is that. */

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

/* Or zero. */
C_ACC_FUNCTION element load_if(bool is_wanted, C_ACC_GLOBAL const element *from) {
  return is_wanted ? *from : element_zero();
}

#if ASYNC
C_ACC_FUNCTION unsigned shared_address(const void *pointer) {
  return (unsigned)__cvta_generic_to_shared(pointer);
}

/* The copy engine takes whole, aligned 16 bytes: these hold `count` elements from `start` on. */
C_ACC_FUNCTION c_acc_uint64 rounded_out_bytes(c_acc_uint64 start, int count) {
  return (start % 16 + count * ELEMENT_BYTES + 15) & ~15;
}
#endif
