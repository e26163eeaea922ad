#define HOST_LOOPS loops_for_double
#define REAL double
#define REAL_BYTES 8
#define PARTS 1
#include "loops.h"
