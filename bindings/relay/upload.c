#include "upload.h"

#include "common/arithmetic.h"
#include "common/status.h"
#include "packing.h"

#include <stdlib.h>

/* What c_bsm_set reads, and the memory that is held for it. */
struct source {
  c_bsm_input input;
  int64_t *offsets;
  void *on_host, *on_device;
};

/* On the host, c_bsm_set reads no more than the blocks themselves. It can then take them where they
 * are, as parts of one array that spans them all, if they are whole elements apart. */
static bool span_blocks(const struct block_list *list, struct source *source) {
  const uintptr_t element_bytes = (uintptr_t)type_bytes(list->shape.type);
  uintptr_t low = UINTPTR_MAX, top = 0, skew = 0;
#pragma omp parallel for reduction(min : low) reduction(max : top, skew) num_threads(team_for(list))
  for (int64_t i = 0; i < list->count; ++i) {
    const uintptr_t address = (uintptr_t)list->values[i];
    const uintptr_t bytes = (uintptr_t)block_bytes(list, i);
    if (!bytes) continue;
    low = MIN(low, address);
    top = MAX(top, address + bytes);
    skew = MAX(skew, address & (element_bytes - 1));
  }
  if (!top || skew) return false;
  const int shift = __builtin_ctzl(element_bytes);
#pragma omp parallel for num_threads(team_for(list))
  for (int64_t i = 0; i < list->count; ++i)
    source->offsets[i] =
        block_elements(list, i) ? (int64_t)(((uintptr_t)list->values[i] - low) >> shift) : 0;
  source->input.offsets = source->offsets;
  source->input.values = (const void *)low;
  source->input.elements = (int64_t)((top - low) >> shift);
  return true;
}

static c_acc_status pack_on_host(const struct packing *packing, struct source *source) {
  source->input.values = source->on_host = new_array(packing_bytes(packing), 1);
  return source->on_host ? packing_gather(packing, source->on_host) : FAIL_NO_HOST_MEMORY();
}

/* The blocks stay in the list's order: the device sorts them much faster than the host could. */
static c_acc_status pack_on_device(struct packing *packing, struct source *source) {
  TRY(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, (size_t)packing_bytes(packing), NULL,
                            &source->on_device));
  source->input.values = source->on_device;
  source->input.value_memory = C_BSM_DEVICE;
  c_acc_status status = packing_open_ring(packing);
  if (status == C_ACC_SUCCESS) status = packing_gather(packing, source->on_device);
  packing_close_ring(packing);
  return status;
}

static c_acc_status give_values(const struct ranks *ranks, const struct block_list *list,
                                struct source *source) {
  int64_t *offsets = source->offsets = new_array(list->count + 1, sizeof *offsets);
  if (!offsets) return FAIL_NO_HOST_MEMORY();
  const bool is_alone = ranks->count == 1, is_host = device_is_host();
  if (is_alone && is_host && span_blocks(list, source)) return C_ACC_SUCCESS;

  offsets[0] = 0;
  for (int64_t i = 0; i < list->count; ++i) offsets[i + 1] = offsets[i] + block_elements(list, i);
  source->input.elements = offsets[list->count];
  struct packing packing = {.list = list, .offsets = offsets};
  return is_alone && !is_host ? pack_on_device(&packing, source) : pack_on_host(&packing, source);
}

c_acc_status upload(const struct ranks *ranks, const struct block_list *list, enum content content,
                    c_bsm_matrix *matrix) {
  TRY(ranks_create_matrix(ranks, &list->shape, matrix));
  struct source source = {.input = {.size = sizeof source.input,
                                    .count = list->count,
                                    .rows = list->rows,
                                    .columns = list->columns}};
  c_acc_status status = C_ACC_SUCCESS;
  if (content == WITH_VALUES && list->count) status = give_values(ranks, list, &source);
  status = ranks_agree(ranks, status);
  if (status == C_ACC_SUCCESS) status = c_bsm_set(*matrix, &source.input, NULL);
  free(source.offsets);
  free(source.on_host);
  c_acc_memory_free(source.on_device, NULL);
  return status;
}
