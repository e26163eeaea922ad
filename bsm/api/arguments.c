#include "arguments.h"

#include <stdio.h>

static const char *const symmetry_names[] = {"general", "symmetric", "Hermitian"};

c_acc_status check_alike(const char *one_name, const struct matrix *one, bool is_transposed,
                         const char *other_name, const struct matrix *other) {
  static const char *const axes[] = {"rows", "columns"};
  if (one->type != other->type)
    return FAIL(C_ACC_ERROR_ARGUMENT, "the types differ: %s is %s, and %s is %s", one_name,
                type_name(one->type), other_name, type_name(other->type));
  for (int axis = 0; axis < 2; ++axis) {
    const struct partition *first = axis != is_transposed ? &one->columns : &one->rows;
    const struct partition *second = axis ? &other->columns : &other->rows;
    if (partitions_are_equal(first, second)) continue;
    char first_name[32], second_name[32];
    snprintf(first_name, sizeof first_name, "the %s of %s", axes[axis], one_name);
    snprintf(second_name, sizeof second_name, "the %s of %s", axes[axis], other_name);
    return partitions_check_equal(first_name, first, second_name, second);
  }
  return C_ACC_SUCCESS;
}

c_acc_status check_symmetry(const char *one_name, const struct matrix *one, const char *other_name,
                            const struct matrix *other) {
  if (one->symmetry == other->symmetry) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "%s is %s, but %s is %s; c_bsm_copy changes the symmetry",
              one_name, symmetry_names[one->symmetry], other_name, symmetry_names[other->symmetry]);
}

c_acc_status check_eps(const char *name, double eps) {
  if (eps >= 0 && !isinf(eps)) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "%s is %g; use 0 or a finite number above it", name, eps);
}
