#define HOST_LOOPS loops_for_complex_float
#define REAL float
#define REAL_BYTES 4
#define PARTS 2
#include "loops.h"
