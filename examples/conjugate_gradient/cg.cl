/* Conjugate gradient in the portable kernel language.
 *
 * Every kernel takes any number of groups. A dot product leaves one partial sum for each group,
 * which `add_partials` then adds in a fixed order, so that every run gives the same bits. */
#define IN C_ACC_GLOBAL const
#define OUT C_ACC_GLOBAL
#define FOR_EACH(i, count)                                                                         \
  for (int i = (int)c_acc_global_index(0); i < (count); i += c_acc_group_count(0) * THREADS)

#define THREADS 256 /* in a group, as the host launches it */
#define RESIDENT 4  /* groups on a compute unit, which leaves registers for the loads */
#define LOADS 9     /* non-zeros that a thread loads at once */
#define TILE (LOADS * THREADS)

C_ACC_FUNCTION int lesser(int a, int b) { return a < b ? a : b; }

/* Avoids dividing zero by zero, which would happen once the solution is exact. */
C_ACC_FUNCTION double ratio(double a, double b) { return b == 0 ? 0 : a / b; }

C_ACC_FUNCTION void store_group_sum(double term, C_ACC_LOCAL double *terms, OUT double *sums) {
  const int thread = c_acc_thread_index(0);
  terms[thread] = term;
  for (int step = THREADS / 2; step > 0; step /= 2) {
    c_acc_barrier();
    if (thread < step) terms[thread] += terms[thread + step];
  }
  if (thread == 0) sums[c_acc_group_index(0)] = terms[0];
}

/* Adds up the groups' partial sums. It is launched with a single group. */
C_ACC_KERNEL void add_partials(int count, IN double *partials, OUT double *total) {
  C_ACC_SHARED double terms[THREADS];
  double sum = 0;
  FOR_EACH(i, count) sum += partials[i];
  store_group_sum(sum, terms, total);
}

/* Computes ap = A p and the dot product p . ap. Each thread of a group owns one row. The group
 * first loads its rows' non-zeros together, in chunks that ignore where rows end, so that the loads
 * are coalesced and many are in flight. Each thread then adds up its own row's products from shared
 * memory. */
C_ACC_KERNEL void C_ACC_BOUNDS(THREADS, RESIDENT)
    multiply(int rows, IN int *__restrict__ starts, IN int *__restrict__ columns,
             IN double *__restrict__ values, IN double *__restrict__ p, OUT double *ap,
             OUT double *partials) {
  C_ACC_SHARED double products[TILE];
  const int thread = c_acc_thread_index(0);
  double dot = 0;
  for (int first = c_acc_group_index(0) * THREADS; first < rows;
       first += c_acc_group_count(0) * THREADS) {
    const int end = lesser(first + THREADS, rows), row = lesser(first + thread, end);
    const int row_end = starts[lesser(row + 1, end)], tiles_end = starts[end];
    int next = starts[row];
    double sum = 0;
    for (int tile = starts[first]; tile < tiles_end; tile += TILE) {
#pragma unroll
      for (int i = 0; i < LOADS; ++i) {
        const int at = lesser(tile + i * THREADS + thread, tiles_end - 1);
        products[i * THREADS + thread] = values[at] * p[columns[at]];
      }
      c_acc_barrier();
      for (; next < lesser(row_end, tile + TILE); ++next) sum += products[next - tile];
      c_acc_barrier();
    }
    if (row < end) {
      ap[row] = sum;
      dot += sum * p[row];
    }
  }
  store_group_sum(dot, products, partials);
}

/* p = r = b - A x, and r . r */
C_ACC_KERNEL void start(int rows, IN double *b, IN double *ax, OUT double *r, OUT double *p,
                        OUT double *partials) {
  C_ACC_SHARED double terms[THREADS];
  double dot = 0;
  FOR_EACH(i, rows) {
    const double residual = b[i] - ax[i];
    p[i] = r[i] = residual;
    dot += residual * residual;
  }
  store_group_sum(dot, terms, partials);
}

/* r -= alpha ap, and the new r . r. squares[0] is the old one, and *curvature is p . ap. */
C_ACC_KERNEL void update_residual(int rows, IN double *squares, IN double *curvature, IN double *ap,
                                  OUT double *r, OUT double *partials) {
  C_ACC_SHARED double terms[THREADS];
  const double alpha = ratio(squares[0], *curvature);
  double dot = 0;
  FOR_EACH(i, rows) {
    const double residual = r[i] - alpha * ap[i];
    r[i] = residual;
    dot += residual * residual;
  }
  store_group_sum(dot, terms, partials);
}

/* x += alpha p, and p = r + beta p, in one pass over p. squares[1] is the new r . r. */
C_ACC_KERNEL void update_direction(int rows, IN double *squares, IN double *curvature, IN double *r,
                                   OUT double *p, OUT double *x) {
  const double alpha = ratio(squares[0], *curvature), beta = ratio(squares[1], squares[0]);
  FOR_EACH(i, rows) {
    const double direction = p[i];
    x[i] += alpha * direction;
    p[i] = r[i] + beta * direction;
  }
}
