#include "operands.h"

#include "common/arithmetic.h"
#include "common/input.h"
#include "common/type.h"

#include <string.h>

static bool has_sizes(const int32_t *sizes, int32_t count, const c_bsm_info *shape) {
  return count == shape->block_rows &&
         (!count || memcmp(sizes, shape->row_sizes, (size_t)count * sizeof *sizes) == 0);
}

static c_acc_status check_shape(const struct work *work, const char *name, c_bsm_matrix matrix,
                                c_bsm_info *info) {
  const c_bsm_info *shape = &work->shape;
  *info = (c_bsm_info){.size = sizeof *info};
  TRY(named(name, c_bsm_query(matrix, info)));
  if (info->rows != info->columns)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s is not square: it has %lld rows and %lld columns", name,
                (long long)info->rows, (long long)info->columns);
  if (info->rows != shape->rows)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s has %lld rows, but the first input has %lld", name,
                (long long)info->rows, (long long)shape->rows);
  if (!has_sizes(info->column_sizes, info->block_columns, info))
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s has other block sizes for its columns than for its rows",
                name);
  if (!has_sizes(info->row_sizes, info->block_rows, shape))
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s has other block sizes than the first input", name);
  if (info->type != shape->type)
    return FAIL(C_ACC_ERROR_ARGUMENT, "the types differ: %s is %s, but the first input is %s", name,
                type_name(info->type), type_name(shape->type));
  if (info->ranks != shape->ranks)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s is not on the same ranks as the first input", name);
  if (info->device != shape->device)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s is on device %d, but the first input is on device %d",
                name, info->device, shape->device);
  return C_ACC_SUCCESS;
}

/* The tolerance passes a matrix that was printed with few digits, or that a filtered product made.
 * The check covers every storage, since diagonal blocks are stored whole. */
static c_acc_status check_hermitian(struct work *work, const char *name, c_bsm_matrix input,
                                    double largest) {
  const double tolerance = MAX(type_is_single(work->shape.type) ? 1e-4 : 1e-6, work->solver.eps);
  c_bsm_matrix difference = NULL;
  double asymmetry = 0;
  TRY(work_create(work, C_BSM_GENERAL, &difference));
  TRY(c_bsm_copy(input, difference, work->stream));
  TRY(c_bsm_transpose(difference, C_BSM_CONJUGATE_TRANSPOSE, difference, work->stream));
  TRY(work_add(work, 1, input, -1, difference, difference, 0));
  TRY(c_bsm_norm(difference, C_BSM_MAXIMUM, &asymmetry, work->stream));
  if (asymmetry > tolerance * largest)
    return FAIL(C_ACC_ERROR_ARGUMENT,
                "%s is not %s: an element differs from its mirror image by %.2g, and the largest "
                "element is %.2g",
                name, type_parts(work->shape.type) == 2 ? "Hermitian" : "symmetric (Hermitian)",
                asymmetry, largest);
  return work_release(work, difference);
}

/* The power of 4 nearest to `largest` whose reciprocal the type can hold too. */
static double unit_for(c_smm_type type, double largest) {
  const double most = type_is_single(type) ? 63 : 511;
  return largest > 0 ? pow(4, fmax(-most, fmin(most, round(log2(largest) / 2)))) : 1;
}

c_acc_status operand_read(struct work *work, const char *name, c_bsm_matrix input,
                          struct scaled *copy) {
  c_bsm_info info;
  double largest = 0;
  TRY(check_shape(work, name, input, &info));
  TRY(c_bsm_norm(input, C_BSM_MAXIMUM, &largest, work->stream));
  if (!isfinite(largest))
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s holds %s", name,
                isnan(largest) ? "a NaN" : "an infinity");
  TRY(check_hermitian(work, name, input, largest));
  copy->unit = unit_for(info.type, largest);
  TRY(work_create(work, C_BSM_HERMITIAN, &copy->matrix));
  TRY(c_bsm_copy(input, copy->matrix, work->stream));
  return work_scale(work, copy->matrix, 1 / copy->unit);
}

c_acc_status result_check(const struct work *work, c_bsm_matrix result,
                          const c_bsm_solution *solution) {
  c_bsm_info info;
  TRY(check_shape(work, "the result", result, &info));
  if (info.symmetry == C_BSM_SYMMETRIC && type_parts(info.type) == 2)
    return FAIL(C_ACC_ERROR_ARGUMENT,
                "the result is complex and symmetric; make it Hermitian or general");
  return solution ? input_check_size("solution", solution) : C_ACC_SUCCESS;
}

c_acc_status result_write(struct work *work, struct scaled found, c_bsm_matrix result,
                          c_bsm_solution *solution) {
  TRY(work_scale(work, found.matrix, found.unit));
  TRY(c_bsm_copy(found.matrix, result, work->stream));
  TRY(c_acc_stream_synchronize(work->stream));
  work->solution.seconds = work_seconds(work);
  if (!solution) return C_ACC_SUCCESS;
  return input_write_struct("solution", solution, &work->solution, sizeof work->solution);
}
