/* The blocks of a matrix that lie anywhere in host memory, as another library keeps them. */
#ifndef RELAY_BLOCK_LIST_H
#define RELAY_BLOCK_LIST_H

#include "c_bsm.h"
#include "common/host/thread_limit.h"
#include "common/type.h"

#include <omp.h>

/* A loop over fewer blocks, or a copy of fewer bytes, is not worth waking the threads for. */
enum { PARALLEL_BLOCKS = 1 << 12, PARALLEL_BYTES = 256 << 10 };

struct block_list {
  c_bsm_shape shape; /* its sizes stay the library's */
  int64_t count;
  int32_t *rows, *columns; /* from 0, in any order */
  char **values;           /* of each column-major block */
  char *copies;            /* NULL, or memory of the list's own that holds some of the blocks */
};

/* Sets the count, and allocates the rows, columns and values. The list must be freed even if that
 * fails. */
c_acc_status block_list_allocate(struct block_list *list, int64_t count);

/* A zeroed list may be freed too. */
void block_list_free(const struct block_list *list);

static inline int64_t block_elements(const struct block_list *list, int64_t block) {
  return (int64_t)list->shape.row_sizes[list->rows[block]] *
         list->shape.column_sizes[list->columns[block]];
}

static inline int64_t block_bytes(const struct block_list *list, int64_t block) {
  return block_elements(list, block) * type_bytes(list->shape.type);
}

/* The numbers of threads for a loop over a list's blocks, and for a copy. */
static inline int team_for(const struct block_list *list) {
  return list->count > PARALLEL_BLOCKS ? thread_limit_allows(omp_get_max_threads()) : 1;
}

static inline int team_for_copy(int64_t bytes) {
  return bytes > PARALLEL_BYTES ? thread_limit_allows(omp_get_max_threads()) : 1;
}

/* Whether a block row or block column has the size 0. */
bool has_empty_sizes(const c_bsm_shape *shape);

enum block_kind { BLOCKS_WITH_ELEMENTS, EMPTY_BLOCKS };

/* Drops the blocks of the other kind. */
void block_list_keep(struct block_list *list, enum block_kind kind);

/* Gives an array for free(). It is not NULL even for a count of 0, unless memory is short. */
void *new_array(int64_t count, size_t bytes_each);

#endif
