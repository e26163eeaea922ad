/* A line is a block row or a block column of the result. The lines are put in an order, and cut
 * into groups of neighbours. A group of rows and a group of columns make a tile. */
#ifndef BSM_HOST_GROUPS_H
#define BSM_HOST_GROUPS_H

#include "bsm/base/matrix.h"
#include "team.h"

/* A line's lane is its place in its group. */
enum { LANE_BITS = 5, LANES = 1 << LANE_BITS };

struct groups {
  int32_t count;
  int32_t *starts;        /* of each group in `lines`, and then the number of lines */
  int32_t *lines, *sizes; /* in the order */
  uint32_t *seats;        /* by line: group * LANES + lane */
};

/* The sizes in a group add up to at most `edge`, unless it is a single line. `order` may be NULL.
 */
c_acc_status groups_make(const struct team *team, const struct partition *partition,
                         const struct order *order, int edge, struct groups *groups);

#endif
