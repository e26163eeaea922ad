/* The element types. An element is one real, or two. */
#ifndef COMMON_TYPE_H
#define COMMON_TYPE_H

#include "c_smm.h"

#include <math.h>
#include <stdbool.h>

#define TYPE_COUNT 4

/* One element of any type; what the type does not use is zero. */
union scalar {
  double doubles[2];
  float floats[2];
};

static inline bool type_is_single(c_smm_type type) {
  return type == C_SMM_FLOAT || type == C_SMM_COMPLEX_FLOAT;
}

static inline int type_parts(c_smm_type type) {
  return type == C_SMM_COMPLEX_DOUBLE || type == C_SMM_COMPLEX_FLOAT ? 2 : 1;
}

static inline int type_real_bytes(c_smm_type type) {
  return type_is_single(type) ? sizeof(float) : sizeof(double);
}

static inline int type_bytes(c_smm_type type) { return type_parts(type) * type_real_bytes(type); }

/* Of one multiply-add. */
static inline int type_flops(c_smm_type type) { return type_parts(type) == 2 ? 8 : 2; }

static inline const char *type_name(c_smm_type type) {
  static const char *const names[] = {"double", "float", "complex-double", "complex-float"};
  return names[type];
}

/* `index` counts reals. */
static inline double real_at(c_smm_type type, const void *reals, size_t index) {
  return type_is_single(type) ? ((const float *)reals)[index] : ((const double *)reals)[index];
}

static inline void real_set(c_smm_type type, void *reals, size_t index, double value) {
  if (type_is_single(type))
    ((float *)reals)[index] = (float)value;
  else
    ((double *)reals)[index] = value;
}

static inline union scalar scalar_one(c_smm_type type) {
  union scalar one = {0};
  real_set(type, &one, 0, 1);
  return one;
}

static inline double scalar_magnitude(c_smm_type type, const union scalar *value) {
  return hypot(real_at(type, value, 0), real_at(type, value, 1));
}

static inline bool scalar_equals(c_smm_type type, const union scalar *value, int number) {
  return real_at(type, value, 0) == number && real_at(type, value, 1) == 0;
}

#endif
