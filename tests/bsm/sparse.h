/* A block-sparse matrix in host memory, as the tests make, send, fetch and compare it. */
#ifndef TESTS_BSM_SPARSE_H
#define TESTS_BSM_SPARSE_H

#include "c_bsm.h"
#include "common/type.h"
#include "tests/support.h"

#include <complex.h>

/* The block sizes of rows or of columns. */
struct sizes {
  int32_t count;
  const int32_t *of;
};

#define SIZES(...)                                                                                 \
  ((struct sizes){COUNT_OF(((const int32_t[]){__VA_ARGS__})), (const int32_t[]){__VA_ARGS__}})

struct block {
  int32_t row, column;
  int64_t offset;
  bool is_optional; /* it is so near the filter's threshold that it may fall either way */
};

/* The blocks ascend by row and column. The sizes are borrowed. */
struct sparse {
  c_smm_type type;
  struct sizes rows, columns;
  int64_t count, elements;
  struct block *blocks;
  double complex *values;
  double *tolerances; /* of each value in a comparison; NULL if there are none */
  int64_t block_room, element_room;
  c_bsm_symmetry symmetry; /* with one, no block lies below the diagonal */
};

/* Zeroed memory, which is there even for a count of 0. */
void *new_array(int64_t count, size_t bytes_each);

/* `count` sizes that repeat the `cycle`. The caller frees them with sizes_destroy. */
struct sizes sizes_repeat(struct sizes cycle, int32_t count);
void sizes_destroy(const struct sizes *sizes);

struct sparse sparse_empty(c_smm_type type, struct sizes rows, struct sizes columns);
void sparse_destroy(struct sparse *matrix);

/* Marks a local matrix or sizes that are destroyed at the end of their scope. */
#define SCOPED __attribute__((cleanup(sparse_destroy)))
#define SCOPED_SIZES __attribute__((cleanup(sizes_destroy)))

/* Appends a block of zeros. The address of its values holds until the next call. */
double complex *sparse_add(struct sparse *matrix, int32_t row, int32_t column);

int64_t block_elements(const struct sparse *matrix, int64_t block);
double block_norm(const struct sparse *matrix, int64_t block);

/* The place of each row's first block, and the count of blocks at the end. The caller frees it. */
int64_t *sparse_row_starts(const struct sparse *matrix);

struct sparse sparse_apply(const struct sparse *matrix, c_bsm_operation operation);

/* A small integer, or else a fraction between -1 and 1 that is exact in single precision. */
double complex random_value(c_smm_type type, bool is_integer, uint64_t *random);

/* Each block is present with that chance, and holds small integers. */
struct sparse sparse_random(c_smm_type type, struct sizes rows, struct sizes columns, int percent,
                            uint64_t seed);

/* A square matrix of small integers, with the blocks at most `reach` from the diagonal. */
struct sparse sparse_band(c_smm_type type, struct sizes sizes, int reach, uint64_t seed);

void sparse_scale(struct sparse *matrix, double factor);

void element_set(c_smm_type type, void *elements, int64_t index, double complex value);
double complex element_at(c_smm_type type, const void *elements, int64_t index);

/* The values in the matrix's own type. The caller frees them. */
void *sparse_elements(const struct sparse *matrix);

/* The ranks of the matrices that are made here, or NULL. Each rank then sets some of the blocks,
 * and downloads all. */
extern c_bsm_ranks tested_ranks;
c_bsm_ranks_info tested_ranks_info(void);

/* A matrix of this rank alone, with the selected blocks. */
c_bsm_matrix taken_from(c_bsm_matrix matrix, const c_bsm_selection *selection, c_acc_stream stream);

c_bsm_matrix new_matrix(c_smm_type type, struct sizes rows, struct sizes columns);
c_bsm_info info_of(c_bsm_matrix matrix);
c_acc_status sparse_set(c_bsm_matrix matrix, const struct sparse *blocks, c_acc_stream stream);
c_bsm_matrix sparse_upload(const struct sparse *blocks, c_acc_stream stream);

/* The result borrows the matrix's sizes. */
struct sparse sparse_download(c_bsm_matrix matrix, c_acc_stream stream);

/* Whether the two agree on one block, which may be absent. It prints nothing. */
bool sparse_agrees_at(const struct sparse *found, const struct sparse *wanted, int32_t row,
                      int32_t column);

/* Prints the first block or element that differs, if there is one. */
bool sparse_matches(const struct sparse *found, const struct sparse *wanted);
bool matrix_holds(c_bsm_matrix matrix, const struct sparse *wanted, c_acc_stream stream);

#endif
