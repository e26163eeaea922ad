/* Brings panels to shared memory in the background, through a ring of STAGES. What lies outside the
 * matrix becomes zero. gemm_copy_held.h explains the functions. */
#ifndef SMM_KERNELS_GEMM_COPY_ASYNC_H
#define SMM_KERNELS_GEMM_COPY_ASYNC_H

#include "gemm_panel.h"

#define WIDE_BYTES 16
#define WIDE_UNIT (WIDE_BYTES / ELEMENT_BYTES)

typedef int held_elements; /* none pass through registers */

/* Copies the first `count` elements of a unit, and clears the rest. The second form does at once
 * what the instruction does later, for a compiler that only emulates the chip. */
C_ACC_FUNCTION void copy_unit(C_ACC_LOCAL element *to, C_ACC_GLOBAL const element *from, int unit,
                              int count) {
#if C_ACC_PTX >= 10 * ASYNC_COPY_SINCE
  const unsigned place = (unsigned)__cvta_generic_to_shared(to);
  if (unit == WIDE_UNIT)
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(place), "l"(from),
                 "r"(count * ELEMENT_BYTES)
                 : "memory");
  else
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(place), "l"(from),
                 "n"(ELEMENT_BYTES), "r"(count * ELEMENT_BYTES)
                 : "memory");
#else
  const bool is_aligned = ((c_acc_uint64)to | (c_acc_uint64)from) % (unit * ELEMENT_BYTES) == 0;
  for (int i = 0; i < unit && is_aligned; ++i) to[i] = i < count ? from[i] : element_zero();
#endif
}

C_ACC_FUNCTION void copy_line(C_ACC_LOCAL element *to, const operand *from, share *mine, int line,
                              int unit) {
  if (share_has_line(from, *mine, line))
    copy_unit(to + (mine->to + line * LINE_PITCH(from->edge, from->runs_along_k)), mine->from, unit,
              line < mine->inside ? mine->elements : 0);
  mine->from += mine->step * from->leading;
}

C_ACC_FUNCTION void panel_fetch(C_ACC_LOCAL element *to, const operand *from, int depth,
                                held_elements *held) {
  const int lines = PANEL_LINES(from->edge, from->runs_along_k);
  if (WIDE_UNIT == 1 ||
      ((unsigned)(c_acc_uint64)from->next | (unsigned)from->leading * ELEMENT_BYTES) % WIDE_BYTES ==
          0) {
    share mine = share_of(from, depth, WIDE_UNIT);
    UNROLL
    for (int line = 0; line < lines; line += mine.step) copy_line(to, from, &mine, line, WIDE_UNIT);
  } else {
    share mine = share_of(from, depth, 1);
    UNROLL
    for (int line = 0; line < lines; line += mine.step) copy_line(to, from, &mine, line, 1);
  }
}

C_ACC_FUNCTION void panel_deliver(C_ACC_LOCAL element *to, const operand *from,
                                  const held_elements *held) {}

C_ACC_FUNCTION void panels_await(void) {
#if C_ACC_PTX >= 10 * ASYNC_COPY_SINCE
  asm volatile("cp.async.commit_group; cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
#endif
}

#endif
