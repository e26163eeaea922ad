/* The algebra's kernels that write elements. The groups along axis 1 share a large block. The host
 * defines the type, as for element.h. */
#include "norm.h"
#include "source.h"

/* alpha * A + beta * B, for one block. */
typedef struct {
  source a, b;
  element alpha, beta;
} block_sum;

/* An absent block adds nothing, even with an infinite factor. A block that is alone becomes A. */
C_ACC_FUNCTION block_sum sum_of(source a, element alpha, source b, element beta) {
  block_sum made = {a, b, alpha, beta};
  if (a.length) return made;
  made.a = b;
  made.b = a;
  made.alpha = b.length ? beta : element_zero();
  return made;
}

C_ACC_FUNCTION void sum_several(block_sum sum, int first, int stride, int end, element *sums) {
  element a[LOADS_IN_FLIGHT], b[LOADS_IN_FLIGHT];
  if (!sum.b.length) {
    load_several(sum.a, first, stride, end, a);
    UNROLL
    for (int i = 0; i < LOADS_IN_FLIGHT; ++i)
      sums[i] = element_scaled(sum.alpha, conjugated_if(sum.a.is_conjugated, a[i]));
    return;
  }
  load_several(sum.a, first, stride, end, a);
  load_several(sum.b, first, stride, end, b);
  UNROLL
  for (int i = 0; i < LOADS_IN_FLIGHT; ++i)
    sums[i] = element_plus(element_scaled(sum.alpha, conjugated_if(sum.a.is_conjugated, a[i])),
                           element_scaled(sum.beta, conjugated_if(sum.b.is_conjugated, b[i])));
}

/* Leaves out the listed blocks whose sum has a norm below eps, before anything is stored. Most
 * blocks pass eps with a part of their elements, so a team looks at a sixteenth, then at a quarter,
 * and only then at all. `scale` is a power of two that brings eps near 1, and `limit` is their
 * product: a square that then overflows or underflows cannot change the answer. */
C_ACC_KERNEL void C_ACC_BOUNDS(GROUP_THREADS, 1)
    bsm_screen(C_ACC_GLOBAL int *rows, C_ACC_GLOBAL const int *columns,
               C_ACC_GLOBAL const c_acc_int64 *a_links, C_ACC_GLOBAL const c_acc_int64 *b_links,
               C_ACC_GLOBAL const element *a_values, C_ACC_GLOBAL const element *b_values,
               C_ACC_GLOBAL const int *row_sizes, C_ACC_GLOBAL const int *column_sizes,
               element alpha, element beta, magnitude scale, magnitude limit, int count,
               int team_threads) {
  C_ACC_SHARED magnitude scratch[GROUP_THREADS];
  C_ACC_SHARED int verdicts[GROUP_THREADS];
  const team mine = team_of(team_threads);
  const int row = mine.block < count ? rows[mine.block] : -1;
  const int height = row >= 0 ? row_sizes[row] : 0;
  const int width = row >= 0 ? column_sizes[columns[mine.block]] : 0;
  const block_sum sum =
      sum_of(source_of(a_values, row >= 0 ? a_links[mine.block] : NO_LINK, height, width), alpha,
             source_of(b_values, row >= 0 ? b_links[mine.block] : NO_LINK, height, width), beta);
  magnitude squares = 0;
  bool is_small = row >= 0;
  int start = 0;
  NO_UNROLL
  for (int shift = 4; shift >= 0; shift -= 2) {
    const int end = is_small ? height * width >> shift : 0;
    for (int first = start + mine.thread; first < end; first += LOADS_IN_FLIGHT * team_threads) {
      element sums[LOADS_IN_FLIGHT];
      sum_several(sum, first, team_threads, end, sums);
      UNROLL
      for (int i = 0; i < LOADS_IN_FLIGHT * PARTS; ++i) {
        const magnitude part = sums[i / PARTS].part[i % PARTS] * scale;
        squares += part * part;
      }
    }
    start = end;
    is_small = sqrt(team_sum(mine, squares, scratch)) < limit && row >= 0;
    if (C_ACC_HAS_WARP && team_threads <= C_ACC_WARP_THREADS) { /* all lanes have the sum */
      if (!c_acc_warp_vote(is_small)) break;
      continue;
    }
    if (mine.thread == 0) verdicts[c_acc_thread_index(0)] = is_small;
    c_acc_barrier();
    is_small = verdicts[c_acc_thread_index(0) - mine.thread];
  }
  if (mine.thread == 0 && is_small) rows[mine.block] = -1;
}

/* Stores the sum of each listed block at its place in a storage. */
C_ACC_KERNEL void C_ACC_BOUNDS(GROUP_THREADS, 1)
    bsm_combine(C_ACC_GLOBAL const int *rows, C_ACC_GLOBAL const int *columns,
                C_ACC_GLOBAL const c_acc_int64 *a_links, C_ACC_GLOBAL const c_acc_int64 *b_links,
                C_ACC_GLOBAL const element *a_values, C_ACC_GLOBAL const element *b_values,
                C_ACC_GLOBAL const int *row_sizes, C_ACC_GLOBAL const int *column_sizes,
                C_ACC_GLOBAL const int *places, C_ACC_GLOBAL const c_acc_int64 *offsets,
                C_ACC_GLOBAL element *values, element alpha, element beta, int count,
                int team_threads) {
  const team mine = team_of(team_threads);
  if (mine.block >= count || rows[mine.block] < 0) return;
  const int height = row_sizes[rows[mine.block]], width = column_sizes[columns[mine.block]];
  const block_sum sum = sum_of(source_of(a_values, a_links[mine.block], height, width), alpha,
                               source_of(b_values, b_links[mine.block], height, width), beta);
  C_ACC_GLOBAL element *const to = values + offsets[places[mine.block]];
  const int length = height * width, stride = shared_stride(team_threads);
  NO_UNROLL
  for (int first = c_acc_group_index(1) * team_threads + mine.thread; first < length;
       first += LOADS_IN_FLIGHT * stride) {
    element sums[LOADS_IN_FLIGHT];
    sum_several(sum, first, stride, length, sums);
    UNROLL
    for (int i = 0; i < LOADS_IN_FLIGHT; ++i)
      if (first + i * stride < length) to[first + i * stride] = sums[i];
  }
}

/* Scales an array in place. A group takes ARRAY_SPAN elements. */
C_ACC_KERNEL void C_ACC_BOUNDS(GROUP_THREADS, 1)
    bsm_scale(C_ACC_GLOBAL element *values, element factor, c_acc_int64 count) {
  const c_acc_int64 start = (c_acc_int64)c_acc_group_index(0) * ARRAY_SPAN;
  const int length = MIN(count - start, ARRAY_SPAN), stride = c_acc_thread_count(0);
  for (int first = c_acc_thread_index(0); first < length; first += LOADS_IN_FLIGHT * stride) {
    element loaded[LOADS_IN_FLIGHT];
    load_several(source_of(values, start, length, 1), first, stride, length, loaded);
    UNROLL
    for (int i = 0; i < LOADS_IN_FLIGHT; ++i)
      if (first + i * stride < length)
        values[start + first + i * stride] = element_scaled(factor, loaded[i]);
  }
}

/* Copies an array of another type, which has no more parts, in the same way. A device without
 * double precision has no such arrays. */
C_ACC_KERNEL void C_ACC_BOUNDS(GROUP_THREADS, 1)
    bsm_convert(C_ACC_GLOBAL const void *from, C_ACC_GLOBAL element *to, c_acc_int64 count,
                int is_single, int parts) {
  const c_acc_int64 start = (c_acc_int64)c_acc_group_index(0) * ARRAY_SPAN;
  const int length = MIN(count - start, ARRAY_SPAN), stride = c_acc_thread_count(0);
  for (int first = c_acc_thread_index(0); first < length; first += LOADS_IN_FLIGHT * stride) {
    float singles[LOADS_IN_FLIGHT * PARTS];
    magnitude doubles[LOADS_IN_FLIGHT * PARTS];
    UNROLL
    for (int i = 0; i < LOADS_IN_FLIGHT * PARTS; ++i) {
      const int at = first + i / PARTS * stride;
      const bool exists = at < length && i % PARTS < parts;
      const c_acc_int64 place = (start + at) * parts + i % PARTS;
      singles[i] = exists && is_single ? ((C_ACC_GLOBAL const float *)from)[place] : 0;
      doubles[i] = exists && !is_single ? ((C_ACC_GLOBAL const magnitude *)from)[place] : 0;
    }
    UNROLL
    for (int i = 0; i < LOADS_IN_FLIGHT * PARTS; ++i) {
      const int at = first + i / PARTS * stride;
      if (at < length)
        to[start + at].part[i % PARTS] = is_single ? (real)singles[i] : (real)doubles[i];
    }
  }
}

/* A team takes the diagonal block of a row, if that is present. With a `reading` of 0 it adds
 * `shift` to the diagonal. With any other, it mirrors the upper triangle into the lower one. */
C_ACC_KERNEL void C_ACC_BOUNDS(GROUP_THREADS, 1)
    bsm_change_diagonal(C_ACC_GLOBAL const c_acc_int64 *row_starts, C_ACC_GLOBAL const int *columns,
                        C_ACC_GLOBAL const c_acc_int64 *offsets, C_ACC_GLOBAL element *values,
                        C_ACC_GLOBAL const int *sizes, element shift, int reading, int block_rows,
                        int team_threads) {
  const team mine = team_of(team_threads);
  const int block =
      mine.block < block_rows ? find_block(row_starts, columns, mine.block, mine.block) : -1;
  if (block < 0) return;
  const int edge = sizes[mine.block];
  const bool conjugates = PARTS == 2 && (reading & CONJUGATES_MIRRORED);
  values += offsets[block];
  for (int i = mine.thread; i < edge; i += team_threads) {
    const int diagonal = i * edge + i;
    if (!reading) values[diagonal] = element_plus(values[diagonal], shift);
    if (conjugates) values[diagonal].part[PARTS - 1] = 0;
    for (int j = 0; j < i && reading; ++j)
      values[j * edge + i] = conjugated_if(conjugates, values[i * edge + j]);
  }
}

/* A team copies what an old block and a new one have in common. */
C_ACC_KERNEL void C_ACC_BOUNDS(GROUP_THREADS, 1)
    bsm_move_overlaps(C_ACC_GLOBAL const int *old_rows, C_ACC_GLOBAL const int *old_columns,
                      C_ACC_GLOBAL const c_acc_int64 *old_tops,
                      C_ACC_GLOBAL const c_acc_int64 *old_lefts,
                      C_ACC_GLOBAL const c_acc_int64 *tops, C_ACC_GLOBAL const c_acc_int64 *lefts,
                      C_ACC_GLOBAL const int *rows, C_ACC_GLOBAL const int *columns,
                      C_ACC_GLOBAL const int *old_places,
                      C_ACC_GLOBAL const c_acc_int64 *old_offsets,
                      C_ACC_GLOBAL const element *old_values, C_ACC_GLOBAL const int *places,
                      C_ACC_GLOBAL const c_acc_int64 *offsets, C_ACC_GLOBAL element *values,
                      int count, int team_threads) {
  const team mine = team_of(team_threads);
  if (mine.block >= count || rows[mine.block] < 0) return;
  const int old = old_places[mine.block];
  old_tops += old_rows[old];
  old_lefts += old_columns[old];
  tops += rows[mine.block];
  lefts += columns[mine.block];
  const c_acc_int64 top = MAX(old_tops[0], tops[0]), left = MAX(old_lefts[0], lefts[0]);
  const int height = MIN(old_tops[1], tops[1]) - top, width = MIN(old_lefts[1], lefts[1]) - left;
  const int old_pitch = old_tops[1] - old_tops[0], pitch = tops[1] - tops[0];
  old_values += old_offsets[old] + (left - old_lefts[0]) * old_pitch + (top - old_tops[0]);
  values += offsets[places[mine.block]] + (left - lefts[0]) * pitch + (top - tops[0]);
  const int length = height * width;
  for (int first = mine.thread; first < length; first += LOADS_IN_FLIGHT * team_threads) {
    element loaded[LOADS_IN_FLIGHT];
    int targets[LOADS_IN_FLIGHT];
    UNROLL
    for (int i = 0; i < LOADS_IN_FLIGHT; ++i) {
      const int at = first + i * team_threads, column = (unsigned)at / (unsigned)height;
      loaded[i] = at < length ? old_values[at + column * (old_pitch - height)] : element_zero();
      targets[i] = at < length ? at + column * (pitch - height) : -1;
    }
    UNROLL
    for (int i = 0; i < LOADS_IN_FLIGHT; ++i)
      if (targets[i] >= 0) values[targets[i]] = loaded[i];
  }
}
