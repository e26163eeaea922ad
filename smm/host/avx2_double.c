#include "microkernel.h"

#ifdef __x86_64__
typedef double real;
#  define VECTOR_BYTES 32
#  include "patches.h"

void microkernel_complete_avx2_double(struct microkernel *microkernel) { use_patches(microkernel); }
#endif
