#define MULTIPLY_TILE multiply_double_tile
typedef double real;
#include "blocks.h"
