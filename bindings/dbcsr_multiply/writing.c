#include "writing.h"

#include "common/arithmetic.h"
#include "common/status.h"

#include <inttypes.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

static bool takes_position(const struct writing *writing, int32_t row, int32_t column) {
  if (writing->symmetry == 'N') return true;
  return writing->unfolding == AS_CHECKERBOARD ? is_on_checkerboard(row, column) : row <= column;
}

static bool takes(const struct writing *writing, const struct block_list *list, int64_t block) {
  return takes_position(writing, list->rows[block], list->columns[block]) &&
         (!writing->drops_empty_blocks || block_elements(list, block));
}

static bool is_mirrored(const struct writing *writing, const struct block_list *list,
                        int64_t block) {
  return writing->symmetry != 'N' && list->rows[block] > list->columns[block];
}

int writing_owner(const struct writing *writing, int32_t row, int32_t column) {
  return takes_position(writing, row, column) ? c_bsm_dbcsr_owner(writing->matrix, row, column)
                                              : -1;
}

c_acc_status writing_prepare(struct writing *writing, const struct download *download) {
  const struct block_list *list = &download->blocks;
  writing->rows = new_array(3 * list->count, sizeof *writing->rows);
  if (!writing->rows) return FAIL_NO_HOST_MEMORY();
  writing->columns = writing->rows + list->count;
  writing->places = writing->columns + list->count;
  int64_t elements = 0, largest_mirrored = 0;
  for (int64_t i = 0; i < list->count; ++i) {
    if (!takes(writing, list, i)) continue;
    const bool mirrors = is_mirrored(writing, list, i);
    writing->rows[writing->blocks] = mirrors ? list->columns[i] : list->rows[i];
    writing->columns[writing->blocks] = mirrors ? list->rows[i] : list->columns[i];
    writing->places[writing->blocks++] = (int32_t)MIN(elements + 1, INT32_MAX);
    elements += block_elements(list, i);
    if (mirrors) largest_mirrored = MAX(largest_mirrored, block_elements(list, i));
  }
  if (elements >= INT32_MAX)
    return FAIL(C_ACC_ERROR_UNSUPPORTED,
                "the result has %" PRId64 " elements on one rank, and DBCSR counts only to %d",
                elements, INT32_MAX);
  writing->elements = (int32_t)elements;
  writing->spare_bytes = (size_t)(largest_mirrored * type_bytes(list->shape.type));
  if (!writing->spare_bytes) return C_ACC_SUCCESS;
  writing->spare_blocks = new_array(omp_get_max_threads(), writing->spare_bytes);
  return writing->spare_blocks ? C_ACC_SUCCESS : FAIL_NO_HOST_MEMORY();
}

/* DBCSR's large arrays come fresh from the system. In small pages, their page faults take longer
 * than their transfer. */
static void ask_for_huge_pages(char *data, size_t bytes) {
  if (bytes < 4 * (size_t)HUGE_PAGE_BYTES) return;
  const size_t skipped = -(uintptr_t)data % HUGE_PAGE_BYTES;
  madvise(data + skipped, (bytes - skipped) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
}

static int64_t data_bytes(const struct writing *writing, const struct block_list *list) {
  return (int64_t)writing->elements * type_bytes(list->shape.type);
}

static void mirror_lower_blocks(const struct writing *writing, const struct block_list *list) {
  const c_bsm_shape *shape = &list->shape;
#pragma omp parallel for schedule(dynamic, 64) num_threads(team_for_copy(data_bytes(writing, list)))
  for (int64_t i = 0; i < list->count; ++i) {
    if (!list->values[i] || !is_mirrored(writing, list, i)) continue;
    char *spare = writing->spare_blocks + (size_t)omp_get_thread_num() * writing->spare_bytes;
    memcpy(spare, list->values[i], (size_t)block_bytes(list, i));
    mirror_block(shape->type, writing->symmetry, spare, shape->row_sizes[list->rows[i]],
                 shape->column_sizes[list->columns[i]], list->values[i]);
  }
}

c_acc_status writing_store(const struct writing *writing, struct download *download) {
  struct block_list *list = &download->blocks;
  const int64_t element_bytes = type_bytes(list->shape.type);
  char *data = c_bsm_dbcsr_rebuild(writing->matrix, writing->blocks, writing->rows,
                                   writing->columns, writing->places, writing->elements);
  ask_for_huge_pages(data, (size_t)data_bytes(writing, list));
  for (int64_t i = 0, taken = 0; i < list->count; ++i)
    list->values[i] = data && takes(writing, list, i)
                          ? data + (writing->places[taken++] - 1) * element_bytes
                          : NULL;
  const c_acc_status status = download_values(download);
  if (writing->spare_blocks) mirror_lower_blocks(writing, list);
  c_bsm_dbcsr_finish(writing->matrix);
  return status;
}

void writing_free(const struct writing *writing) {
  free(writing->rows);
  free(writing->spare_blocks);
}
