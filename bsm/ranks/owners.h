/* Chooses the distribution of a matrix. The ranks keep it, at least until the call ends. */
#ifndef BSM_OWNERS_H
#define BSM_OWNERS_H

#include "embedding.h"

/* For a matrix with the sizes and symmetry of `shape`, whose blocks lie anywhere. It keeps the
 * latest distribution for these block sizes if that is about as good as it was. */
c_acc_status owners_for_pattern(struct call *call, const struct matrix *shape,
                                struct pattern pattern, struct distribution **chosen);

#endif
