/* The portable kernel language, in OpenCL C 1.2. docs/kernels.md describes it. The plugin has
 * defined C_ACC_PTX, C_ACC_INTEL_LANES, C_ACC_HAS_DOUBLE and C_ACC_HAS_ATOMIC_DOUBLE for the
 * device. */
#define C_ACC_KERNEL kernel
#define C_ACC_FUNCTION static inline __attribute__((always_inline))
#define C_ACC_GLOBAL global
#define C_ACC_LOCAL local
#define C_ACC_SHARED local
#define C_ACC_SHARED_BUFFER(type, name)                                                            \
  local type name[(C_ACC_SHARED_BYTES + sizeof(type) - 1) / sizeof(type)]                          \
      __attribute__((aligned(128)))

/* The lanes of an Intel GPU's thread share its registers. Left to itself, the compiler may take so
 * many lanes that a tile spills. */
#if C_ACC_INTEL_LANES
#  define C_ACC_BOUNDS(threads, groups)                                                            \
    __attribute__((reqd_work_group_size(threads, 1, 1),                                            \
                   intel_reqd_sub_group_size(C_ACC_INTEL_LANES)))
#else
#  define C_ACC_BOUNDS(threads, groups) __attribute__((reqd_work_group_size(threads, 1, 1)))
#endif

typedef long c_acc_int64;
typedef ulong c_acc_uint64;

#define c_acc_thread_index(axis) ((int)get_local_id(axis))
#define c_acc_thread_count(axis) ((int)get_local_size(axis))
#define c_acc_group_index(axis) ((int)get_group_id(axis))
#define c_acc_group_count(axis) ((int)get_num_groups(axis))
#define c_acc_global_index(axis) ((long)get_global_id(axis))
#define c_acc_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define c_acc_await_previous() ((void)0)
#define c_acc_admit_next() ((void)0)

C_ACC_FUNCTION int c_acc_atomic_add_int(global int *sum, int value) {
  return atomic_add(sum, value);
}

/* OpenCL has no floating-point atomics, so this is a loop of compare-and-swap. It starts by
 * guessing that the sum is zero, because a plain read of the sum would be a data race. */
C_ACC_FUNCTION void c_acc_atomic_add_float(global float *sum, float value) {
#if C_ACC_PTX
  asm volatile("red.global.add.f32 [%0], %1;" ::"l"(sum), "f"(value) : "memory");
#else
  for (uint guess = 0, found;; guess = found) {
    found = atomic_cmpxchg((global uint *)sum, guess, as_uint(as_float(guess) + value));
    if (found == guess) return;
  }
#endif
}

#if C_ACC_HAS_DOUBLE
#  pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#if C_ACC_HAS_ATOMIC_DOUBLE
#  pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
C_ACC_FUNCTION void c_acc_atomic_add_double(global double *sum, double value) {
#  if C_ACC_PTX >= 600
  asm volatile("red.global.add.f64 [%0], %1;" ::"l"(sum), "d"(value) : "memory");
#  else
  for (ulong guess = 0, found;; guess = found) {
    found = atom_cmpxchg((global ulong *)sum, guess, as_ulong(as_double(guess) + value));
    if (found == guess) return;
  }
#  endif
}
#endif
