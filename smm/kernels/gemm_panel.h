/* A panel is PANEL steps along k of a tile's rows of op(A), or of its columns of op(B). In shared
 * memory it lies as it does in the matrix, so that neighbours stay neighbours: it has `lines`, each
 * of which runs along k or else along the tile's edge.
 *
 * The host defines PANEL, and the elements that pad a line against bank conflicts: DEPTH_PADDING
 * for one along k, and EDGE_PADDING for the other. */
#ifndef SMM_KERNELS_GEMM_PANEL_H
#define SMM_KERNELS_GEMM_PANEL_H

#include "element.h"

#define PANEL_LINES(edge, runs_along_k) ((runs_along_k) ? (edge) : PANEL)
#define LINE_LENGTH(edge, runs_along_k) ((runs_along_k) ? PANEL : (edge))
#define LINE_PITCH(edge, runs_along_k)                                                             \
  ((runs_along_k) ? PANEL + DEPTH_PADDING : (edge) + EDGE_PADDING)
#define PANEL_ELEMENTS(edge, runs_along_k)                                                         \
  (PANEL_LINES(edge, runs_along_k) * LINE_PITCH(edge, runs_along_k))

/* A or B, as far as a tile needs it. `edge` and `runs_along_k` are known to the compiler. */
typedef struct {
  C_ACC_GLOBAL const element *next; /* the first panel that has not been fetched */
  c_acc_int64 leading;
  int extent; /* of the edge, within the matrix */
  int edge;
  bool runs_along_k;
} operand;

C_ACC_FUNCTION int panel_place(const operand *from, int on_edge, int depth) {
  const int pitch = LINE_PITCH(from->edge, from->runs_along_k);
  return from->runs_along_k ? on_edge * pitch + depth : depth * pitch + on_edge;
}

/* A thread's share of a panel that is copied in units of so many elements: one unit at the same
 * place of every `step`th line. Of the panel's steps along k, `depth` are within the matrix. */
typedef struct {
  C_ACC_GLOBAL const element *from;
  int to, step;
  int lines;    /* from its first one to the panel's end */
  int inside;   /* of those, within the matrix */
  int elements; /* of its unit, within the matrix */
} share;

C_ACC_FUNCTION share share_of(const operand *from, int depth, int unit) {
  const unsigned thread = c_acc_thread_index(0);
  const unsigned units = LINE_LENGTH(from->edge, from->runs_along_k) / unit;
  const int line = thread / units, place = thread % units * unit;
  const int length = from->runs_along_k ? depth : from->extent;
  const share mine = {from->next + (line * from->leading + place),
                      line * LINE_PITCH(from->edge, from->runs_along_k) + place,
                      (int)(THREADS / units),
                      PANEL_LINES(from->edge, from->runs_along_k) - line,
                      (from->runs_along_k ? from->extent : depth) - line,
                      MAX(0, MIN(unit, length - place))};
  return mine;
}

/* Whether the thread has a unit in the line that is so many after its first. */
C_ACC_FUNCTION bool share_has_line(const operand *from, share mine, int line) {
  return PANEL_LINES(from->edge, from->runs_along_k) % mine.step == 0 || line < mine.lines;
}

#endif
