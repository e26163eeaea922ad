/* Fills, scales, adds to, conjugates or converts into the vector y. A group takes a chunk at a
 * time, and its threads load all of that before they store any.
 *
 * Besides what element.h needs, the host defines the THREADS in a group. */
#include "change.h"

#define IN_FLIGHT (VECTOR_THREAD_BYTES / ELEMENT_BYTES)
#define CHUNK (IN_FLIGHT * THREADS)

C_ACC_FUNCTION void change_chunks(int change, element alpha, C_ACC_GLOBAL const void *x,
                                  C_ACC_GLOBAL element *y, c_acc_int64 n, c_acc_int64 incx,
                                  c_acc_int64 incy) {
  NO_UNROLL
  for (c_acc_int64 first = (c_acc_int64)c_acc_group_index(0) * CHUNK + c_acc_thread_index(0);
       first < n; first += (c_acc_int64)c_acc_group_count(0) * CHUNK) {
    const int left = (int)MIN(n - first, CHUNK);
    element values[IN_FLIGHT];
    /* Past the end a thread loads its first element again, since a branch would split the loads. */
    UNROLL
    for (int j = 0; j < IN_FLIGHT; ++j) {
      const c_acc_int64 i = first + (j * THREADS < left ? j * THREADS : 0);
      values[j] = changed(change, alpha, x, i * incx, y + i * incy);
    }
    C_ACC_GLOBAL element *to = y + first * incy;
    UNROLL
    for (int j = 0; j < IN_FLIGHT; ++j, to += THREADS * incy)
      if (j * THREADS < left) *to = values[j];
  }
}

C_ACC_KERNEL void C_ACC_BOUNDS(THREADS, 3)
    smm_change(C_ACC_GLOBAL const void *x, C_ACC_GLOBAL element *y,
               C_ACC_GLOBAL const element *alpha_on_device, element alpha, c_acc_int64 n,
               c_acc_int64 incx, c_acc_int64 incy, int change, int is_alpha_on_device) {
  c_acc_await_previous();
  c_acc_admit_next();
  if (is_alpha_on_device) alpha = *alpha_on_device;
#define RUN(which)                                                                                 \
  if (change == (which)) change_chunks(which, alpha, x, y, n, incx, incy);
  FOR_EACH_CHANGE(RUN)
}
