#define HOST_LAUNCH launch_complex_double
#define REAL double
#define REAL_BYTES 8
#define PARTS 2
#include "kernels.h"
