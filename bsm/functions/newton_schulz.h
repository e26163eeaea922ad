/* The scaled Newton-Schulz iteration, which drives all singular values of its iterate to 1. */
#ifndef BSM_FUNCTIONS_NEWTON_SCHULZ_H
#define BSM_FUNCTIONS_NEWTON_SCHULZ_H

#include "work.h"

/* Makes a temporary Z with Z^H S Z = I. It is the inverse square root of S, but Hermitian only up
 * to the noise, and so is stored whole. `name` is that of S in messages. */
c_acc_status inverse_factor(struct work *work, const char *name, c_bsm_matrix s, c_bsm_matrix *z);

/* Makes a temporary matrix with the sign of A. */
c_acc_status matrix_sign(struct work *work, c_bsm_matrix a, c_bsm_matrix *sign);

#endif
