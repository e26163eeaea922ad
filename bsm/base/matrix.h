/* A matrix, and the handles by which clients know it. */
#ifndef BSM_MATRIX_H
#define BSM_MATRIX_H

#include "banding.h"
#include "order.h"
#include "partition.h"
#include "ranks.h"
#include "storage.h"

enum { WRITING_VIEW = -1 };

struct matrix {
  int device;
  c_smm_type type;
  c_bsm_symmetry symmetry; /* a real matrix is never C_BSM_HERMITIAN */
  struct partition rows, columns;
  struct storage storage;
  struct order *_Atomic order;      /* NULL until a product needs it; any reader may then set it */
  struct banding *_Atomic bandings; /* in that order; any reader may add one at the front */
  atomic_int views;                 /* that are open, or WRITING_VIEW */

  struct ranks *ranks;               /* NULL unless it was created on some */
  uint64_t number;                   /* among the matrices that were created on them */
  struct distribution *distribution; /* NULL unless they are several */
  int64_t all_blocks, all_elements;  /* on all ranks together */
};

/* Whether it stores only the blocks on and above its diagonal. Each of those above stands for its
 * mirror image too: its transpose, which in a Hermitian matrix is also conjugated. */
static inline bool matrix_is_triangle(const struct matrix *matrix) {
  return matrix->symmetry != C_BSM_GENERAL;
}

/* The blocks of the full matrix if it stores so many. This assumes that the diagonal is present. */
static inline int64_t matrix_full_blocks(const struct matrix *matrix, int64_t stored) {
  const int64_t mirrored = matrix_is_triangle(matrix) ? stored - matrix->rows.count : 0;
  return mirrored > 0 ? stored + mirrored : stored;
}

/* The same for the elements that it has now. */
static inline double matrix_full_elements(const struct matrix *matrix) {
  const struct storage *stored = &matrix->storage;
  if (!matrix_is_triangle(matrix) || !stored->blocks) return (double)stored->elements;
  return (double)stored->elements / (double)stored->blocks *
         (double)matrix_full_blocks(matrix, stored->blocks);
}

enum access {
  ACCESS_SHAPE,  /* the call needs no blocks */
  ACCESS_READ,   /* it reads them */
  ACCESS_REPLACE /* it frees them */
};

/* Takes over the matrix, also when it fails. */
c_acc_status matrix_publish(struct matrix *matrix, c_bsm_matrix *handle);

/* Refuses a handle that is not live, and an access that an open view forbids. Unless `call` is
 * NULL, it also refuses a matrix of another device, and one that is not on the ranks of a
 * collective call. `name` is the argument's. */
c_acc_status matrix_get(struct call *call, const char *name, c_bsm_matrix handle,
                        enum access access, struct matrix **matrix);

/* The ranks of the first of these that is a live matrix on some, or NULL. */
struct ranks *ranks_among(c_bsm_matrix one, c_bsm_matrix other, c_bsm_matrix third);

static inline struct ranks *ranks_of(c_bsm_matrix matrix) {
  return ranks_among(matrix, NULL, NULL);
}

/* Ends the handle, and deletes its matrix. */
void matrix_withdraw(c_bsm_matrix handle);

/* Does so for all that the client has left, and reports their number. */
void matrices_withdraw_all(void);

/* For a matrix that has no handle. It may be only partly built, with the rest zeroed. */
void matrix_delete(struct matrix *matrix);

/* The order that a result for this matrix takes over from its operands: the one that was found from
 * more blocks. It is NULL if the matrix is not square, or if the result is so much fuller that it
 * should get an order of its own. Each order may be NULL. */
struct order *matrix_inherited_order(const struct matrix *matrix, const struct storage *result,
                                     struct order *one, struct order *other);

/* Frees them in the stream's order. */
void matrix_free_bandings(struct matrix *matrix, c_acc_stream stream);

/* Gives the matrix a storage that the call holds, and a share of `order`, which may be NULL. The
 * old blocks are freed in the stream's order. It cannot fail, so it is a call's last step. */
void matrix_replace(struct call *call, struct matrix *matrix, const struct storage *storage,
                    struct order *order);

#endif
