#include "sum.h"

#ifdef __x86_64__
#  include <immintrin.h>

typedef double real;
typedef __m512d vector;
#  define MULTIPLY_ADD _mm512_fmadd_pd
#  define BROADCAST _mm512_set1_pd
#  include "avx512.h"

void kernel_avx512_double(struct sum *sum) { add_patches(sum); }
#endif
