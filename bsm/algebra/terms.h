/* The operands of the algebra, and the list that pairs their blocks. */
#ifndef BSM_TERMS_H
#define BSM_TERMS_H

#include "runner.h"

/* A factor times a matrix, as an operation sees it. A zeroed term is absent. */
struct term {
  struct storage storage; /* without `rows`, it stands for so many diagonal blocks of zeros */
  int reading;            /* bits of enum reading */
  union scalar factor;
};

/* Sees op(matrix) whole, with the factor 1. */
struct term whole_term(const struct matrix *matrix, c_bsm_operation operation);

/* Sees only the stored blocks. */
struct term stored_term(const struct matrix *matrix);

/* All in device memory. A block with a negative row is left out. */
struct linked_blocks {
  int64_t count;
  int32_t *rows, *columns;
  int64_t *a_links, *b_links;
};

/* A storage's offsets are links already. */
static inline struct linked_blocks list_of(const struct storage *storage) {
  return (struct linked_blocks){storage->blocks, storage->rows, storage->columns, storage->offsets,
                                NULL};
}

/* Lists the blocks of A that are selected. With SELECT_ALL, those that only B has follow them. */
c_acc_status link_blocks(struct runner *runner, const struct term *a, const struct term *b,
                         enum selection selection, struct linked_blocks *list);

/* Refuses a list that is too long to be sorted. */
c_acc_status check_list_length(int64_t count);

#endif
