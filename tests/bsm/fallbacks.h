/* A fast kernel that fails its self-check is replaced by a simpler one. The results are then still
 * right, and only the library's log tells that the fast kernel is broken. */
#ifndef TESTS_BSM_FALLBACKS_H
#define TESTS_BSM_FALLBACKS_H

/* The number of kernels that were replaced since the last call. */
int take_fallbacks(void);

#endif
