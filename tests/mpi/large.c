/* More bytes between two ranks than an int can count. It needs 9 GiB of memory. */
#include "groups.h"

TEST(a_message_exceeds_two_gibibytes) {
  NEEDS_RANKS(2);
  /* One block row has one owner. */
  SCOPED_SIZES struct sizes columns = sizes_repeat(SIZES(4096), 17);
  c_bsm_matrix matrix = new_matrix(C_SMM_DOUBLE, SIZES(4096), columns);
  const int32_t rows[17] = {0}, last = 16;
  int32_t all_columns[COUNT_OF(rows)];
  for (int32_t i = 0; i <= last; ++i) all_columns[i] = i;
  const c_bsm_ranks_info before = tested_ranks_info();
  OK(c_bsm_set(matrix,
               &(c_bsm_input){sizeof(c_bsm_input), !before.rank, .rows = rows, .columns = rows},
               NULL));
  const bool is_owner = info_of(matrix).blocks;
  OK(c_bsm_set(matrix,
               &(c_bsm_input){sizeof(c_bsm_input), is_owner ? COUNT_OF(rows) : 0, .rows = rows,
                              .columns = all_columns},
               NULL));
  c_bsm_view view = {.size = sizeof view};
  OK(c_bsm_view_open(matrix, C_BSM_VIEW_WRITE, &view, NULL));
  if (is_owner)
    OK(c_acc_copy_to_device((double *)view.values + view.elements - 1, &(double){7}, sizeof(double),
                            NULL));
  OK(c_acc_stream_synchronize(NULL));
  OK(c_bsm_view_close(matrix, NULL));

  const c_bsm_selection all = {sizeof all, .count = !is_owner * (before.rank < 2) * 17L,
                               .rows = rows, .columns = all_columns};
  c_bsm_matrix taken = taken_from(matrix, &all, NULL);
  double norms[COUNT_OF(rows)] = {0};
  OK(c_bsm_block_norms(taken, norms, COUNT_OF(norms), NULL));
  assert_true(norms[0] == 0 && norms[last] == (all.count ? 7 : 0));
  if (is_owner) assert_true(tested_ranks_info().sent_bytes - before.sent_bytes > INT32_MAX);
}

int test_large_messages(void) {
  const struct CMUnitTest tests[] = {WITH_BSM(a_message_exceeds_two_gibibytes)};
  return cmocka_run_group_tests_name("large", tests, NULL, NULL);
}
