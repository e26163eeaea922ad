#include "sum.h"

#ifdef __x86_64__
typedef float real;
#  define VECTOR_BYTES 32
#  include "patches.h"

void kernel_avx2_float(struct sum *sum) { add_patches(sum); }
#endif
