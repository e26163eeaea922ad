/* Chooses how ranks divide a product, by the elements that each way would send. docs/mpi.md has the
 * formulas. Every rank comes to the same choice. */
#ifndef BSM_SCHEMES_H
#define BSM_SCHEMES_H

#include "bsm/base/product.h"

/* In elements, of all ranks together. */
struct volumes {
  int ranks;
  double a, b;       /* of the full matrices */
  double c;          /* a guess, and never too low for a nearly full one */
  double c_trips;    /* 2 if C's old blocks must go to where the new ones are computed; else 1 */
  double share_of_c; /* a guess for what one rank makes of C if k is divided */
};

struct volumes volumes_of(const struct product *product, int ranks);

/* Whether C is so small that dividing k can hardly lose. */
bool is_long_in_depth(const struct volumes *volumes);

struct scheme {
  c_bsm_scheme kind;
  int teams;
};

/* `fetched` is what C_BSM_SCHEME_ROWS would send, and `room` what a rank may hold of A. */
struct scheme scheme_for(const struct volumes *volumes, double fetched, double room);

#endif
