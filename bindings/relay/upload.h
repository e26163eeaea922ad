#ifndef RELAY_UPLOAD_H
#define RELAY_UPLOAD_H

#include "block_list.h"
#include "ranks.h"

enum content { WITH_VALUES, WITH_ZEROS };

/* Makes a matrix on the selected device from the lists of all ranks. The caller destroys it even if
 * the call fails. */
c_acc_status upload(const struct ranks *ranks, const struct block_list *list, enum content content,
                    c_bsm_matrix *matrix);

#endif
