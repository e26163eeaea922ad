/* The conversions between DBCSR's matrices and c_bsm's, which c_bsm_dbcsr.f90 declares. */
#include "bindings/relay/upload.h"
#include "common/status.h"
#include "writing.h"

static c_acc_status describe(void *theirs, struct description *description) {
  if (!c_bsm_dbcsr_describe(theirs, description))
    return FAIL(C_ACC_ERROR_ARGUMENT, "DBCSR's matrix is not created, or not finalized");
  return ranks_connect(&description->ranks);
}

static c_acc_status import(void *source, struct block_list *list, c_bsm_matrix *matrix) {
  struct description description;
  TRY(describe(source, &description));
  TRY(ranks_agree(&description.ranks,
                  read_blocks(source, &description, natural_unfolding(&description), NULL, list)));
  return upload(&description.ranks, list, WITH_VALUES, matrix);
}

c_acc_status c_bsm_dbcsr_import(void *source, c_bsm_matrix *matrix) {
  struct block_list list = {0};
  c_bsm_matrix made = NULL;
  const c_acc_status status = import(source, &list, &made);
  block_list_free(&list);
  if (status != C_ACC_SUCCESS && made) c_bsm_destroy(made);
  *matrix = status == C_ACC_SUCCESS ? made : NULL;
  return named("c_bsm_from_dbcsr", status);
}

static int owner(int32_t row, int32_t column, void *writing) {
  return writing_owner(writing, row, column);
}

/* What an export holds until it ends. */
struct export {
  c_bsm_matrix converted;
  struct download download;
  struct writing writing;
};

static c_acc_status export(c_bsm_matrix matrix, void *destination, struct export *held) {
  struct description description;
  TRY(describe(destination, &description));
  const struct ranks *ranks = &description.ranks;
  const c_bsm_shape shape = shape_of(&description);
  TRY(ranks_create_matrix(ranks, &shape, &held->converted));
  TRY(c_bsm_copy(matrix, held->converted, NULL));
  held->writing = (struct writing){destination, description.symmetry,
                                   .unfolding = natural_unfolding(&description)};
  TRY(ranks_deliver(ranks, owner, &held->writing, &held->converted));
  c_acc_status status = download_begin(held->converted, &held->download);
  if (status == C_ACC_SUCCESS) status = writing_prepare(&held->writing, &held->download);
  TRY(ranks_agree(ranks, status));
  return writing_store(&held->writing, &held->download);
}

c_acc_status c_bsm_dbcsr_export(c_bsm_matrix matrix, void *destination) {
  struct export held = {0};
  const c_acc_status status = export(matrix, destination, &held);
  writing_free(&held.writing);
  return named("c_bsm_to_dbcsr", download_end(&held.download, held.converted, status));
}
