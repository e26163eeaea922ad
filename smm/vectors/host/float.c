#define HOST_LOOPS loops_for_float
#define REAL float
#define REAL_BYTES 4
#define PARTS 1
#include "loops.h"
