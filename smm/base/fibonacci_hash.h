#ifndef SMM_FIBONACCI_HASH_H
#define SMM_FIBONACCI_HASH_H

#include <stdint.h>

/* A hash of so many bits, in one multiplication. It spreads evenly spaced keys well. */
static inline uint64_t fibonacci_hash(uint64_t key, int bits) {
  return key * 0x9e3779b97f4a7c15 >> (64 - bits);
}

#endif
