/* The blocks of a matrix, in device memory: compressed rows in the user's own numbering. Columns
 * ascend within a row, and the column-major blocks follow each other without gaps. */
#ifndef BSM_STORAGE_H
#define BSM_STORAGE_H

#include "call.h"

struct storage {
  int64_t blocks, elements;
  int64_t *row_starts;     /* one for each block row, and then `blocks` */
  int32_t *rows, *columns; /* of each block */
  int64_t *offsets;        /* of each block in `values` */
  void *values;
};

enum { STORAGE_ARRAYS = 5 };

struct storage_arrays {
  const void *pointers[STORAGE_ARRAYS];
};

static inline struct storage_arrays storage_arrays(const struct storage *storage) {
  return (struct storage_arrays){
      {storage->row_starts, storage->rows, storage->columns, storage->offsets, storage->values}};
}

/* In the place of a type, it asks for a storage whose values lie elsewhere. */
#define INDEX_ONLY ((c_smm_type)-1)

/* Allocates the arrays for storage->blocks and storage->elements, but row_starts only if that is
 * NULL. The call holds them. The error for a matrix that is too large says how large it is. */
c_acc_status storage_allocate(struct call *call, int32_t block_rows, c_smm_type type,
                              struct storage *storage);

/* Makes a storage without blocks. The call holds it. */
c_acc_status storage_make_empty(struct call *call, int32_t block_rows, struct storage *storage);

/* Frees what the call has allocated since holding_count was `mark`, except the storage. */
c_acc_status storage_keep_only(struct call *call, size_t mark, const struct storage *storage);

/* Frees the arrays that the call holds, and so none of a matrix. */
c_acc_status storage_free(struct call *call, const struct storage *storage);

/* The memory that so many blocks and elements take. */
double storage_bytes(double blocks, double elements, c_smm_type type);

#endif
