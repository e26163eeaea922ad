#include "suite.h"

#include <math.h>

struct array array_of_gaps(c_smm_type type, size_t count, double gap) {
  const struct array array = {type, count, calloc(count + 1, sizeof(double complex)), NULL};
  for (size_t i = 0; i < count; ++i) array.wanted[i] = gap;
  return array;
}

double complex small_integer(c_smm_type type, uint64_t *seed) {
  const double real = random_below(seed, 7) - 3;
  return type_parts(type) == 1 ? real : real + (random_below(seed, 7) - 3) * I;
}

void array_upload(struct array *array) {
  array->device = upload_values(array->type, array->wanted, array->count);
}

void *array_at(const struct array *array, int64_t element) {
  return array->device + element * type_bytes(array->type);
}

void array_expect(const struct array *array, c_acc_stream stream) {
  double complex *found = download_values(array->type, array->device, array->count, stream);
  for (size_t i = 0; i < array->count; ++i)
    if (found[i] != array->wanted[i] && !(isnan(creal(found[i])) && isnan(creal(array->wanted[i]))))
      fail_msg("%s element %zu of %zu is %g%+gi, not %g%+gi", type_name(array->type), i,
               array->count, creal(found[i]), cimag(found[i]), creal(array->wanted[i]),
               cimag(array->wanted[i]));
  free(found);
}

void array_free(const struct array *array) {
  free(array->wanted);
  OK(c_acc_memory_free(array->device, NULL));
}

union scalar scalar_of(c_smm_type type, double complex value) {
  union scalar scalar = {0};
  real_set(type, &scalar, 0, creal(value));
  if (type_parts(type) == 2) real_set(type, &scalar, 1, cimag(value));
  return scalar;
}
