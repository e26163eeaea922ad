#define HOST_LAUNCH launch_double
#define REAL double
#define REAL_BYTES 8
#define PARTS 1
#include "kernels.h"
