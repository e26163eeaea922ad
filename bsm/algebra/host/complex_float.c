#define HOST_LAUNCH launch_complex_float
#define REAL float
#define REAL_BYTES 4
#define PARTS 2
#include "kernels.h"
