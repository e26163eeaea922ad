/* One Jacobi sweep for Laplace's equation. Both arrays have a halo of one point on each side, and
 * the grid has a group for each stretch of a row along x. */
C_ACC_KERNEL void sweep(int nx, int ny, C_ACC_GLOBAL const double *old, C_ACC_GLOBAL double *next) {
  const int i = c_acc_global_index(0) + 1, j = c_acc_global_index(1) + 1;
  const int k = c_acc_global_index(2) + 1;
  if (i > nx) return;
  const c_acc_int64 row = nx + 2, plane = row * (ny + 2), at = i + j * row + k * plane;
  next[at] = (old[at - 1] + old[at + 1] + old[at - row] + old[at + row] + old[at - plane] +
              old[at + plane]) *
             (1.0 / 6);
}
