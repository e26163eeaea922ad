/* What Fortran cannot do to an array of unknown type and rank. */
#include <ISO_Fortran_binding.h>

/* As in spans.f90. */
enum form { FORM_CONTIGUOUS, FORM_STRIDED, FORM_ASSUMED_SIZE, FORM_ADDRESS };

struct span {
  void *start;
  size_t bytes;
  enum form form;
};

/* An array that is not allocated or associated counts as empty. Unlike CFI_is_contiguous, this
 * ignores the stride of a dimension that has one element. */
struct span c_acc_fortran_span(const CFI_cdesc_t *array) {
  struct span span = {array->base_addr, array->elem_len, FORM_CONTIGUOUS};
  if (!span.start) return (struct span){0};
  if (array->rank == 0 && array->type == CFI_type_cptr) span.form = FORM_ADDRESS;
  for (int i = 0; i < array->rank; ++i) {
    const CFI_dim_t dimension = array->dim[i];
    if (dimension.extent == -1 && i == array->rank - 1)
      return (struct span){.form = FORM_ASSUMED_SIZE};
    if (dimension.extent <= 0) return (struct span){0};
    if (dimension.extent > 1 && dimension.sm != (CFI_index_t)span.bytes) span.form = FORM_STRIDED;
    span.bytes *= (size_t)dimension.extent;
  }
  return span;
}

/* Points `array` at `start`, or nullifies it if that is NULL. */
void c_acc_fortran_point(CFI_cdesc_t *array, void *start, const CFI_index_t *lower,
                         const CFI_index_t *upper) {
  CFI_CDESC_T(CFI_MAX_RANK) storage;
  CFI_cdesc_t *target = (CFI_cdesc_t *)&storage;
  CFI_index_t extents[CFI_MAX_RANK];
  for (int i = 0; i < array->rank; ++i) extents[i] = upper[i] - lower[i] + 1;
  CFI_establish(target, start, CFI_attribute_pointer, array->type, array->elem_len, array->rank,
                extents);
  CFI_setpointer(array, start ? target : NULL, lower);
}
