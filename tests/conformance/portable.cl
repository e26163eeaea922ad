/* One source for every backend, with all that the portable language has, and with comments,
 * literals and directives that could mislead a reader of signatures: C_ACC_KERNEL void no(int *x) {
 */
#define IN_A_MACRO "C_ACC_KERNEL void nor(int *y) {"
#define THREADS 32

C_ACC_FUNCTION double sum_of(C_ACC_LOCAL const double *values) {
  double sum = 0;
  for (int i = 0; i < THREADS; ++i) sum += values[i];
  return sum;
}

C_ACC_KERNEL void C_ACC_BOUNDS(THREADS, 1)
    reduce(C_ACC_GLOBAL const double *const x, /* not a pointer: * */ c_acc_int64 count,
           C_ACC_GLOBAL double *__restrict__ total, // a comma, and a bracket )
           C_ACC_GLOBAL float *groups, C_ACC_GLOBAL int *threads, C_ACC_GLOBAL const int *nothing) {
  C_ACC_SHARED double values[THREADS];
  C_ACC_SHARED_BUFFER(double, reversed);
  const int thread = c_acc_thread_index(0);
  c_acc_admit_next();
  c_acc_await_previous();
  values[thread] = c_acc_global_index(0) < count ? FACTOR * x[c_acc_global_index(0)] : 0;
  c_acc_barrier();
  reversed[thread] = values[THREADS - 1 - thread];
  c_acc_barrier();
  c_acc_atomic_add_int(threads, nothing ? 0 : 1);
  if (thread != 0) return;
  c_acc_atomic_add_double(total, sum_of(reversed));
  c_acc_atomic_add_float(groups, 1);
}

C_ACC_KERNEL void number(C_ACC_GLOBAL int *out) {
  int index = 0, digits = 0;
  for (int axis = 2; axis >= 0; --axis) {
    index =
        index * c_acc_group_count(axis) * c_acc_thread_count(axis) + (int)c_acc_global_index(axis);
    digits = 100 * digits + 10 * c_acc_group_index(axis) + c_acc_thread_index(axis);
  }
  out[index] = digits;
}

C_ACC_KERNEL void count_up(C_ACC_GLOBAL int *count, int rounds) {
  for (int i = 0; i < rounds; ++i) c_acc_atomic_add_int(count, 1);
}
