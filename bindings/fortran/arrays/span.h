/* The span of spans.f90, from a C descriptor. */
#ifndef FORTRAN_SPAN_H
#define FORTRAN_SPAN_H

#include <ISO_Fortran_binding.h>
#include <stdint.h>

enum { MAX_RANK = 15 };
enum form { FORM_CONTIGUOUS, FORM_STRIDED, FORM_ASSUMED_SIZE, FORM_ADDRESS };

struct span {
  void *start;
  size_t bytes;
  enum form form;
  int rank;
  int64_t element_bytes, extents[MAX_RANK], steps[MAX_RANK];
};

/* An array that is not allocated or associated counts as empty. Unlike CFI_is_contiguous, this
 * ignores the stride of a dimension that has one element. */
static inline struct span span_of(const CFI_cdesc_t *array) {
  struct span span = {array->base_addr, array->elem_len, FORM_CONTIGUOUS, array->rank,
                      .element_bytes = (int64_t)array->elem_len};
  if (!span.start) return (struct span){0};
  if (array->rank == 0 && array->type == CFI_type_cptr) span.form = FORM_ADDRESS;
  for (int i = 0; i < array->rank; ++i) {
    const CFI_dim_t dimension = array->dim[i];
    if (dimension.extent == -1 && i == array->rank - 1)
      return (struct span){span.start, .form = FORM_ASSUMED_SIZE};
    if (dimension.extent <= 0) return (struct span){0};
    if (dimension.extent > 1 && dimension.sm != (CFI_index_t)span.bytes) span.form = FORM_STRIDED;
    span.bytes *= (size_t)dimension.extent;
    span.extents[i] = dimension.extent;
    span.steps[i] = dimension.sm;
  }
  return span;
}

#endif
