/* What Fortran cannot do to an array of unknown type and rank. */
#include "span.h"

struct span c_acc_fortran_span(const CFI_cdesc_t *array) {
  return span_of(array);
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
