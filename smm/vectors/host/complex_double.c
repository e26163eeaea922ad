#define HOST_LOOPS loops_for_complex_double
#define REAL double
#define REAL_BYTES 8
#define PARTS 2
#include "loops.h"
