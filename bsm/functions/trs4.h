/* Niklasson's trace-resetting purification of fourth order. */
#ifndef BSM_FUNCTIONS_TRS4_H
#define BSM_FUNCTIONS_TRS4_H

#include "work.h"

struct purification {
  c_bsm_matrix hamiltonian; /* in an orthonormal basis */
  int64_t occupied;         /* states, from 0 to the number of rows */
  double energy_unit;       /* that takes an eigenvalue to the client's units, for messages */
  double noise;             /* in the Hamiltonian, relative to its norm */
};

/* Makes a temporary matrix with the projector on the occupied states. */
c_acc_status trs4(struct work *work, const struct purification *task, c_bsm_matrix *projector);

#endif
