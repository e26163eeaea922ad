#include "sum.h"

#ifdef __x86_64__
#  include <immintrin.h>

typedef float real;
typedef __m512 vector;
#  define MULTIPLY_ADD _mm512_fmadd_ps
#  define BROADCAST _mm512_set1_ps
#  include "avx512.h"

void kernel_avx512_float(struct sum *sum) { add_patches(sum); }
#endif
