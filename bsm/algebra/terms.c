#include "terms.h"

#include "common/status.h"

#include <inttypes.h>

struct term stored_term(const struct matrix *matrix) {
  return (struct term){matrix->storage, READS_STORED, scalar_one(matrix->type)};
}

struct term whole_term(const struct matrix *matrix, c_bsm_operation operation) {
  struct term term = stored_term(matrix);
  const bool is_transposed = operation != C_BSM_NONE;
  if (!matrix_is_triangle(matrix))
    term.reading = is_transposed ? READS_MIRRORED : READS_STORED;
  else
    term.reading = READS_STORED | READS_MIRRORED;
  if (matrix->symmetry == C_BSM_HERMITIAN)
    term.reading |= is_transposed ? CONJUGATES_STORED : CONJUGATES_MIRRORED;
  if (operation == C_BSM_CONJUGATE_TRANSPOSE)
    term.reading ^= CONJUGATES_STORED | CONJUGATES_MIRRORED;
  return term;
}

c_acc_status check_list_length(int64_t count) {
  if (count <= C_BSM_MAX_BLOCKS) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_UNSUPPORTED, "the call must list %" PRId64 " blocks; the limit is %d",
              count, C_BSM_MAX_BLOCKS);
}

static int64_t places_for(const struct term *term) {
  return term->storage.blocks *
         (!!(term->reading & READS_STORED) + !!(term->reading & READS_MIRRORED));
}

static c_acc_status link_term(struct runner *runner, const struct term *own,
                              const struct term *other, enum selection selection,
                              const struct linked_blocks *list, int64_t first) {
  return RUN(runner, KERNEL_LINK_BLOCKS, runner_grid(runner, places_for(own), 1),
             ARRAY(own->storage.rows), ARRAY(own->storage.columns), ARRAY(own->storage.offsets),
             ARRAY(other->storage.row_starts), ARRAY(other->storage.columns),
             ARRAY(other->storage.offsets), ARRAY(list->rows), ARRAY(list->columns),
             ARRAY(list->a_links), ARRAY(list->b_links), INT(own->reading),
             INT(other->storage.rows ? other->reading : 0), INT(selection), INT(first),
             INT(own->storage.blocks));
}

c_acc_status link_blocks(struct runner *runner, const struct term *a, const struct term *b,
                         enum selection selection, struct linked_blocks *list) {
  /* If B is A, it has no blocks that A lacks. */
  const bool lists_b = selection == SELECT_ALL && b->storage.rows != a->storage.rows;
  list->count = places_for(a) + (lists_b ? places_for(b) : 0);
  TRY(check_list_length(list->count));
  TRY(ALLOCATE(&runner->call, list->rows, list->count));
  TRY(ALLOCATE(&runner->call, list->columns, list->count));
  TRY(ALLOCATE(&runner->call, list->a_links, list->count));
  TRY(ALLOCATE(&runner->call, list->b_links, list->count));
  TRY(link_term(runner, a, b, selection, list, 0));
  const struct linked_blocks swapped = {list->count, list->rows, list->columns, list->b_links,
                                        list->a_links};
  return lists_b ? link_term(runner, b, a, SELECT_UNSHARED, &swapped, places_for(a))
                 : C_ACC_SUCCESS;
}
