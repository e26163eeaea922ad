/* Stacks, transposes and norms. */
#include "c_smm.h"
#include "common/status.h"
#include "dbcsr.h"
#include "mixed.h"
#include "result.h"

static c_acc_status read_type(int code, c_smm_type *type) {
  switch (code) {
  case DBCSR_REAL4: *type = C_SMM_FLOAT; break;
  case DBCSR_REAL8: *type = C_SMM_DOUBLE; break;
  case DBCSR_COMPLEX4: *type = C_SMM_COMPLEX_FLOAT; break;
  case DBCSR_COMPLEX8: *type = C_SMM_COMPLEX_DOUBLE; break;
  default: return FAIL(C_ACC_ERROR_ARGUMENT, "the type is %d; use 1, 3, 5 or 7", code);
  }
  return C_ACC_SUCCESS;
}

int libsmm_acc_process(const int *host_stack, const int *device_stack, int count, int type,
                       const void *a, const void *b, void *c, int m_max, int n_max, int k_max,
                       int max_edge, int is_uniform, void *stream, void *c_stream) {
  /* The additions to C are atomic, so they can all go on the stack's own stream. */
  (void)c_stream;
  c_smm_stack stack = {.size = sizeof stack,
                       .count = count,
                       .entries = device_stack,
                       .a = a,
                       .b = b,
                       .c = c,
                       .m = m_max,
                       .n = n_max,
                       .k = k_max,
                       .layout = layout_of(n_max, k_max, max_edge),
                       .format = is_uniform ? C_SMM_UNIFORM_32 : C_SMM_MIXED_32,
                       .index_base = 1};
  c_acc_status status = read_type(type, &stack.type);
  if (status == C_ACC_SUCCESS)
    status = is_uniform ? c_smm_multiply(&stack, stream)
                        : mixed_multiply(&stack, host_stack, max_edge, stream);
  return RESULT(status);
}

int libsmm_acc_transpose(const int *offsets, int first, int count, void *data, int type, int m,
                         int n, int max_edge, void *stream) {
  if (count == 0 || layout_of(n, m, max_edge) == C_SMM_B_NORMAL) return 0;
  c_smm_blocks blocks = {.size = sizeof blocks,
                         .count = count,
                         .data = data,
                         .offsets = offsets ? offsets + first : NULL,
                         .rows = m,
                         .columns = n};
  const c_acc_status status = read_type(type, &blocks.type);
  return RESULT(status == C_ACC_SUCCESS ? c_smm_transpose(&blocks, stream) : status);
}

int c_calculate_norms(const double *data, int count, const int *offsets, const int *lengths,
                      float *norms, void *stream) {
  const c_smm_blocks blocks = {.size = sizeof blocks,
                               .count = count,
                               .data = (void *)data,
                               .offsets = offsets,
                               .lengths = lengths};
  return RESULT(c_smm_norms(&blocks, C_SMM_FLOAT, norms, stream));
}
