#include "microkernel.h"

#ifdef __x86_64__
typedef double real;
#  define VECTOR_BYTES 64
#  include "patches.h"

void microkernel_complete_avx512_double(struct microkernel *microkernel) {
  use_patches(microkernel);
}
#endif
