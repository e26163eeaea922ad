#include "section.h"

#include "acc/base/error.h"
#include "common/arithmetic.h"
#include "common/input_struct.h"

#include <stdlib.h>
#include <string.h>

/* Far above any real array, and so far below PTRDIFF_MAX that sums of extents cannot overflow. */
#define MOST_BYTES ((ptrdiff_t)1 << 60)

static int compare_strides(const void *left, const void *right) {
  const ptrdiff_t a = ((const struct dimension *)left)->stride;
  const ptrdiff_t b = ((const struct dimension *)right)->stride;
  return (a > b) - (a < b);
}

/* The same bytes, with strides that are positive and rise. */
static struct section sorted(struct section section) {
  section.start = section.lowest;
  for (int i = 0; i < section.rank; ++i)
    section.dimensions[i].stride = labs(section.dimensions[i].stride);
  qsort(section.dimensions, (size_t)section.rank, sizeof *section.dimensions, compare_strides);
  return section;
}

static void add_dimension(struct section *section, ptrdiff_t count, ptrdiff_t stride) {
  if (count == 1) return;
  section->bytes *= (size_t)count;
  section->extent += (size_t)((count - 1) * labs(stride));
  if (stride < 0)
    section->lowest = (const char *)((uintptr_t)section->lowest + (count - 1) * stride);
  struct dimension *last = section->rank ? &section->dimensions[section->rank - 1] : NULL;
  if (last && stride == last->count * last->stride)
    last->count *= count;
  else
    section->dimensions[section->rank++] = (struct dimension){count, stride};
}

struct section section_without_gaps(const void *start, size_t bytes) {
  struct section section = {.start = start, .bytes = 1, .lowest = start, .extent = 1};
  add_dimension(&section, (ptrdiff_t)bytes, 1);
  return section;
}

static c_acc_status check_nesting(const char *name, const struct section *section) {
  const struct section rising = sorted(*section);
  ptrdiff_t extent = 1;
  for (int i = 0; i < rising.rank; ++i) {
    const struct dimension dimension = rising.dimensions[i];
    if (dimension.stride < extent)
      return FAIL(C_ACC_ERROR_ARGUMENT,
                  "%s has the stride %td, which is less than the %td bytes that it must step over; "
                  "strides count bytes",
                  name, dimension.stride, extent);
    extent += (dimension.count - 1) * dimension.stride;
  }
  return C_ACC_SUCCESS;
}

static bool is_modest(size_t count, int64_t stride) {
  return stride >= -MOST_BYTES && stride <= MOST_BYTES &&
         count <= (size_t)(MOST_BYTES / labs(stride));
}

static c_acc_status add_dimensions(const char *name, const c_acc_section *given,
                                   struct section *section) {
  int64_t without_gap = (int64_t)given->element_bytes;
  for (int i = 0; i < given->rank; ++i) {
    const int64_t stride = given->strides[i] ? given->strides[i] : without_gap;
    if (!is_modest(given->counts[i], stride) ||
        !is_modest(given->counts[i], (int64_t)section->bytes))
      return FAIL(C_ACC_ERROR_ARGUMENT, "dimension %d of %s is negative or has overflowed", i,
                  name);
    add_dimension(section, (ptrdiff_t)given->counts[i], stride);
    without_gap = (int64_t)given->counts[i] * labs(stride);
  }
  return C_ACC_SUCCESS;
}

c_acc_status section_read(const char *name, const void *start, const c_acc_section *given,
                          struct section *section) {
  c_acc_section ours;
  TRY(error_in_call(input_read_struct(name, given, &ours, sizeof ours)));
  if (ours.rank < 0 || ours.rank > C_ACC_MAX_RANK)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s->rank is %d; use 0 to %d", name, ours.rank,
                C_ACC_MAX_RANK);
  if (!ours.element_bytes || ours.element_bytes > (size_t)MOST_BYTES)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s->element_bytes is %zu", name, ours.element_bytes);
  *section = (struct section){0};
  for (int i = 0; i < ours.rank; ++i)
    if (!ours.counts[i]) return C_ACC_SUCCESS;
  *section = section_without_gaps(start, ours.element_bytes);
  TRY(add_dimensions(name, &ours, section));
  if ((uintptr_t)section->lowest > (uintptr_t)start)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s reaches from %p to below address 0", name, start);
  return check_nesting(name, section);
}

/* The first `rank` dimensions of a sorted section, at an offset. */
struct slice {
  const struct dimension *dimensions;
  int rank;
  ptrdiff_t offset, extent;
};

static struct dimension outermost(struct slice slice) {
  return slice.rank ? slice.dimensions[slice.rank - 1] : (struct dimension){1, 0};
}

static struct slice inner_slice(struct slice slice, ptrdiff_t index) {
  const struct dimension outer = outermost(slice);
  return (struct slice){slice.dimensions, slice.rank - 1, slice.offset + index * outer.stride,
                        slice.extent - (outer.count - 1) * outer.stride};
}

/* Where both have the same stride, only the difference of their indices matters. So two faces of
 * one array are told apart in a few steps. */
/* NOLINTNEXTLINE(misc-no-recursion): each call has a lower rank */
static bool slices_overlap(struct slice a, struct slice b) {
  if (a.offset >= b.offset + b.extent || b.offset >= a.offset + a.extent) return false;
  if (outermost(a).stride < outermost(b).stride) return slices_overlap(b, a);
  const struct dimension outer = outermost(a);
  if (!outer.stride) return true;
  ptrdiff_t first = 0;
  if (outermost(b).stride == outer.stride) {
    first = 1 - outermost(b).count;
    b = inner_slice(b, 0);
  }
  const ptrdiff_t distance = b.offset - a.offset;
  first = MAX(first, (distance - inner_slice(a, 0).extent) / outer.stride);
  for (ptrdiff_t i = first; i < outer.count && i * outer.stride < distance + b.extent; ++i)
    if (slices_overlap(inner_slice(a, i), b)) return true;
  return false;
}

bool sections_overlap(const struct section *a, const struct section *b) {
  const uintptr_t low_a = (uintptr_t)a->lowest, low_b = (uintptr_t)b->lowest;
  if (low_a < low_b ? low_b - low_a >= a->extent : low_a - low_b >= b->extent) return false;
  const struct section first = sorted(*a), second = sorted(*b);
  return slices_overlap((struct slice){first.dimensions, first.rank, 0, (ptrdiff_t)first.extent},
                        (struct slice){second.dimensions, second.rank, (ptrdiff_t)(low_b - low_a),
                                       (ptrdiff_t)second.extent});
}

/* The order of the pieces is free, so each axis is turned to run upwards in the destination. */
static void add_axis(struct pieces *pieces, struct axis axis) {
  const bool falls = axis.strides[TO] < 0;
  for (int side = TO; falls && side <= FROM; ++side) {
    pieces->starts[side] += (axis.count - 1) * axis.strides[side];
    axis.strides[side] = -axis.strides[side];
  }
  int at = pieces->rank++;
  for (; at > 0 && pieces->axes[at - 1].strides[TO] > axis.strides[TO]; --at)
    pieces->axes[at] = pieces->axes[at - 1];
  pieces->axes[at] = axis;
}

struct axis pieces_take_axis(struct pieces *pieces, int axis) {
  const struct axis taken = pieces->axes[axis];
  memmove(&pieces->axes[axis], &pieces->axes[axis + 1],
          (size_t)(--pieces->rank - axis) * sizeof taken);
  return taken;
}

static bool continues(struct axis outer, struct axis inner) {
  return outer.strides[TO] == inner.count * inner.strides[TO] &&
         outer.strides[FROM] == inner.count * inner.strides[FROM];
}

static void join_axes(struct pieces *pieces) {
  for (int i = pieces->rank - 1; i > 0; --i)
    if (continues(pieces->axes[i], pieces->axes[i - 1]))
      pieces->axes[i - 1].count *= pieces_take_axis(pieces, i).count;
  if (pieces->rank && continues(pieces->axes[0], (struct axis){1, {1, 1}}))
    pieces->bytes = (size_t)pieces_take_axis(pieces, 0).count;
}

c_acc_status pieces_of(const struct section *to, const struct section *from,
                       struct pieces *pieces) {
  if (to->bytes != from->bytes)
    return FAIL(C_ACC_ERROR_ARGUMENT, "destination has %zu bytes, but source has %zu", to->bytes,
                from->bytes);
  *pieces = (struct pieces){.starts = {(char *)to->start, (char *)from->start}, .bytes = 1};
  struct section sides[2] = {*to, *from};
  /* Each step uses up a dimension of one side, and a factor of the other side's. */
  for (int next[2] = {0, 0}; next[TO] < to->rank;) {
    struct dimension *now[2] = {&sides[TO].dimensions[next[TO]],
                                &sides[FROM].dimensions[next[FROM]]};
    const ptrdiff_t count = MIN(now[TO]->count, now[FROM]->count);
    if (now[TO]->count % count || now[FROM]->count % count)
      return FAIL(C_ACC_ERROR_ARGUMENT,
                  "destination and source both have gaps, and their shapes differ");
    add_axis(pieces, (struct axis){count, {now[TO]->stride, now[FROM]->stride}});
    for (int side = TO; side <= FROM; ++side) {
      *now[side] = (struct dimension){now[side]->count / count, now[side]->stride * count};
      next[side] += now[side]->count == 1;
    }
  }
  join_axes(pieces);
  return C_ACC_SUCCESS;
}

c_acc_status pieces_visit(const struct pieces *pieces,
                          c_acc_status (*visit)(char *to, const char *from, void *context),
                          void *context) {
  ptrdiff_t count = 1;
  for (int i = 0; i < pieces->rank; ++i) count *= pieces->axes[i].count;
  for (ptrdiff_t piece = 0; piece < count; ++piece) {
    char *at[2] = {pieces->starts[TO], pieces->starts[FROM]};
    ptrdiff_t rest = piece;
    for (const struct axis *axis = pieces->axes; rest; rest /= axis++->count)
      for (int side = TO; side <= FROM; ++side)
        at[side] += rest % axis->count * axis->strides[side];
    TRY(visit(at[TO], at[FROM], context));
  }
  return C_ACC_SUCCESS;
}
