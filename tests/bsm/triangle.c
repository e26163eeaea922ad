#include "triangle.h"

static void mirror_upper_halves(struct sparse *matrix, c_bsm_symmetry symmetry) {
  const bool is_hermitian = symmetry == C_BSM_HERMITIAN;
  for (const struct block *block = matrix->blocks; block < matrix->blocks + matrix->count;
       ++block) {
    const int64_t edge = block->row == block->column ? matrix->rows.of[block->row] : 0;
    for (int64_t j = 0; j < edge; ++j)
      for (int64_t i = j; i < edge; ++i) {
        const int64_t lower = block->offset + i + j * edge, upper = block->offset + j + i * edge;
        const double complex value = matrix->values[upper];
        matrix->values[lower] = !is_hermitian ? value : i == j ? creal(value) : conj(value);
        if (matrix->tolerances) matrix->tolerances[lower] = matrix->tolerances[upper];
      }
  }
}

static void append(struct sparse *to, const struct sparse *from, int64_t at) {
  const struct block block = from->blocks[at];
  memcpy(sparse_add(to, block.row, block.column), from->values + block.offset,
         (size_t)block_elements(from, at) * sizeof *from->values);
}

void sparse_keep_triangle(struct sparse *matrix, c_bsm_symmetry symmetry) {
  if (symmetry == C_BSM_GENERAL) return;
  struct sparse kept = sparse_empty(matrix->type, matrix->rows, matrix->columns);
  kept.symmetry = symmetry;
  for (int64_t at = 0; at < matrix->count; ++at)
    if (matrix->blocks[at].row <= matrix->blocks[at].column) append(&kept, matrix, at);
  mirror_upper_halves(&kept, symmetry);
  sparse_destroy(matrix);
  *matrix = kept;
}

struct sparse sparse_ring(c_smm_type type, struct sizes sizes, c_bsm_symmetry symmetry) {
  enum { STEP = 23 }; /* along the ring, from one row to the next */
  struct sparse ring = sparse_empty(type, sizes, sizes);
  uint64_t random = 1;
  for (int row = 0; row < sizes.count; ++row)
    for (int column = row; column < sizes.count; ++column)
      if (((column - row) * STEP + 2) % sizes.count <= 4) sparse_add(&ring, row, column);
  for (int64_t i = 0; i < ring.elements; ++i) ring.values[i] = random_value(type, true, &random);
  sparse_keep_triangle(&ring, symmetry);
  return ring;
}

struct sparse sparse_unfold(const struct sparse *matrix) {
  if (matrix->symmetry == C_BSM_GENERAL) return sparse_apply(matrix, C_BSM_NONE);
  SCOPED struct sparse images = sparse_apply(matrix, mirroring_of(matrix->symmetry));
  struct sparse full = sparse_empty(matrix->type, matrix->rows, matrix->columns);
  int64_t image = 0, stored = 0;
  for (int32_t row = 0; row < matrix->rows.count; ++row) {
    for (; image < images.count && images.blocks[image].row == row; ++image)
      if (images.blocks[image].column != row) append(&full, &images, image);
    for (; stored < matrix->count && matrix->blocks[stored].row == row; ++stored)
      append(&full, matrix, stored);
  }
  return full;
}

static bool is_exactly_symmetric(const struct sparse *triangle) {
  SCOPED struct sparse mirrored = sparse_apply(triangle, C_BSM_NONE);
  sparse_keep_triangle(&mirrored, triangle->symmetry);
  return sparse_matches(triangle, &mirrored);
}

bool triangle_matches(const struct sparse *found, struct sparse *wanted) {
  if (!is_exactly_symmetric(found)) return false;
  SCOPED struct sparse full = sparse_unfold(found);
  mirror_upper_halves(wanted, found->symmetry);
  for (int64_t at = 0; at < found->count + wanted->count; ++at) {
    const struct block block =
        at < found->count ? found->blocks[at] : wanted->blocks[at - found->count];
    if (sparse_agrees_at(&full, wanted, block.row, block.column) ||
        sparse_agrees_at(&full, wanted, block.column, block.row))
      continue;
    print_error("neither the block at (%d, %d) nor its mirror image is right\n", block.row,
                block.column);
    return false;
  }
  return true;
}
