#include "microkernel.h"

#ifdef __x86_64__
typedef float real;
#  define VECTOR_BYTES 32
#  include "patches.h"

void microkernel_complete_avx2_float(struct microkernel *microkernel) { use_patches(microkernel); }
#endif
