/* The geometry of strided copies: checked sections, and the pieces that two of them have alike. */
#ifndef ACC_SECTION_H
#define ACC_SECTION_H

#include "c_acc.h"

#include <stdbool.h>

/* The bytes of an element count as a dimension. Those with one index are left out. */
struct section {
  const char *start; /* of the first element */
  size_t bytes;      /* of all elements */
  int rank;
  struct dimension {
    ptrdiff_t count, stride;
  } dimensions[C_ACC_MAX_RANK + 1];

  /* The shortest range that holds all elements. */
  const char *lowest;
  size_t extent;
};

/* Checks the client's description. `name` is the argument's. */
c_acc_status section_read(const char *name, const void *start, const c_acc_section *given,
                          struct section *section);

struct section section_without_gaps(const void *start, size_t bytes);

/* Whether they share a byte. */
bool sections_overlap(const struct section *a, const struct section *b);

enum { TO, FROM, MAX_AXES = 2 * (C_ACC_MAX_RANK + 1) };

/* Pieces of `bytes` that have no gap on either side of a copy, in any order. */
struct pieces {
  char *starts[2]; /* by TO and FROM */
  size_t bytes;
  int rank;
  struct axis {
    ptrdiff_t count, strides[2];
  } axes[MAX_AXES];
};

/* Pairs the elements of two sections that are not empty. It makes the pieces as large and the axes
 * as few as it can. */
c_acc_status pieces_of(const struct section *to, const struct section *from, struct pieces *pieces);

/* Removes an axis, and returns it. */
struct axis pieces_take_axis(struct pieces *pieces, int axis);

/* Calls `visit` for each piece, until one call fails. */
c_acc_status pieces_visit(const struct pieces *pieces,
                          c_acc_status (*visit)(char *to, const char *from, void *context),
                          void *context);

#endif
