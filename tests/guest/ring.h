/* A Hamiltonian of any size whose band energy is known: a ring of levels at -1 and 1 by turns, with
 * couplings of 1/2. Its eigenvalues are +-sqrt(1 + cos(k)^2). */
#ifndef TESTS_GUEST_RING_H
#define TESTS_GUEST_RING_H

#include "tests/bsm/sparse.h"

/* Its blocks have the sizes 5, 7 and 6, `cycles` times over. */
struct sizes ring_sizes(int cycles);

struct sparse ring_hamiltonian(struct sizes sizes);

/* Finds the density matrix at half filling, with twice the identity as the overlap. It fails unless
 * the band energy, the trace and the idempotency are right. */
void ring_purify(const struct sparse *hamiltonian, c_acc_stream stream);

#endif
