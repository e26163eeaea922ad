/* The portable kernel language, in C. docs/kernels.md describes it. The translation looks for the
 * two marks c_acc_is_..., and gives each function that needs them the hidden parameters
 * c_acc_place, c_acc_row and c_acc_x. */
#define C_ACC_KERNEL c_acc_is_kernel
#define C_ACC_FUNCTION static inline __attribute__((always_inline))
#define C_ACC_GLOBAL
#define C_ACC_LOCAL
#define C_ACC_SHARED c_acc_is_shared
#define C_ACC_SHARED_BUFFER(type, name)                                                            \
  C_ACC_SHARED type name[(C_ACC_SHARED_BYTES + sizeof(type) - 1) / sizeof(type)]                   \
      __attribute__((aligned(128)))
#define C_ACC_BOUNDS(threads, groups)
#define C_ACC_HAS_DOUBLE 1
#define C_ACC_HAS_ATOMIC_DOUBLE 1

typedef long long c_acc_int64;
typedef unsigned long long c_acc_uint64;

/* What CUDA and OpenCL both have without a header. */
#define bool _Bool
#define true 1
#define false 0
#define NULL ((void *)0)
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;

#define C_ACC_DEFINE_VECTORS(type, two, four)                                                      \
  typedef struct {                                                                                 \
    type x, y;                                                                                     \
  } two;                                                                                           \
  typedef struct {                                                                                 \
    type x, y, z, w;                                                                               \
  } four
C_ACC_DEFINE_VECTORS(int, int2, int4);
C_ACC_DEFINE_VECTORS(unsigned, uint2, uint4);
C_ACC_DEFINE_VECTORS(float, float2, float4);
C_ACC_DEFINE_VECTORS(double, double2, double4);

/* Not by a subscript, which would keep the compiler from holding the place in registers. */
#define C_ACC_AXIS(values, axis) ((axis) == 0 ? values[0] : (axis) == 1 ? values[1] : values[2])

C_ACC_FUNCTION int c_acc_thread_count(int axis) { return C_ACC_AXIS(c_acc_place->threads, axis); }
C_ACC_FUNCTION int c_acc_group_count(int axis) { return C_ACC_AXIS(c_acc_place->groups, axis); }
C_ACC_FUNCTION int c_acc_group_index(int axis) { return C_ACC_AXIS(c_acc_place->group, axis); }

C_ACC_FUNCTION int c_acc_index_in_group(int axis) {
  const int rows = c_acc_place->threads[1];
  return axis == 0 ? c_acc_x : axis == 1 ? c_acc_row % rows : c_acc_row / rows;
}

C_ACC_FUNCTION int c_acc_thread_index(int axis) { return c_acc_index_in_group(axis); }

/* Where the sum is an int, the compiler knows that the conversion to an int does not wrap. */
C_ACC_FUNCTION c_acc_int64 c_acc_global_index(int axis) {
  const int group = C_ACC_AXIS(c_acc_place->group, axis), threads = c_acc_thread_count(axis);
  if (c_acc_place->is_wide) return (c_acc_int64)group * threads + c_acc_index_in_group(axis);
  return group * threads + c_acc_index_in_group(axis);
}

C_ACC_FUNCTION void c_acc_barrier(void) { c_acc_place->wait(c_acc_place->scheduler); }

C_ACC_FUNCTION int c_acc_atomic_add_int(int *sum, int value) {
  return __atomic_fetch_add(sum, value, __ATOMIC_RELAXED);
}

#define C_ACC_DEFINE_FLOATING_ATOMIC(name, type)                                                   \
  C_ACC_FUNCTION void name(type *sum, type value) {                                                \
    type old, increased;                                                                           \
    __atomic_load(sum, &old, __ATOMIC_RELAXED);                                                    \
    do increased = old + value;                                                                    \
    while (                                                                                        \
        !__atomic_compare_exchange(sum, &old, &increased, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED)); \
  }
C_ACC_DEFINE_FLOATING_ATOMIC(c_acc_atomic_add_float, float)
C_ACC_DEFINE_FLOATING_ATOMIC(c_acc_atomic_add_double, double)

#define c_acc_await_previous() ((void)0)
#define c_acc_admit_next() ((void)0)
