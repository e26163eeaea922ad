#define HOST_LAUNCH launch_float
#define REAL float
#define REAL_BYTES 4
#define PARTS 1
#include "kernels.h"
