#include "blocks.h"

#include "common/status.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>

c_bsm_shape shape_of(const struct dbm_matrix *matrix) {
  c_bsm_shape shape = {.size = sizeof shape, .type = C_SMM_DOUBLE};
  found.dbm_get_row_sizes(matrix, &shape.block_rows, &shape.row_sizes);
  found.dbm_get_col_sizes(matrix, &shape.block_columns, &shape.column_sizes);
  return shape;
}

c_acc_status list_blocks(const struct dbm_matrix *matrix, struct block_list *list) {
  list->shape = shape_of(matrix);
  TRY(block_list_allocate(list, found.dbm_get_num_blocks(matrix)));
  atomic_int listed = 0;
#pragma omp parallel
  {
    struct dbm_iterator *iterator = NULL;
    found.dbm_iterator_start(&iterator, matrix);
    const int count = found.dbm_iterator_num_blocks(iterator);
    const int first = atomic_fetch_add(&listed, count);
    for (int i = first; i < first + count; ++i) {
      double *values = NULL;
      found.dbm_iterator_next_block(iterator, &list->rows[i], &list->columns[i], &values, &(int){0},
                                    &(int){0});
      list->values[i] = (char *)values;
    }
    found.dbm_iterator_stop(iterator);
  }
  return C_ACC_SUCCESS;
}

c_acc_status list_empty_blocks(const struct dbm_matrix *matrix, struct block_list *list) {
  const c_bsm_shape shape = shape_of(matrix);
  if (!has_empty_sizes(&shape)) return C_ACC_SUCCESS;
  TRY(list_blocks(matrix, list));
  block_list_keep(list, EMPTY_BLOCKS);
  return C_ACC_SUCCESS;
}

c_acc_status reservation_allocate(struct reservation *reservation, int64_t count) {
  int32_t *arrays = new_array(3 * count, sizeof *arrays);
  if (!arrays) return FAIL_NO_HOST_MEMORY();
  *reservation = (struct reservation){arrays, arrays + count, arrays + 2 * count};
  return C_ACC_SUCCESS;
}

void reservation_free(const struct reservation *reservation) { free(reservation->rows); }

/* Counts the result's blocks in this thread's shards. Unless `to` is NULL, it notes them there from
 * `first` on. With shards of its own, a thread never waits for a lock. */
static int visit_own_blocks(const struct distribution *distribution, const struct download *result,
                            const struct reservation *to, int first) {
  const struct block_list *blocks = &result->blocks;
  const int height = distribution->shard_rows, width = distribution->shard_columns;
  int at = first;
  for (int shard = omp_get_thread_num(); shard < height * width; shard += omp_get_num_threads())
    for (int32_t row = shard / width; row < blocks->shape.block_rows; row += height)
      for (int64_t i = result->row_starts[row]; i < result->row_starts[row + 1]; ++i) {
        if (blocks->columns[i] % width != shard % width) continue;
        if (to) {
          to->rows[at] = row;
          to->columns[at] = blocks->columns[i];
          to->places[at] = (int32_t)i;
        }
        ++at;
      }
  return at - first;
}

/* Points the result's blocks at the matrix's. It stops with false at one that the matrix lacks. */
static bool find_blocks(struct dbm_matrix *matrix, const struct reservation *own, int first,
                        int count, struct block_list *blocks) {
  bool has_all = true;
  for (int i = first; i < first + count && has_all; ++i) {
    double *values = NULL;
    found.dbm_get_block_p(matrix, own->rows[i], own->columns[i], &values, &(int){0}, &(int){0});
    blocks->values[own->places[i]] = (char *)values;
    has_all = values || !block_elements(blocks, own->places[i]);
  }
  return has_all;
}

/* Returns whether the matrix has all blocks of the result. */
static bool place_blocks(struct dbm_matrix *matrix, const struct distribution *distribution,
                         const struct reservation *reservation, struct download *result,
                         bool reserves) {
  atomic_int noted = 0;
  bool has_all = true;
#pragma omp parallel reduction(&& : has_all)
  {
    const int count = visit_own_blocks(distribution, result, NULL, 0);
    const int first = atomic_fetch_add(&noted, count);
    visit_own_blocks(distribution, result, reservation, first);
    if (reserves)
      found.dbm_reserve_blocks(matrix, count, reservation->rows + first,
                               reservation->columns + first);
    has_all = find_blocks(matrix, reservation, first, count, &result->blocks);
  }
  return has_all;
}

static void reserve_list(struct dbm_matrix *matrix, const struct block_list *list) {
#pragma omp parallel
  found.dbm_reserve_blocks(matrix, omp_get_thread_num() ? 0 : (int)list->count, list->rows,
                           list->columns);
}

c_acc_status replace_blocks(struct dbm_matrix *matrix, const struct distribution *distribution,
                            const struct reservation *reservation, struct download *result,
                            const struct block_list *empty) {
  /* A matrix that sums many products soon keeps its pattern, and is then overwritten in place. DBM
   * cannot tell whether it has a block without elements. */
  const bool may_fit = found.dbm_get_num_blocks(matrix) == result->blocks.count &&
                       !has_empty_sizes(&result->blocks.shape);
  if (!may_fit || !place_blocks(matrix, distribution, reservation, result, false)) {
    found.dbm_clear(matrix);
    if (empty->count) reserve_list(matrix, empty);
    place_blocks(matrix, distribution, reservation, result, true);
  }
  return download_values(result);
}
