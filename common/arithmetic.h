#ifndef COMMON_ARITHMETIC_H
#define COMMON_ARITHMETIC_H

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define DIVIDE_UP(a, b) (((a) + (b)-1) / (b))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* The size of the fewest equal parts, of at most `most`, that cover `total`. */
static inline int even_part(int total, int most) {
  return DIVIDE_UP(total, DIVIDE_UP(total, MAX(1, most)));
}

#endif
