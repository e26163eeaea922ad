/* Copies between the scattered blocks of a list, and one array in which they follow each other. */
#ifndef RELAY_PACKING_H
#define RELAY_PACKING_H

#include "block_list.h"

enum { RING_CHUNKS = 3 };

struct packing {
  const struct block_list *list; /* a block whose values are NULL is passed over */
  const int64_t *offsets;        /* of each block in the array, in elements, and of its end */
  /* A device's array is reached through a ring of pinned chunks: while the bus moves some of them,
   * all threads copy the blocks of another. The ring is NULL for an array in host memory. */
  char *ring;
  int64_t chunk_bytes;
  c_acc_event is_moved[RING_CHUNKS];
};

/* Whether the selected device's memory is the host's. */
bool device_is_host(void);

/* Prepares for an array in the selected device's memory. */
c_acc_status packing_open_ring(struct packing *packing);

/* Also for a ring that was not opened, or only partly. */
void packing_close_ring(const struct packing *packing);

static inline int64_t packing_bytes(const struct packing *packing) {
  return packing->offsets[packing->list->count] * type_bytes(packing->list->shape.type);
}

/* Both are in the order of the default stream, and are done with the blocks when they return. */
c_acc_status packing_gather(const struct packing *packing, char *array);
c_acc_status packing_scatter(const struct packing *packing, const char *array);

#endif
