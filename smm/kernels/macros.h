/* The small macros that all kernels use. */
#ifndef SMM_KERNELS_MACROS_H
#define SMM_KERNELS_MACROS_H

#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define DIVIDE_UP(a, b) (((a) + (b)-1) / (b))

#endif
