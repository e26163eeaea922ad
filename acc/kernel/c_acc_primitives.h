/* Primitives for index work on a device: integer atomics, bit counts, warp votes and shuffles, and
 * a group's scan and reductions. Any kernel can include this header, because the core resolves the
 * include before the plugin compiles the source. docs/kernels.md describes each function.
 *
 * It builds on the plugin's prelude, and tells the language by the compiler's own macros. A
 * compiler that is not CUDA's, HIP's or OpenCL's must know the builtins of GCC. */
#ifndef C_ACC_PRIMITIVES_H
#define C_ACC_PRIMITIVES_H

/* Atomics. C_ACC_ATOMIC_... apply an operation to a pointer of any integer type. */
#if defined __CUDA_ARCH__
#  define C_ACC_HAS_ATOMIC_INT64 1
#  define C_ACC_ATOMIC_ADD(bits, at, value) atomicAdd(at, value)
#  define C_ACC_ATOMIC_OR(bits, at, value) atomicOr(at, value)
#  define C_ACC_ATOMIC_MIN(bits, at, value) atomicMin(at, value)
#  define C_ACC_ATOMIC_MAX(bits, at, value) atomicMax(at, value)
#  define C_ACC_ATOMIC_SWAP(bits, at, expected, value) atomicCAS(at, expected, value)
#elif defined __HIP__
/* HIP 5 has no atomicMin or atomicMax for signed 64-bit integers, but its compiler has these. */
#  define C_ACC_HAS_ATOMIC_INT64 1
#  define C_ACC_ON_DEVICE __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT
#  define C_ACC_ATOMIC_ADD(bits, at, value) __hip_atomic_fetch_add(at, value, C_ACC_ON_DEVICE)
#  define C_ACC_ATOMIC_OR(bits, at, value) __hip_atomic_fetch_or(at, value, C_ACC_ON_DEVICE)
#  define C_ACC_ATOMIC_MIN(bits, at, value) __hip_atomic_fetch_min(at, value, C_ACC_ON_DEVICE)
#  define C_ACC_ATOMIC_MAX(bits, at, value) __hip_atomic_fetch_max(at, value, C_ACC_ON_DEVICE)
#  define C_ACC_ATOMIC_SWAP(bits, at, expected, value) atomicCAS(at, expected, value)
#elif defined __OPENCL_VERSION__ || defined __OPENCL_C_VERSION__
#  if defined cl_khr_int64_base_atomics && defined cl_khr_int64_extended_atomics
#    pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#    pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#    define C_ACC_HAS_ATOMIC_INT64 1
#  else
#    define C_ACC_HAS_ATOMIC_INT64 0
#  endif
#  define C_ACC_OPENCL_32(operation) atomic_##operation
#  define C_ACC_OPENCL_64(operation) atom_##operation
#  define C_ACC_ATOMIC_ADD(bits, at, value) C_ACC_OPENCL_##bits(add)(at, value)
#  define C_ACC_ATOMIC_OR(bits, at, value) C_ACC_OPENCL_##bits(or)(at, value)
#  define C_ACC_ATOMIC_MIN(bits, at, value) C_ACC_OPENCL_##bits(min)(at, value)
#  define C_ACC_ATOMIC_MAX(bits, at, value) C_ACC_OPENCL_##bits(max)(at, value)
#  define C_ACC_ATOMIC_SWAP(bits, at, expected, value)                                             \
    C_ACC_OPENCL_##bits(cmpxchg)(at, expected, value)
#else
#  define C_ACC_HAS_ATOMIC_INT64 1
#  define C_ACC_ATOMIC_KEEP(at, value, comparison)                                                 \
    __extension__({                                                                                \
      __typeof__(value) old = __atomic_load_n(at, __ATOMIC_RELAXED);                               \
      while (value comparison old &&                                                               \
             !__atomic_compare_exchange_n(at, &old, value, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) \
        ;                                                                                          \
      old;                                                                                         \
    })
#  define C_ACC_ATOMIC_ADD(bits, at, value) __atomic_fetch_add(at, value, __ATOMIC_RELAXED)
#  define C_ACC_ATOMIC_OR(bits, at, value) __atomic_fetch_or(at, value, __ATOMIC_RELAXED)
#  define C_ACC_ATOMIC_MIN(bits, at, value) C_ACC_ATOMIC_KEEP(at, value, <)
#  define C_ACC_ATOMIC_MAX(bits, at, value) C_ACC_ATOMIC_KEEP(at, value, >)
#  define C_ACC_ATOMIC_SWAP(bits, at, expected, value)                                             \
    __sync_val_compare_and_swap(at, expected, value)
#endif

/* Defines a function on `type`, which operates on it as a `word`. Only the minimum and the maximum
 * depend on the sign, and CUDA has the other 64-bit operations for unsigned words alone. */
#define C_ACC_DEFINE_ATOMIC(name, space, type, word, bits, operation)                              \
  C_ACC_FUNCTION type name(space type *at, type value) {                                           \
    return (type)operation(bits, (space word *)at, (word)value);                                   \
  }
#define C_ACC_DEFINE_SWAP(name, type, word, bits)                                                  \
  C_ACC_FUNCTION type name(C_ACC_GLOBAL type *at, type expected, type value) {                     \
    return (type)C_ACC_ATOMIC_SWAP(bits, (C_ACC_GLOBAL word *)at, (word)expected, (word)value);    \
  }
#define C_ACC_DEFINE_32(name, space, type, operation)                                              \
  C_ACC_DEFINE_ATOMIC(name, space, type, type, 32, operation)
#define C_ACC_DEFINE_64(name, type, word, operation)                                               \
  C_ACC_DEFINE_ATOMIC(name, C_ACC_GLOBAL, type, word, 64, operation)

/* The prelude has c_acc_atomic_add_int. */
C_ACC_DEFINE_32(c_acc_atomic_or_int, C_ACC_GLOBAL, int, C_ACC_ATOMIC_OR)
C_ACC_DEFINE_32(c_acc_atomic_min_int, C_ACC_GLOBAL, int, C_ACC_ATOMIC_MIN)
C_ACC_DEFINE_32(c_acc_atomic_max_int, C_ACC_GLOBAL, int, C_ACC_ATOMIC_MAX)
C_ACC_DEFINE_SWAP(c_acc_atomic_compare_swap_int, int, int, 32)

C_ACC_DEFINE_32(c_acc_atomic_add_uint, C_ACC_GLOBAL, unsigned, C_ACC_ATOMIC_ADD)
C_ACC_DEFINE_32(c_acc_atomic_or_uint, C_ACC_GLOBAL, unsigned, C_ACC_ATOMIC_OR)
C_ACC_DEFINE_32(c_acc_atomic_min_uint, C_ACC_GLOBAL, unsigned, C_ACC_ATOMIC_MIN)
C_ACC_DEFINE_32(c_acc_atomic_max_uint, C_ACC_GLOBAL, unsigned, C_ACC_ATOMIC_MAX)
C_ACC_DEFINE_SWAP(c_acc_atomic_compare_swap_uint, unsigned, unsigned, 32)

C_ACC_DEFINE_32(c_acc_shared_atomic_add_int, C_ACC_LOCAL, int, C_ACC_ATOMIC_ADD)
C_ACC_DEFINE_32(c_acc_shared_atomic_or_int, C_ACC_LOCAL, int, C_ACC_ATOMIC_OR)
C_ACC_DEFINE_32(c_acc_shared_atomic_min_int, C_ACC_LOCAL, int, C_ACC_ATOMIC_MIN)
C_ACC_DEFINE_32(c_acc_shared_atomic_max_int, C_ACC_LOCAL, int, C_ACC_ATOMIC_MAX)

C_ACC_DEFINE_32(c_acc_shared_atomic_add_uint, C_ACC_LOCAL, unsigned, C_ACC_ATOMIC_ADD)
C_ACC_DEFINE_32(c_acc_shared_atomic_or_uint, C_ACC_LOCAL, unsigned, C_ACC_ATOMIC_OR)
C_ACC_DEFINE_32(c_acc_shared_atomic_min_uint, C_ACC_LOCAL, unsigned, C_ACC_ATOMIC_MIN)
C_ACC_DEFINE_32(c_acc_shared_atomic_max_uint, C_ACC_LOCAL, unsigned, C_ACC_ATOMIC_MAX)

#if C_ACC_HAS_ATOMIC_INT64
C_ACC_DEFINE_64(c_acc_atomic_add_int64, c_acc_int64, c_acc_uint64, C_ACC_ATOMIC_ADD)
C_ACC_DEFINE_64(c_acc_atomic_or_int64, c_acc_int64, c_acc_uint64, C_ACC_ATOMIC_OR)
C_ACC_DEFINE_64(c_acc_atomic_min_int64, c_acc_int64, c_acc_int64, C_ACC_ATOMIC_MIN)
C_ACC_DEFINE_64(c_acc_atomic_max_int64, c_acc_int64, c_acc_int64, C_ACC_ATOMIC_MAX)
C_ACC_DEFINE_SWAP(c_acc_atomic_compare_swap_int64, c_acc_int64, c_acc_uint64, 64)

C_ACC_DEFINE_64(c_acc_atomic_add_uint64, c_acc_uint64, c_acc_uint64, C_ACC_ATOMIC_ADD)
C_ACC_DEFINE_64(c_acc_atomic_or_uint64, c_acc_uint64, c_acc_uint64, C_ACC_ATOMIC_OR)
C_ACC_DEFINE_64(c_acc_atomic_min_uint64, c_acc_uint64, c_acc_uint64, C_ACC_ATOMIC_MIN)
C_ACC_DEFINE_64(c_acc_atomic_max_uint64, c_acc_uint64, c_acc_uint64, C_ACC_ATOMIC_MAX)
C_ACC_DEFINE_SWAP(c_acc_atomic_compare_swap_uint64, c_acc_uint64, c_acc_uint64, 64)
#endif

/* Bit counts. A zero has as many leading and trailing zeros as it has bits. */
#if defined __CUDA_ARCH__ || defined __HIP__
C_ACC_FUNCTION int c_acc_popcount(unsigned bits) { return __popc(bits); }
C_ACC_FUNCTION int c_acc_popcount_64(c_acc_uint64 bits) { return __popcll(bits); }
C_ACC_FUNCTION int c_acc_leading_zeros(unsigned bits) { return __clz(bits); }
C_ACC_FUNCTION int c_acc_leading_zeros_64(c_acc_uint64 bits) { return __clzll(bits); }
#elif defined __OPENCL_VERSION__ || defined __OPENCL_C_VERSION__
C_ACC_FUNCTION int c_acc_popcount(unsigned bits) { return popcount(bits); }
C_ACC_FUNCTION int c_acc_popcount_64(c_acc_uint64 bits) { return popcount(bits); }
C_ACC_FUNCTION int c_acc_leading_zeros(unsigned bits) { return clz(bits); }
C_ACC_FUNCTION int c_acc_leading_zeros_64(c_acc_uint64 bits) { return clz(bits); }
#else
C_ACC_FUNCTION int c_acc_popcount(unsigned bits) { return __builtin_popcount(bits); }
C_ACC_FUNCTION int c_acc_popcount_64(c_acc_uint64 bits) { return __builtin_popcountll(bits); }
C_ACC_FUNCTION int c_acc_leading_zeros(unsigned bits) { return bits ? __builtin_clz(bits) : 32; }
C_ACC_FUNCTION int c_acc_leading_zeros_64(c_acc_uint64 bits) {
  return bits ? __builtin_clzll(bits) : 64;
}
#endif

/* ~bits & (bits - 1) has a one in the place of each trailing zero. */
C_ACC_FUNCTION int c_acc_trailing_zeros(unsigned bits) {
  return c_acc_popcount(~bits & (bits - 1));
}

C_ACC_FUNCTION int c_acc_trailing_zeros_64(c_acc_uint64 bits) {
  return c_acc_popcount_64(~bits & (bits - 1));
}

/* Warps. All threads of a warp that have not returned must make each call together. */
#if defined C_ACC_WARP_THREADS
/* The prelude has warps of its own, and defines the four functions of the other branches. */
#elif defined __HIP__ && !defined __CUDA_ARCH__
#  if defined __AMDGCN_WAVEFRONT_SIZE
#    define C_ACC_WARP_THREADS __AMDGCN_WAVEFRONT_SIZE
#  elif defined __GFX8__ || defined __GFX9__
#    define C_ACC_WARP_THREADS 64
#  else
#    define C_ACC_WARP_THREADS 32
#  endif
C_ACC_FUNCTION int c_acc_lane_index(void) { return __lane_id(); }
C_ACC_FUNCTION c_acc_uint64 c_acc_warp_vote(bool vote) { return __ballot(vote); }
C_ACC_FUNCTION int c_acc_warp_shuffle_int(int value, int lane) {
  return __builtin_amdgcn_ds_bpermute((lane & (C_ACC_WARP_THREADS - 1)) * 4, value);
}
C_ACC_FUNCTION void c_acc_warp_barrier(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
#elif C_ACC_PTX >= 300
/* CUDA, and NVIDIA's OpenCL, which has no functions for this. */
#  define C_ACC_WARP_THREADS 32
C_ACC_FUNCTION int c_acc_lane_index(void) {
  int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}
C_ACC_FUNCTION c_acc_uint64 c_acc_warp_vote(bool vote) {
  unsigned votes;
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
               : "=r"(votes)
               : "r"((int)vote));
  return votes;
}
C_ACC_FUNCTION int c_acc_warp_shuffle_int(int value, int lane) {
  int result;
  asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;"
               : "=r"(result)
               : "r"(value), "r"(lane));
  return result;
}
C_ACC_FUNCTION void c_acc_warp_barrier(void) {
  asm volatile("bar.warp.sync 0xffffffff;" ::: "memory");
}
#else
/* Each thread is a warp of its own, so code that is right for any warp size is right here. */
#  define C_ACC_WARP_THREADS 1
C_ACC_FUNCTION int c_acc_lane_index(void) { return 0; }
C_ACC_FUNCTION c_acc_uint64 c_acc_warp_vote(bool vote) { return vote; }
C_ACC_FUNCTION int c_acc_warp_shuffle_int(int value, int lane) { return value; }
C_ACC_FUNCTION void c_acc_warp_barrier(void) {}
#endif

#define C_ACC_HAS_WARP (C_ACC_WARP_THREADS > 1)

#define C_ACC_DEFINE_SHUFFLE(name, type)                                                           \
  C_ACC_FUNCTION type name(type value, int lane) {                                                 \
    union {                                                                                        \
      type whole;                                                                                  \
      int words[sizeof(type) / sizeof(int)];                                                       \
    } bits = {value};                                                                              \
    for (unsigned i = 0; i < sizeof(type) / sizeof(int); ++i)                                      \
      bits.words[i] = c_acc_warp_shuffle_int(bits.words[i], lane);                                 \
    return bits.whole;                                                                             \
  }

C_ACC_DEFINE_SHUFFLE(c_acc_warp_shuffle_int64, c_acc_int64)
C_ACC_DEFINE_SHUFFLE(c_acc_warp_shuffle_float, float)
#if C_ACC_HAS_DOUBLE
C_ACC_DEFINE_SHUFFLE(c_acc_warp_shuffle_double, double)
#endif

/* Scans and reductions of a one-dimensional group, in two steps whose order of operations is fixed.
 * First each segment of the group is scanned, and leaves its total in the scratch. Then each thread
 * combines those totals. Where warps are real, a segment is a warp, and it uses shuffles. Elsewhere
 * it is 32 threads, whose values the first of them scans in the scratch. */
#define C_ACC_GROUP_SCRATCH(threads) (((threads) + C_ACC_WARP_THREADS - 1) / C_ACC_WARP_THREADS)

#if C_ACC_HAS_WARP
#  define C_ACC_SEGMENT C_ACC_WARP_THREADS
#  define C_ACC_SEGMENT_TOTAL(segment) scratch[segment]
#  define C_ACC_SCAN_SEGMENTS(type, combine, shuffle)                                              \
    _Pragma("unroll") for (int distance = 1; distance < C_ACC_SEGMENT; distance *= 2) {            \
      const type before = shuffle(value, place - distance);                                        \
      if (place >= distance) value = combine(before, value);                                       \
    }                                                                                              \
    if (place == C_ACC_SEGMENT - 1 || thread == threads - 1) scratch[own] = value;                 \
    c_acc_barrier()
#  define C_ACC_SCANNED_BEFORE(shuffle) shuffle(value, place - 1)
#  define C_ACC_SCALAR_LOOP
#else
#  define C_ACC_SEGMENT 32
#  define C_ACC_SEGMENT_TOTAL(segment) scratch[C_ACC_LESSER((segment)*32 + 31, threads - 1)]
#  define C_ACC_SCAN_SEGMENTS(type, combine, shuffle)                                              \
    scratch[thread] = value;                                                                       \
    c_acc_barrier();                                                                               \
    if (place == 0)                                                                                \
      for (int i = thread + 1; i < thread + C_ACC_SEGMENT && i < threads; ++i)                     \
        scratch[i] = value = combine(value, scratch[i]);                                           \
    c_acc_barrier()
#  define C_ACC_SCANNED_BEFORE(shuffle) scratch[thread - (place > 0)]
/* Intel's compiler for CPUs gets a minimum over the segments wrong if it vectorises that loop. */
#  define C_ACC_SCALAR_LOOP _Pragma("clang loop vectorize(disable)")
#endif

#define C_ACC_LOCATE_THREAD()                                                                      \
  const int thread = c_acc_thread_index(0), threads = c_acc_thread_count(0);                       \
  const int own = (unsigned)thread / C_ACC_SEGMENT, place = (unsigned)thread % C_ACC_SEGMENT

/* The last barrier lets the caller use the scratch again at once. */
#define C_ACC_DEFINE_SCAN(name, type, shuffle)                                                     \
  C_ACC_FUNCTION type name(type value, C_ACC_LOCAL type *scratch, type *total) {                   \
    C_ACC_LOCATE_THREAD();                                                                         \
    C_ACC_SCAN_SEGMENTS(type, C_ACC_SUM, shuffle);                                                 \
    const type in_segment = C_ACC_SCANNED_BEFORE(shuffle);                                         \
    type sum = 0, before_segment = 0;                                                              \
    for (int segment = 0; segment * C_ACC_SEGMENT < threads; ++segment) {                          \
      if (segment == own) before_segment = sum;                                                    \
      sum += C_ACC_SEGMENT_TOTAL(segment);                                                         \
    }                                                                                              \
    c_acc_barrier();                                                                               \
    *total = sum;                                                                                  \
    return place > 0 ? before_segment + in_segment : before_segment;                               \
  }

#if C_ACC_HAS_WARP || defined __OPENCL_VERSION__ || defined __OPENCL_C_VERSION__
#  define C_ACC_DEFINE_REDUCTION(name, type, combine, shuffle)                                     \
    C_ACC_FUNCTION type name(type value, C_ACC_LOCAL type *scratch) {                              \
      C_ACC_LOCATE_THREAD();                                                                       \
      C_ACC_SCAN_SEGMENTS(type, combine, shuffle);                                                 \
      type result = C_ACC_SEGMENT_TOTAL(0);                                                        \
      C_ACC_SCALAR_LOOP                                                                            \
      for (int segment = 1; segment * C_ACC_SEGMENT < threads; ++segment)                          \
        result = combine(result, C_ACC_SEGMENT_TOTAL(segment));                                    \
      c_acc_barrier();                                                                             \
      return result;                                                                               \
    }
#else
/* The host halves the scratch again and again, with vectors. PoCL would take minutes to compile a
 * few such loops with a barrier. */
#  define C_ACC_DEFINE_REDUCTION(name, type, combine, shuffle)                                     \
    C_ACC_FUNCTION type name(type value, C_ACC_LOCAL type *scratch) {                              \
      const int thread = c_acc_thread_index(0);                                                    \
      scratch[thread] = value;                                                                     \
      c_acc_barrier();                                                                             \
      for (int left = c_acc_thread_count(0); left > 1; left -= left / 2) {                         \
        if (thread < left / 2)                                                                     \
          scratch[thread] = combine(scratch[thread], scratch[thread + (left - left / 2)]);         \
        c_acc_barrier();                                                                           \
      }                                                                                            \
      value = scratch[0];                                                                          \
      c_acc_barrier();                                                                             \
      return value;                                                                                \
    }
#endif

/* A NaN on either side is the result, for the minimum and the maximum as for the sum. */
#define C_ACC_SUM(a, b) ((a) + (b))
#define C_ACC_LESSER(a, b) ((a) < (b) || (a) != (a) ? (a) : (b))
#define C_ACC_GREATER(a, b) ((a) > (b) || (a) != (a) ? (a) : (b))

C_ACC_DEFINE_SCAN(c_acc_group_scan_int, int, c_acc_warp_shuffle_int)
C_ACC_DEFINE_REDUCTION(c_acc_group_sum_int, int, C_ACC_SUM, c_acc_warp_shuffle_int)
C_ACC_DEFINE_REDUCTION(c_acc_group_min_int, int, C_ACC_LESSER, c_acc_warp_shuffle_int)
C_ACC_DEFINE_REDUCTION(c_acc_group_max_int, int, C_ACC_GREATER, c_acc_warp_shuffle_int)

C_ACC_DEFINE_SCAN(c_acc_group_scan_int64, c_acc_int64, c_acc_warp_shuffle_int64)
C_ACC_DEFINE_REDUCTION(c_acc_group_sum_int64, c_acc_int64, C_ACC_SUM, c_acc_warp_shuffle_int64)
C_ACC_DEFINE_REDUCTION(c_acc_group_min_int64, c_acc_int64, C_ACC_LESSER, c_acc_warp_shuffle_int64)
C_ACC_DEFINE_REDUCTION(c_acc_group_max_int64, c_acc_int64, C_ACC_GREATER, c_acc_warp_shuffle_int64)

#if C_ACC_HAS_DOUBLE
C_ACC_DEFINE_SCAN(c_acc_group_scan_double, double, c_acc_warp_shuffle_double)
C_ACC_DEFINE_REDUCTION(c_acc_group_sum_double, double, C_ACC_SUM, c_acc_warp_shuffle_double)
C_ACC_DEFINE_REDUCTION(c_acc_group_min_double, double, C_ACC_LESSER, c_acc_warp_shuffle_double)
C_ACC_DEFINE_REDUCTION(c_acc_group_max_double, double, C_ACC_GREATER, c_acc_warp_shuffle_double)
#endif

#endif
