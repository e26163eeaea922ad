/* Marks a static function whose loops the compiler should vectorise for each kind of x86-64. The
 * loader then picks one version, at a time when ThreadSanitizer cannot yet run. */
#ifndef BSM_HOST_VECTORISED_H
#define BSM_HOST_VECTORISED_H

#include <stdlib.h> /* for __GLIBC__ */

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#  define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#  define VECTORISED
#endif

#endif
