#include "sum.h"

#ifdef __x86_64__
typedef double real;
#  define VECTOR_BYTES 32
#  include "patches.h"

void kernel_avx2_double(struct sum *sum) { add_patches(sum); }
#endif
