/* mpiexec -n RANKS mpi_suite BACKEND [GROUP[:PATTERN]... | -GROUP]: the groups of bsm_suite that do
 * not depend on where blocks lie, on distributed matrices, and the groups of this folder. It reads
 * the variables of bsm_suite. */
#include "c_bsm_mpi.h"
#include "groups.h"
#include "tests/groups.h"

#include <mpi.h>
#include <stdio.h>

static c_bsm_ranks world(void) {
  c_bsm_ranks ranks = NULL;
  OK(c_bsm_mpi_ranks(MPI_Comm_c2f(MPI_COMM_WORLD), &ranks));
  return ranks;
}

int main(int argc, char **argv) {
  static const struct group groups[] = {
      {"edges", test_edges},         {"symmetry", test_symmetry},
      {"property", test_property},   {"liquids", test_liquids},
      {"algebra", test_algebra},     {"functions", test_functions},
      {"placing", test_placing},     {"schemes", test_schemes},
      {"failures", test_failures},   {"communicators", test_communicators},
      {"large", test_large_messages}};
  int level = 0, rank = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank && !freopen("/dev/null", "w", stdout)) return EXIT_FAILURE;
  setenv("CMOCKA_TEST_ABORT", "1", 1); /* the other ranks would wait for one that leaves a test */
  find_ranks = world;
  const int status = run_suite(argc, argv, groups, COUNT_OF(groups));
  MPI_Finalize();
  return status;
}
