/* Kernels as they are written for a GPU. Each takes the same arguments; the arrays have n elements,
 * and as a square their edge is `edge`. */
#include "c_acc_primitives.h"

#define KERNEL(name)                                                                               \
  C_ACC_KERNEL void name(int n, int edge, C_ACC_GLOBAL const double *x,                            \
                         C_ACC_GLOBAL const double *y, C_ACC_GLOBAL double *out)
#define THREADS 256
#define STRIDE (c_acc_group_count(0) * c_acc_thread_count(0))

KERNEL(triad) {
  const int i = c_acc_global_index(0);
  if (i < n) out[i] = x[i] + 3 * y[i];
}

KERNEL(triad_strided) {
  for (int i = c_acc_global_index(0); i < n; i += STRIDE) out[i] = x[i] + 3 * y[i];
}

KERNEL(stencil) {
  const int i = c_acc_global_index(0), j = c_acc_global_index(1);
  if (i < 1 || j < 1 || i >= edge - 1 || j >= edge - 1) return;
  const int at = j * edge + i;
  out[at] = 0.25 * (x[at - 1] + x[at + 1] + x[at - edge] + x[at + edge]);
}

C_ACC_FUNCTION void add_up(double term, C_ACC_LOCAL double *parts, C_ACC_GLOBAL double *total) {
  const int thread = c_acc_thread_index(0);
  parts[thread] = term;
  for (int step = THREADS / 2; step > 0; step /= 2) {
    c_acc_barrier();
    if (thread < step) parts[thread] += parts[thread + step];
  }
  if (thread == 0) c_acc_atomic_add_double(total, parts[0]);
}

KERNEL(dot_tree) {
  C_ACC_SHARED double parts[THREADS];
  const int i = c_acc_global_index(0);
  add_up(i < n ? x[i] * y[i] : 0, parts, out);
}

KERNEL(dot_strided) {
  C_ACC_SHARED double parts[THREADS];
  double sum = 0;
  for (int i = c_acc_global_index(0); i < n; i += STRIDE) sum += x[i] * y[i];
  add_up(sum, parts, out);
}

KERNEL(dot_group_sum) {
  C_ACC_SHARED double scratch[C_ACC_GROUP_SCRATCH(THREADS)];
  const int i = c_acc_global_index(0);
  const double sum = c_acc_group_sum_double(i < n ? x[i] * y[i] : 0, scratch);
  if (c_acc_thread_index(0) == 0) c_acc_atomic_add_double(out, sum);
}
