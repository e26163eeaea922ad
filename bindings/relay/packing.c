#include "packing.h"

#include "common/arithmetic.h"
#include "common/status.h"

#include <string.h>

enum {
  /* There are two sizes of chunk, so that the pool has them and a short transfer still overlaps. */
  SMALL_CHUNK_BYTES = 4 << 20,
  LARGE_CHUNK_BYTES = 16 << 20,
  SLICE_BYTES = 128 << 10 /* that a thread copies at once, however large the blocks are */
};

enum direction { GATHER, SCATTER };

/* The last block that begins at or before the element. */
static int64_t block_at(const struct packing *packing, int64_t element) {
  int64_t low = 0, high = packing->list->count;
  while (high - low > 1) {
    const int64_t middle = low + (high - low) / 2;
    if (packing->offsets[middle] <= element)
      low = middle;
    else
      high = middle;
  }
  return low;
}

/* `slice` holds the array's bytes from `first` to `end`. */
static void copy_slice(const struct packing *packing, enum direction direction, char *slice,
                       int64_t first, int64_t end) {
  const int64_t element_bytes = type_bytes(packing->list->shape.type);
  for (int64_t at = first, block = block_at(packing, first / element_bytes); at < end; ++block) {
    const int64_t skipped = at - packing->offsets[block] * element_bytes;
    const int64_t bytes = MIN(end, packing->offsets[block + 1] * element_bytes) - at;
    char *values = packing->list->values[block], *packed = slice + (at - first);
    if (values && direction == GATHER) memcpy(packed, values + skipped, (size_t)bytes);
    if (values && direction == SCATTER) memcpy(values + skipped, packed, (size_t)bytes);
    at += bytes;
  }
}

static void copy_in_parallel(const struct packing *packing, enum direction direction, char *part,
                             int64_t first, int64_t end) {
  /* Neighbouring slices go to one thread, so that two rarely wait for the same fresh huge page. */
#pragma omp parallel for schedule(static) num_threads(team_for_copy(end - first))
  for (int64_t at = first; at < end; at += SLICE_BYTES)
    copy_slice(packing, direction, part + (at - first), at, MIN(end, at + SLICE_BYTES));
}

bool device_is_host(void) {
  c_acc_device_info info = {.size = sizeof info};
  return c_acc_device_query(C_ACC_SELECTED, &info) == C_ACC_SUCCESS &&
         info.language == C_ACC_LANGUAGE_HOST;
}

c_acc_status packing_open_ring(struct packing *packing) {
  if (device_is_host()) return C_ACC_SUCCESS;
  const bool is_long = packing_bytes(packing) >= 8 * (int64_t)LARGE_CHUNK_BYTES;
  packing->chunk_bytes = is_long ? LARGE_CHUNK_BYTES : SMALL_CHUNK_BYTES;
  for (int i = 0; i < RING_CHUNKS; ++i)
    TRY(c_acc_event_create(C_ACC_SELECTED, 0, &packing->is_moved[i]));
  return c_acc_memory_allocate(C_ACC_MEMORY_PINNED, (size_t)(RING_CHUNKS * packing->chunk_bytes),
                               NULL, (void **)&packing->ring);
}

void packing_close_ring(const struct packing *packing) {
  for (int i = 0; i < RING_CHUNKS; ++i) c_acc_event_destroy(packing->is_moved[i]);
  c_acc_memory_free(packing->ring, NULL);
}

/* The array's bytes from `first` to `end`, and their place in the ring. */
struct chunk {
  int64_t first, end;
  char *pinned;
  c_acc_event is_moved;
};

static struct chunk chunk_at(const struct packing *packing, int64_t first) {
  const int64_t place = first / packing->chunk_bytes % RING_CHUNKS;
  return (struct chunk){first, MIN(first + packing->chunk_bytes, packing_bytes(packing)),
                        packing->ring + place * packing->chunk_bytes, packing->is_moved[place]};
}

c_acc_status packing_gather(const struct packing *packing, char *array) {
  const int64_t bytes = packing_bytes(packing);
  if (!packing->ring) {
    copy_in_parallel(packing, GATHER, array, 0, bytes);
    return C_ACC_SUCCESS;
  }
  for (int64_t at = 0; at < bytes; at += packing->chunk_bytes) {
    const struct chunk chunk = chunk_at(packing, at);
    TRY(c_acc_event_synchronize(chunk.is_moved));
    copy_in_parallel(packing, GATHER, chunk.pinned, at, chunk.end);
    TRY(c_acc_copy_to_device(array + at, chunk.pinned, (size_t)(chunk.end - at), NULL));
    TRY(c_acc_event_record(chunk.is_moved, NULL));
  }
  return C_ACC_SUCCESS;
}

static c_acc_status request(const struct chunk chunk, const char *array) {
  TRY(c_acc_copy_to_host(chunk.pinned, array + chunk.first, (size_t)(chunk.end - chunk.first),
                         NULL));
  return c_acc_event_record(chunk.is_moved, NULL);
}

c_acc_status packing_scatter(const struct packing *packing, const char *array) {
  const int64_t bytes = packing_bytes(packing), step = packing->chunk_bytes;
  if (!packing->ring) {
    TRY(c_acc_stream_synchronize(NULL));
    copy_in_parallel(packing, SCATTER, (char *)array, 0, bytes);
    return C_ACC_SUCCESS;
  }
  for (int64_t at = 0, requested = 0; at < bytes; at += step) {
    for (; requested < MIN(at + RING_CHUNKS * step, bytes); requested += step)
      TRY(request(chunk_at(packing, requested), array));
    const struct chunk chunk = chunk_at(packing, at);
    TRY(c_acc_event_synchronize(chunk.is_moved));
    copy_in_parallel(packing, SCATTER, chunk.pinned, at, chunk.end);
  }
  return C_ACC_SUCCESS;
}
