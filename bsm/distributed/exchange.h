/* Sends listed blocks to other ranks. The blocks stay on the device, and the host sees only how
 * many go where. */
#ifndef BSM_EXCHANGE_H
#define BSM_EXCHANGE_H

#include "bsm/algebra/terms.h"
#include "bsm/kernels/routing.h"
#include "bsm/ranks/traffic.h"

#define EXCHANGE_KERNELS                                                                           \
  (PATTERN_KERNELS | KERNEL_BIT(LINE_UP) | KERNEL_BIT(PICK) | KERNEL_BIT(GATHER))

struct stretch {
  int64_t first, end;
};

struct parcels {
  const struct matrix *shape;
  struct linked_blocks list; /* without b_links */
  const void *values;        /* that the links lead into */
  const int32_t *items; /* in device memory: the list's blocks in the order of sending; or NULL */
  const struct stretch *stretches; /* of that order, for each rank; they may overlap */
};

struct exchange {
  const struct matrix *shape;
  struct traffic traffic;
  struct storage sent, arrived; /* without row starts; what arrives is in the order of the ranks */
};

/* How the call's ranks number each other, with a team for each and one stage. */
routing routing_of(const struct call *call);

/* Turns the starts of each key, in host memory, into the stretches of each rank. */
c_acc_status stretches_of_keys(struct call *call, const int64_t *starts,
                               struct stretch **stretches);

/* Sets places[i] = array[places[i]]. `places` is in pinned memory, and `array` on the device. */
c_acc_status pick(struct runner *runner, const int64_t *array, int64_t *places, int count);

/* Copies the blocks into messages, frees all else that was allocated since holding_count was
 * `mark`, and starts the traffic. If that succeeds, traffic_finish must follow. */
c_acc_status exchange_start(struct runner *runner, const struct parcels *parcels, size_t mark,
                            struct exchange *exchange);

/* Frees all but what has arrived, and gives that its offsets. */
c_acc_status exchange_collect(struct runner *runner, struct exchange *exchange);

/* Finishes the traffic, and makes a storage of what has arrived. A block that comes from several
 * ranks is summed in their order. Of all since `mark`, only the storage is left. */
c_acc_status exchange_store(struct runner *runner, struct exchange *exchange, size_t mark,
                            struct storage *storage);

/* Copies block i of `from` to to->offsets[i] + shift. Unless `places` is NULL, it takes
 * to->offsets[places[i]] instead. */
c_acc_status gather(struct runner *runner, const struct matrix *shape, const struct storage *from,
                    const int32_t *places, const struct storage *to, int64_t shift);

#endif
