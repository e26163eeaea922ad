/* c_bsm_take: the checks of its arguments. */
#include "bsm/distributed/take.h"
#include "arguments.h"

static c_acc_status read_selection(const c_bsm_selection *theirs, c_bsm_selection *selection) {
  TRY(input_read_struct("selection", theirs, selection, sizeof *selection));
  TRY(input_check_range("selection->count", selection->count, C_BSM_MAX_BLOCKS));
  TRY(input_check_range("selection->index_base", selection->index_base, 1));
  if (!selection->count) return C_ACC_SUCCESS;
  if (selection->taker)
    return FAIL(C_ACC_ERROR_ARGUMENT, "give either selection->taker or a list of blocks");
  TRY(check_not_null("selection->rows", selection->rows));
  return check_not_null("selection->columns", selection->columns);
}

static c_acc_status take(struct runner *runner, c_bsm_matrix from_handle,
                         const c_bsm_selection *theirs, c_bsm_matrix to_handle) {
  struct call *call = &runner->call;
  struct matrix *from = NULL, *to = NULL;
  c_bsm_selection selection;
  TRY(matrix_get(call, "from", from_handle, ACCESS_READ, &from));
  /* This is checked as for a call without ranks, since only `from` must be on them. */
  TRY(matrix_get(&(struct call){.device = call->device}, "to", to_handle, ACCESS_REPLACE, &to));
  if (to->ranks) return FAIL(C_ACC_ERROR_ARGUMENT, "to is distributed; create it without ranks");
  TRY(check_alike("from", from, false, "to", to));
  TRY(check_symmetry("from", from, "to", to));
  if (theirs) TRY(read_selection(theirs, &selection));
  struct storage result;
  TRY(runner_start(runner, from->type, pass_over(from)));
  TRY(take_blocks(runner, from, theirs ? &selection : NULL, &result));
  return collective_replace_local(call, to, &result);
}

c_acc_status c_bsm_take(c_bsm_matrix from, const c_bsm_selection *selection, c_bsm_matrix to,
                        c_acc_stream stream) {
  RETURN_WITH_RUNNER(stream, ranks_of(from), take, from, selection, to);
}
