/* Fetches the blocks of B that a rank's rows of A need, and multiplies with them. A stage takes
 * some stripes of B's columns, so no block is fetched twice, and the filter sees whole rows and
 * sums. The blocks of the next stage travel while those of this one are multiplied. */
#ifndef BSM_STAGES_H
#define BSM_STAGES_H

#include "requests.h"
#include "share.h"

/* `share` has whole rows of A, all of C's old blocks that this rank computes, and nothing of B yet.
 * The result has the sizes of C. */
c_acc_status multiply_in_stages(struct runner *runner, struct share share, const struct matrix *b,
                                const struct requests *requests, struct placement placement,
                                c_bsm_report *report, struct storage *result);

#endif
