/* The relay stands between a program and its library's multiplication. It gives each product either
 * to c_bsm or back to the library, and keeps the statistics and the check for both bindings. */
#ifndef RELAY_RELAY_H
#define RELAY_RELAY_H

#include "library.h"

/* What the relay needs in order to choose. It must be quick to find. */
struct request {
  const struct library *library;
  void *call;
  void *c;
  struct ranks ranks; /* a count of 1 if they cannot be found */
  /* NULL, or a string literal that says why c_bsm cannot serve it. The rest is then unused. */
  const char *obstacle;
  c_bsm_shape a, b; /* only their sizes are read */
  bool is_a_transposed;
  int64_t a_blocks, b_blocks; /* on this rank, with the mirror images of a symmetric matrix's */
};

/* Sets C to the product in one way or the other, and returns the flops as `multiply` does. All
 * ranks call it. */
int64_t relay(const struct request *request);

/* Prints the latest error as the reason for handing products back, unless one was printed before.
 * A preloaded library has no other way to tell its user. */
void relay_warn(const struct library *library);

#endif
