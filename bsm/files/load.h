/* From a file to the blocks of a matrix in host memory. This is all of c_bsm_read that needs no
 * device. */
#ifndef BSM_FILES_LOAD_H
#define BSM_FILES_LOAD_H

#include "gather.h"

struct loaded {
  c_smm_type type;
  c_bsm_symmetry symmetry;
  struct sizes sizes[AXIS_COUNT];
  struct gathering blocks;
};

/* Refuses a matrix whose values would take more than `most_bytes`. Destroy it even after an error.
 */
c_acc_status load_file(const c_bsm_file *file, int64_t most_bytes, struct loaded *loaded);
void loaded_destroy(struct loaded *loaded);

#endif
