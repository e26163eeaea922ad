/* The ranks of other communicators than the world, and their lifetime. */
#include "c_bsm_mpi.h"
#include "groups.h"

#include <mpi.h>

TEST(each_half_multiplies_by_itself) {
  const int half = tested_ranks_info().rank % 2;
  MPI_Comm communicator = MPI_COMM_NULL;
  c_bsm_ranks again = NULL;
  MPI_Comm_split(MPI_COMM_WORLD, half, 0, &communicator);
  OK(c_bsm_mpi_ranks(MPI_Comm_c2f(communicator), &tested_ranks));
  OK(c_bsm_mpi_ranks(MPI_Comm_c2f(communicator), &again));
  assert_ptr_equal(again, tested_ranks);
  SCOPED_SIZES struct sizes sizes = sizes_repeat(SIZES(2, 3), 20 + half);
  SCOPED struct sparse band = sparse_band(C_SMM_DOUBLE, sizes, 2, 1);
  CHECK_PRODUCT(&band, &band, &band, .alpha = 1, .quantum = 1);

  c_bsm_matrix orphan = sparse_upload(&band, NULL);
  MPI_Comm_free(&communicator);
  REFUSED(c_bsm_filter(orphan, 1, NULL), C_ACC_ERROR_HANDLE, "communicator was freed");
  REFUSED(c_bsm_write(orphan, "/dev/null", NULL), C_ACC_ERROR_HANDLE, "communicator was freed");
  assert_int_equal(info_of(orphan).all_blocks, band.count);
  OK(c_bsm_destroy(orphan));
}

TEST(the_null_communicator_is_refused) {
  c_bsm_ranks ranks = NULL;
  REFUSED(c_bsm_mpi_ranks(MPI_Comm_c2f(MPI_COMM_NULL), &ranks), C_ACC_ERROR_ARGUMENT,
          "not the Fortran handle of a communicator");
}

int test_communicators(void) {
  const struct CMUnitTest tests[] = {WITH_BSM(each_half_multiplies_by_itself),
                                     WITH_BSM(the_null_communicator_is_refused)};
  return cmocka_run_group_tests_name("communicators", tests, NULL, NULL);
}
