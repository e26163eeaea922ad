/* The ways to write a pointer parameter. Each kernel stores in[0] + 1 in out[0]. */
#define UNUSED_MARK __attribute__((unused))
#define AND_COUNT , int count
#define CONSTANT const

C_ACC_KERNEL void as_arrays(C_ACC_GLOBAL int out[], C_ACC_GLOBAL const int (*in)[2 * 1],
                            int count) {
  out[0] = in[0][0] + count;
}

C_ACC_KERNEL void C_ACC_BOUNDS(1 * 1, 1) beside_macros(C_ACC_GLOBAL int *CONSTANT out UNUSED_MARK,
                                                       C_ACC_GLOBAL const int *in AND_COUNT) {
  *out = *in + count;
}

C_ACC_KERNEL void in_branches(C_ACC_GLOBAL int *out
#ifdef ABSENT
                              ,
                              C_ACC_GLOBAL float *in, C_ACC_GLOBAL int *count
#elif FACTOR == 2
                              ,
                              C_ACC_GLOBAL const int *in
#endif
                              ,
                              int count) {
  *out = *in + count;
}

#ifdef ABSENT
C_ACC_KERNEL void of_two_headings(C_ACC_GLOBAL float *out, C_ACC_GLOBAL int *count)
#else
C_ACC_KERNEL void of_two_headings(C_ACC_GLOBAL int *out, C_ACC_GLOBAL const int *in, int count)
#endif
{
  *out = *in + count;
}

#define MAKE_KERNEL(name, type, target)                                                            \
  C_ACC_KERNEL void made_##name(C_ACC_GLOBAL type *target, C_ACC_GLOBAL const type *in,            \
                                int count) {                                                       \
    *target = *in + count;                                                                         \
  }
MAKE_KERNEL(by_a_macro, int, out)
