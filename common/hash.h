/* Hashes that are the same in every process. They are no defence against an attacker. */
#ifndef COMMON_HASH_H
#define COMMON_HASH_H

#include <stdint.h>
#include <string.h>

#define HASH_STEP 0x9e3779b97f4a7c15 /* between two states of SplitMix64 */

/* The last step of SplitMix64. */
static inline uint64_t hash_mix(uint64_t bits) {
  bits += HASH_STEP;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

/* Uniform in [0, 1). */
static inline double hash_to_fraction(uint64_t bits) {
  return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

/* Continues `hash` with more bytes. */
static inline uint64_t hash_of(uint64_t hash, const void *data, size_t bytes) {
  for (size_t at = 0; at < bytes; at += sizeof(uint64_t)) {
    uint64_t word = 0;
    memcpy(&word, (const char *)data + at, bytes - at < sizeof word ? bytes - at : sizeof word);
    hash = hash_mix(hash ^ word);
  }
  return hash_mix(hash ^ bytes);
}

#endif
