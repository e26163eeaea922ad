/* The algebra's kernels that sum elements. Each sum has a fixed order. A group leaves its share of
 * a total in `partials`, and the host adds those. The host defines the type, as for element.h. */
#include "norm.h"
#include "source.h"

enum { ROWS_AT_ONCE = IS_ON_HOST ? HOST_ROWS_AT_ONCE : 1 };

typedef struct {
  magnitude real, imaginary;
} number;

C_ACC_FUNCTION number number_of(element value) {
  const number made = {value.part[0], PARTS == 2 ? value.part[PARTS - 1] : 0};
  return made;
}

C_ACC_FUNCTION number number_plus(number x, number y) {
  const number sum = {x.real + y.real, x.imaginary + y.imaginary};
  return sum;
}

C_ACC_FUNCTION number add_product(number sum, number x, number y) {
  sum.real += x.real * y.real;
  if (PARTS == 1) return sum;
  sum.real -= x.imaginary * y.imaginary;
  sum.imaginary += x.real * y.imaginary + x.imaginary * y.real;
  return sum;
}

/* It neither overflows nor underflows on the way, and a NaN in either part gives a NaN. */
C_ACC_FUNCTION magnitude magnitude_of(element value) {
  const number x = number_of(value);
  if (PARTS == 1) return fabs(x.real);
  const magnitude squares = x.real * x.real + x.imaginary * x.imaginary;
  if (!(squares < LEAST_EXACT_SQUARES || squares > GREATEST_MAGNITUDE)) return sqrt(squares);
  const magnitude larger = fmax(fabs(x.real), fabs(x.imaginary));
  if (larger == 0 || larger == GREATEST_MAGNITUDE * 2) return larger;
  const magnitude ratio = MIN(fabs(x.real), fabs(x.imaginary)) / larger;
  return larger * sqrt(1 + ratio * ratio);
}

/* A NaN on either side is the result. */
C_ACC_FUNCTION magnitude greater(magnitude x, magnitude y) { return x > y || x != x ? x : y; }

/* All threads of the group call it. */
C_ACC_FUNCTION void store_partial(number own, bool takes_maximum, C_ACC_LOCAL number *scratch,
                                  C_ACC_GLOBAL number *partials) {
  const int thread = c_acc_thread_index(0);
  for (int distance = c_acc_thread_count(0) / 2; distance > 0; distance /= 2) {
    if (thread >= distance && thread < 2 * distance) scratch[thread] = own;
    c_acc_barrier();
    if (thread >= distance) continue;
    if (takes_maximum)
      own.real = greater(own.real, scratch[thread + distance].real);
    else
      own = number_plus(own, scratch[thread + distance]);
  }
  if (thread == 0)
    partials[(c_acc_int64)c_acc_group_index(1) * c_acc_group_count(0) + c_acc_group_index(0)] = own;
}

/* This thread's share of one block: element `start`, and those that follow it at that stride. */
C_ACC_FUNCTION number reduce_block(int reduction, source a, source b, magnitude scale, int start,
                                   int stride) {
  number own = {0, 0};
  magnitude largest = 0;
  NO_UNROLL
  for (int first = start; first < a.length; first += LOADS_IN_FLIGHT * stride) {
    element x[LOADS_IN_FLIGHT], y[LOADS_IN_FLIGHT];
    load_several(a, first, stride, a.length, x);
    if (reduction == REDUCE_DOT) load_several(b, first, stride, a.length, y);
    number part = {0, 0};
    UNROLL
    for (int i = 0; i < LOADS_IN_FLIGHT; ++i) {
      if (reduction == REDUCE_DOT) {
        part = add_product(part, number_of(conjugated_if(!a.is_conjugated, x[i])),
                           number_of(conjugated_if(b.is_conjugated, y[i])));
      } else if (reduction == REDUCE_SQUARES) {
        UNROLL
        for (int p = 0; p < PARTS; ++p)
          part.real += (x[i].part[p] * scale) * (x[i].part[p] * scale);
      } else {
        const magnitude size = magnitude_of(x[i]);
        largest = MAX(size, largest);
        part.real += size; /* only to notice a NaN */
      }
    }
    own = number_plus(own, part);
  }
  if (reduction == REDUCE_MAXIMUM && own.real == own.real) own.real = largest;
  return own;
}

/* A group takes `span` listed blocks, and the groups along axis 1 share large ones. Only a dot
 * product has B. If `reading` mirrors, a block off the diagonal counts for its mirror image too. */
C_ACC_KERNEL void C_ACC_BOUNDS(GROUP_THREADS, 1)
    bsm_reduce(C_ACC_GLOBAL const int *rows, C_ACC_GLOBAL const int *columns,
               C_ACC_GLOBAL const c_acc_int64 *a_links, C_ACC_GLOBAL const c_acc_int64 *b_links,
               C_ACC_GLOBAL const element *a_values, C_ACC_GLOBAL const element *b_values,
               C_ACC_GLOBAL const int *row_sizes, C_ACC_GLOBAL const int *column_sizes,
               C_ACC_GLOBAL number *partials, magnitude scale, int reduction, int reading,
               int count, int span, int team_threads) {
  C_ACC_SHARED number scratch[GROUP_THREADS];
  const int first = c_acc_group_index(0) * span, end = first + MIN(span, count - first);
  const int start = c_acc_group_index(1) * team_threads + team_of(team_threads).thread;
  const int stride = shared_stride(team_threads);
  const int teams = c_acc_thread_count(0) / team_threads;
  number total = {0, 0};
  NO_UNROLL
  for (int at = first + c_acc_thread_index(0) / team_threads; at < end; at += teams) {
    const int row = rows[at], column = columns[at];
    const c_acc_int64 a_link = a_links[at], b_link = b_links ? b_links[at] : NO_LINK;
    if (row < 0) continue;
    const source a = source_of(a_values, a_link, row_sizes[row], column_sizes[column]);
    const source b = source_of(b_values, b_link, a.height, a.width);
    if (reduction == REDUCE_MAXIMUM) {
      total.real = greater(total.real, reduce_block(REDUCE_MAXIMUM, a, b, 1, start, stride).real);
      continue;
    }
    number own = reduction == REDUCE_DOT ? reduce_block(REDUCE_DOT, a, b, 1, start, stride)
                                         : reduce_block(REDUCE_SQUARES, a, b, scale, start, stride);
    if ((reading & READS_MIRRORED) && row != column) own = number_plus(own, own);
    if (reading & CONJUGATES_MIRRORED) own.imaginary = 0;
    total = number_plus(total, own);
  }
  store_partial(total, reduction == REDUCE_MAXIMUM, scratch, partials);
}

/* Gives the trace, with a team for each block row. Without `values`, the real part counts the
 * diagonal blocks that are absent, and the imaginary part the elements of the present ones. */
C_ACC_KERNEL void C_ACC_BOUNDS(GROUP_THREADS, 1)
    bsm_sum_diagonal(C_ACC_GLOBAL const c_acc_int64 *row_starts, C_ACC_GLOBAL const int *columns,
                     C_ACC_GLOBAL const c_acc_int64 *offsets, C_ACC_GLOBAL const element *values,
                     C_ACC_GLOBAL const int *sizes, C_ACC_GLOBAL number *partials, int block_rows,
                     int team_threads) {
  C_ACC_SHARED number scratch[GROUP_THREADS];
  const team mine = team_of(team_threads);
  number own = {0, 0};
  if (mine.block < block_rows) {
    const int block = find_block(row_starts, columns, mine.block, mine.block);
    const int edge = block < 0 ? 0 : sizes[mine.block];
    for (int i = mine.thread; i < edge && values; i += team_threads)
      own = number_plus(own, number_of(values[offsets[block] + (i * edge + i)]));
    if (!values && mine.thread == 0) {
      own.real = block < 0;
      own.imaginary = edge * edge;
    }
  }
  store_partial(own, false, scratch, partials);
}

C_ACC_KERNEL void C_ACC_BOUNDS(GROUP_THREADS, 1)
    bsm_block_norms(C_ACC_GLOBAL const int *rows, C_ACC_GLOBAL const int *columns,
                    C_ACC_GLOBAL const c_acc_int64 *offsets, C_ACC_GLOBAL const element *values,
                    C_ACC_GLOBAL const int *row_sizes, C_ACC_GLOBAL const int *column_sizes,
                    C_ACC_GLOBAL magnitude *norms, int count, int team_threads) {
  C_ACC_SHARED magnitude scratch[GROUP_THREADS];
  const team mine = team_of(team_threads);
  const bool has_block = mine.block < count;
  const int length =
      has_block ? row_sizes[rows[mine.block]] * column_sizes[columns[mine.block]] : 0;
  const source block = source_of(values, has_block ? offsets[mine.block] : 0, length, 1);
  magnitude squares = 0;
  for (int first = mine.thread; first < length; first += LOADS_IN_FLIGHT * team_threads) {
    element loaded[LOADS_IN_FLIGHT];
    load_several(block, first, team_threads, length, loaded);
    UNROLL
    for (int i = 0; i < LOADS_IN_FLIGHT; ++i) squares = add_square(squares, loaded[i]);
  }
  squares = team_sum(mine, squares, scratch);
  if (has_block && mine.thread == 0)
    norms[mine.block] = squares != squares ? squares : norm_from(squares, block.values, length);
}

/* One row of a block times a part of a vector; or without that, the sum of the row's magnitudes. */
C_ACC_FUNCTION number add_row(number sum, C_ACC_GLOBAL const element *row, int stride, int width,
                              bool conjugates, C_ACC_GLOBAL const element *vector) {
  NO_UNROLL
  for (int first = 0; first < width; first += LOADS_IN_FLIGHT) {
    element a[LOADS_IN_FLIGHT], x[LOADS_IN_FLIGHT];
    UNROLL
    for (int i = 0; i < LOADS_IN_FLIGHT; ++i) {
      const int column = first + i, at = column * stride;
      a[i] = column < width ? row[at] : element_zero();
      x[i] = column < width && vector ? vector[column] : element_zero();
    }
    number part = {0, 0};
    UNROLL
    for (int i = 0; i < LOADS_IN_FLIGHT; ++i) {
      if (vector)
        part = add_product(part, number_of(conjugated_if(conjugates, a[i])), number_of(x[i]));
      else
        part.real += magnitude_of(a[i]);
    }
    sum = number_plus(sum, part);
  }
  return sum;
}

/* y = alpha * A * x + beta * y, or with `partials` the largest sum of a row's magnitudes. A team
 * takes a block row of the matrix as it is seen, and the groups along axis 1 share a tall one. Its
 * threads form as many shares as fit, each with a thread for each row, and the shares take the
 * blocks in turn. `mirror_starts` and `mirror_places` list the mirrored blocks of each row. */
C_ACC_KERNEL void C_ACC_BOUNDS(GROUP_THREADS, 1)
    bsm_sum_rows(C_ACC_GLOBAL const c_acc_int64 *row_starts, C_ACC_GLOBAL const int *rows,
                 C_ACC_GLOBAL const int *columns, C_ACC_GLOBAL const c_acc_int64 *offsets,
                 C_ACC_GLOBAL const element *values, C_ACC_GLOBAL const c_acc_int64 *mirror_starts,
                 C_ACC_GLOBAL const int *mirror_places, C_ACC_GLOBAL const c_acc_int64 *tops,
                 C_ACC_GLOBAL const c_acc_int64 *lefts, C_ACC_GLOBAL const element *x,
                 C_ACC_GLOBAL element *y, C_ACC_GLOBAL number *partials, element alpha,
                 element beta, c_acc_int64 x_stride, c_acc_int64 y_stride, c_acc_int64 vectors,
                 int reading, int block_rows, int tallest, int team_threads) {
  C_ACC_SHARED number scratch[GROUP_THREADS];
  const team mine = team_of(team_threads);
  const int row = MIN(mine.block, block_rows - 1), thread = c_acc_thread_index(0);
  const int height = mine.block < block_rows ? tops[row + 1] - tops[row] : 0;
  const int stored = reading & READS_STORED ? row_starts[row + 1] - row_starts[row] : 0;
  const int mirrored = reading & READS_MIRRORED ? mirror_starts[row + 1] - mirror_starts[row] : 0;
  const int chunk = team_threads * ROWS_AT_ONCE;
  number largest = {0, 0};
  for (c_acc_int64 vector = 0; vector < vectors; ++vector) {
    for (int top = c_acc_group_index(1) * chunk; top < tallest;
         top += c_acc_group_count(1) * chunk) {
      const int lanes = MAX(1, DIVIDE_UP(MIN(height - top, chunk), ROWS_AT_ONCE));
      const int shares = team_threads / lanes, share = mine.thread / lanes;
      const int first = top + mine.thread % lanes * ROWS_AT_ONCE;
      const int own = share < shares ? MIN(ROWS_AT_ONCE, height - first) : 0;
      number sums[ROWS_AT_ONCE] = {{0, 0}};
      for (int at = share; at < stored + mirrored && own > 0; at += shares) {
        const bool is_mirrored = at >= stored;
        const c_acc_int64 block =
            is_mirrored ? mirror_places[mirror_starts[row] + at - stored] : row_starts[row] + at;
        const int column = is_mirrored ? rows[block] : columns[block];
        const c_acc_int64 offset = offsets[block], left = lefts[column];
        const int width = lefts[column + 1] - left;
        if (is_mirrored && (reading & READS_STORED) && column == row) continue;
        for (int i = 0; i < ROWS_AT_ONCE && i < own; ++i)
          sums[i] = add_row(sums[i], values + offset + (first + i) * (is_mirrored ? width : 1),
                            is_mirrored ? 1 : height, width,
                            reading & (is_mirrored ? CONJUGATES_MIRRORED : CONJUGATES_STORED),
                            partials ? 0 : x + vector * x_stride + left);
      }
      scratch[thread] = sums[0];
      c_acc_barrier();
      for (int other = 1; other < shares && share == 0; ++other)
        sums[0] = number_plus(sums[0], scratch[thread + other * lanes]);
      c_acc_barrier();
      for (int i = 0; i < ROWS_AT_ONCE && i < own && share == 0; ++i) {
        largest.real = greater(largest.real, sums[i].real);
        if (partials) continue;
        C_ACC_GLOBAL element *const to = y + vector * y_stride + tops[row] + first + i;
        element sum;
        sum.part[PARTS - 1] = sums[i].imaginary;
        sum.part[0] = sums[i].real;
        sum = element_scaled(alpha, sum);
        const bool adds = beta.part[0] != 0 || beta.part[PARTS - 1] != 0;
        *to = adds ? element_plus(sum, element_scaled(beta, *to)) : sum;
      }
    }
  }
  if (partials) store_partial(largest, true, scratch, partials);
}
