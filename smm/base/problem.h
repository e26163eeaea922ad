#ifndef SMM_PROBLEM_H
#define SMM_PROBLEM_H

#include "common/type.h"
#include "smm/kernels/compact_shape.h"

/* One kernel may rearrange a stack's entries before another multiplies them. A deterministic stack
 * is put in order, and a plan can ask for a rough sort into bins. */
enum operation { OPERATION_MULTIPLY, OPERATION_ORDER, OPERATION_BIN };

/* Which edge of a mixed stack's largest shape is far longer than the others. */
enum proportion { PROPORTION_EVEN, PROPORTION_TALL, PROPORTION_WIDE, PROPORTION_DEEP };

/* What a kernel is specialised for. It has no padding, so it is compared as bytes. */
struct problem {
  int32_t m, n, k;
  c_smm_type type;
  c_smm_layout layout;
  c_smm_format format;
  int32_t is_deterministic;
  int32_t has_fine_grained_c; /* see c_acc_memory_is_fine_grained */
  enum operation operation;
  enum proportion proportion; /* it guides the heuristic, and is no part of a tuning table's key */
};

/* The three edges in 48 bits. */
static inline uint64_t problem_shape_key(const struct problem *problem) {
  return (uint64_t)problem->m << 32 | (uint64_t)problem->n << 16 | (uint64_t)problem->k;
}

static inline const char *layout_name(c_smm_layout layout) {
  return layout == C_SMM_B_TRANSPOSED ? "transposed" : "normal";
}

static inline const char *language_name(c_acc_language language) {
  static const char *const names[] = {"host", "cuda", "hip", "opencl"};
  return (unsigned)language < sizeof names / sizeof *names ? names[language] : "unknown";
}

/* Few classes, so that mixed stacks need few kernels. An unknown edge is taken for a common one. */
static inline int32_t mixed_class(int32_t m, int32_t n) {
  const int32_t edge = m > n ? m : n;
  return edge == 0 ? 32 : edge <= 8 ? 8 : edge <= 32 ? 32 : edge <= 128 ? 128 : C_SMM_MAX_EDGE;
}

static inline enum proportion mixed_proportion(int32_t m, int32_t n, int32_t k) {
  enum { THIN_EDGE = 48, DEEP_EDGE = 128 };
  if (mixed_class(m, n) <= 32) return k >= DEEP_EDGE ? PROPORTION_DEEP : PROPORTION_EVEN;
  if (n > 0 && n <= THIN_EDGE && m >= 3 * n) return PROPORTION_TALL;
  return m > 0 && m <= THIN_EDGE && n >= 3 * m ? PROPORTION_WIDE : PROPORTION_EVEN;
}

/* The problem of the kernel that takes all shapes of this one's class. */
static inline struct problem problem_of_class(struct problem problem) {
  problem.m = problem.n = mixed_class(problem.m, problem.n);
  problem.k = 0;
  return problem;
}

static inline bool format_is_mixed(c_smm_format format) {
  return format != C_SMM_UNIFORM_32 && format != C_SMM_UNIFORM_64;
}

static inline bool format_is_wide(c_smm_format format) {
  return format == C_SMM_UNIFORM_64 || format == C_SMM_MIXED_64;
}

static inline size_t format_index_bytes(c_smm_format format) {
  return format_is_wide(format) ? sizeof(int64_t) : sizeof(int32_t);
}

/* The integers in an entry, of which the last three are its offsets. */
static inline int format_fields(c_smm_format format) {
  return format == C_SMM_MIXED_COMPACT ? 4 : format_is_mixed(format) ? 6 : 3;
}

static inline size_t format_entry_bytes(c_smm_format format) {
  return (size_t)format_fields(format) * format_index_bytes(format);
}

static inline int64_t index_at(c_smm_format format, const void *indices, int64_t at) {
  return format_is_wide(format) ? ((const int64_t *)indices)[at] : ((const int32_t *)indices)[at];
}

/* Writes entry `at` from `task`, which is m, n, k, a, b and c. */
static inline void format_write(c_smm_format format, void *entries, int64_t at,
                                const int64_t task[6]) {
  const int fields = format_fields(format);
  for (int i = 0; i < fields; ++i) {
    const bool is_shape = format == C_SMM_MIXED_COMPACT && i == 0;
    const int64_t value =
        is_shape ? COMPACT_SHAPE(task[0], task[1], task[2]) : task[6 - fields + i];
    if (format_is_wide(format))
      ((int64_t *)entries)[fields * at + i] = value;
    else
      ((int32_t *)entries)[fields * at + i] = (int32_t)value;
  }
}

#endif
