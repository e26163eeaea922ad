/* mpirun -n 4 distributed: the density matrix of a long ring of sites, on all ranks together. */
#include <c_bsm_mpi.h>

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* A cell has a low and a high site, and is one block row. */
enum { CELLS = 1000, ELECTRONS = 2 * CELLS };

/* An error is the same on all ranks. */
static void check(c_acc_status status) {
  if (status == C_ACC_SUCCESS) return;
  fprintf(stderr, "%s\n", c_acc_error_message());
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

/* Each rank gives the blocks of some cells. The library decides where they are kept. */
static void set_ring(c_bsm_matrix hamiltonian, int rank, int rank_count) {
  static const double on_site[] = {-1, 0.5, 0.5, 1}, forwards[] = {0, 0.5, 0, 0},
                      backwards[] = {0, 0, 0.5, 0};
  static int32_t rows[3 * CELLS], columns[3 * CELLS];
  static double values[3 * CELLS][4];
  int64_t count = 0;
  for (int32_t cell = rank; cell < CELLS; cell += rank_count)
    for (int step = -1; step <= 1; ++step, ++count) {
      const double *block = step < 0 ? backwards : step > 0 ? forwards : on_site;
      rows[count] = cell;
      columns[count] = (cell + step + CELLS) % CELLS;
      for (int i = 0; i < 4; ++i) values[count][i] = block[i];
    }
  const c_bsm_input input = {.size = sizeof input,
                             .count = count,
                             .rows = rows,
                             .columns = columns,
                             .values = values,
                             .elements = 4 * count};
  check(c_bsm_set(hamiltonian, &input, NULL));
}

int main(int argc, char **argv) {
  int level = 0, rank = 0, rank_count = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  check(c_bsm_init());

  static int32_t sizes[CELLS];
  for (int cell = 0; cell < CELLS; ++cell) sizes[cell] = 2;
  c_bsm_shape shape = {.size = sizeof shape,
                       .block_rows = CELLS,
                       .block_columns = CELLS,
                       .row_sizes = sizes,
                       .column_sizes = sizes,
                       .type = C_SMM_DOUBLE};
  check(c_bsm_mpi_ranks(MPI_Comm_c2f(MPI_COMM_WORLD), &shape.ranks));
  c_bsm_matrix hamiltonian = NULL, density = NULL;
  check(c_bsm_create(C_ACC_SELECTED, &shape, &hamiltonian));
  check(c_bsm_create(C_ACC_SELECTED, &shape, &density));
  set_ring(hamiltonian, rank, rank_count);

  const c_bsm_solver solver = {.size = sizeof solver, .eps = 1e-9};
  c_bsm_solution solution = {.size = sizeof solution};
  check(c_bsm_density(hamiltonian, NULL, ELECTRONS, density, &solver, &solution, NULL));

  double exact = 0;
  for (int k = 0; k < CELLS; ++k) exact -= 2 * hypot(1, cos(M_PI * k / CELLS));
  if (rank == 0)
    printf("band energy %.9f on %d ranks; exactly %.9f\n", solution.band_energy, rank_count, exact);
  check(c_bsm_finalize());
  MPI_Finalize();
  return fabs(solution.band_energy - exact) < 1e-6 ? EXIT_SUCCESS : EXIT_FAILURE;
}
