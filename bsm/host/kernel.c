/* The kernels for processors without AVX-512: libxsmm's, or else plain loops. */
#include "kernel.h"

#include "common/host/dense.h"

static void add_by_loops(c_smm_type type, const struct sum *sum) {
  const ptrdiff_t real = type_bytes(type);
  for (const struct term *term = sum->terms; term < sum->terms + sum->count; ++term)
    for (ptrdiff_t j = 0; j < sum->width; ++j)
      for (ptrdiff_t k = 0; k < term->depth; ++k)
        dense_add_multiple(type, sum->sums + j * sum->stride * real,
                           term->b + (k + j * term->b_stride) * real,
                           term->a + k * sum->stride * real, (size_t)sum->height);
}

static void add_floats_by_loops(struct sum *sum) { add_by_loops(C_SMM_FLOAT, sum); }

static void add_doubles_by_loops(struct sum *sum) { add_by_loops(C_SMM_DOUBLE, sum); }

kernel_function *kernel_choose(const struct product *product) {
  const bool is_single = type_is_single(product->type);
  kernel_function *kernel = kernel_avx512(is_single);
  if (kernel) return kernel;
  return is_single ? add_floats_by_loops : add_doubles_by_loops;
}
