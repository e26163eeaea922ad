/* The kernels for processors without AVX2 are here too: libxsmm's, and plain loops. */
#include "kernel.h"

#include "common/host/processor.h"
#include "common/host/xsmm.h"
#include "vectorised.h"

enum { MOST_SHAPES = 1024 }; /* that libxsmm may generate code for, which it keeps for ever */

/* Four steps of k at a time save most loads and stores of the sums. */
#define DEFINE_LOOPS(name, real)                                                                   \
  VECTORISED static void name(struct sum *sum) {                                                   \
    const ptrdiff_t height = sum->height, stride = sum->stride;                                    \
    for (ptrdiff_t j = 0; j < sum->width; ++j)                                                     \
      for (const struct term *term = sum->terms; term < sum->terms + sum->count; ++term) {         \
        typedef real number;                                                                       \
        number *restrict c = (number *)sum->sums + j * stride;                                     \
        const number *a = (const number *)term->a;                                                 \
        const number *b = (const number *)term->b + j * term->b_stride, *end = b + term->depth;    \
        for (; end - b >= 4; b += 4, a += 4 * stride)                                              \
          for (ptrdiff_t i = 0; i < height; ++i)                                                   \
            c[i] += (a[i] * b[0] + a[i + stride] * b[1]) +                                         \
                    (a[i + 2 * stride] * b[2] + a[i + 3 * stride] * b[3]);                         \
        for (; b < end; ++b, a += stride)                                                          \
          for (ptrdiff_t i = 0; i < height; ++i) c[i] += a[i] * b[0];                              \
      }                                                                                            \
  }

DEFINE_LOOPS(add_floats_by_loops, float)
DEFINE_LOOPS(add_doubles_by_loops, double)

/* One call of libxsmm takes a run of terms of one shape. */
static void add_by_libxsmm(bool is_single, const struct sum *sum) {
  const struct term *end = sum->terms + sum->count;
  for (struct sum run = *sum; run.terms < end; run.terms += run.count) {
    const struct term *first = run.terms;
    const char *a[MOST_TERMS], *b[MOST_TERMS];
    run.count = 0;
    for (const struct term *term = first;
         term < end && term->depth == first->depth && term->b_stride == first->b_stride; ++term) {
      a[run.count] = term->a;
      b[run.count++] = term->b;
    }
    const xsmm_code code =
        xsmm_dispatch((struct xsmm_shape){is_single, false, run.height, run.width, first->depth,
                                          (int)run.stride, first->b_stride, (int)run.stride});
    if (code)
      xsmm_run(code, a, b, (unsigned)run.count, run.sums);
    else
      (is_single ? add_floats_by_loops : add_doubles_by_loops)(&run);
  }
}

static void add_floats_by_libxsmm(struct sum *sum) { add_by_libxsmm(true, sum); }

static void add_doubles_by_libxsmm(struct sum *sum) { add_by_libxsmm(false, sum); }

static int64_t count_sizes(const struct partition *partition) {
  if (partition->smallest == partition->largest) return 1;
  uint8_t seen[C_SMM_MAX_EDGE / 8 + 1] = {0};
  int64_t count = 0;
  for (const int32_t *size = partition->sizes; size < partition->sizes + partition->count; ++size) {
    if (seen[*size / 8] >> *size % 8 & 1) continue;
    seen[*size / 8] |= (uint8_t)(1 << *size % 8);
    ++count;
  }
  return count;
}

struct kernel kernel_choose(const struct product *product) {
  const bool is_single = type_is_single(product->type);
#ifdef __x86_64__
  if (processor_has_avx512())
    return (struct kernel){is_single ? kernel_avx512_float : kernel_avx512_double, 4 * 64, 8};
  if (processor_has_avx2())
    return (struct kernel){is_single ? kernel_avx2_float : kernel_avx2_double, 3 * 32, 5};
#endif
  const int64_t shapes =
      count_sizes(product->a.rows) * count_sizes(product->b.rows) * count_sizes(product->b.columns);
  kernel_function *const by_libxsmm = is_single ? add_floats_by_libxsmm : add_doubles_by_libxsmm;
  kernel_function *const by_loops = is_single ? add_floats_by_loops : add_doubles_by_loops;
  return (struct kernel){shapes <= MOST_SHAPES ? by_libxsmm : by_loops, 4 * 64, 8};
}
