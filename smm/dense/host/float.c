#define MULTIPLY_TILE multiply_float_tile
typedef float real;
#include "blocks.h"
