/* DBM, from the shared library that DBM_LIBRARY names, such as libcp2k.so. */
#include "bindings/dbm/dbm.h"
#include "peer.h"
#include "tune/base/program.h"

#include <dlfcn.h>
#include <omp.h>
#include <stdlib.h>

dbm_multiply_function dbm_multiply; /* libc_acc_dbm's */

static void *library;
static int communicator, rank, grid[2] = {1, 1};
static intptr_t world;
static void (*sum_over)(double *, int, intptr_t);
static dbm_multiply_function *own_multiply;
static void (*distribution_new)(struct dbm_distribution **, int, int, int, const int *,
                                const int *);
static void (*distribution_release)(struct dbm_distribution *);
static void (*put_block)(struct dbm_matrix *, int, int, bool, const double *);

/* The steps that a DBM may lack, if it has no MPI, no GPU or no state, are left out. */
static void call_if_present(const char *name) {
  void (*function)(void) = dlsym(library, name);
  if (function) function();
}

static void start_mpi(void) {
  void (*init)(int *, char ***) = dlsym(library, "cp_mpi_init");
  intptr_t (*get_world)(void) = dlsym(library, "cp_mpi_get_comm_world");
  intptr_t (*create_grid)(intptr_t, int, const int *, const int *, int) =
      dlsym(library, "cp_mpi_cart_create");
  if (!init || !get_world || !create_grid) return;
  init(NULL, NULL);
  int (*count_ranks)(intptr_t) = dlsym(library, "cp_mpi_comm_size");
  int (*find_rank)(intptr_t) = dlsym(library, "cp_mpi_comm_rank");
  void (*choose_grid)(int, int, int *) = dlsym(library, "cp_mpi_dims_create");
  sum_over = dlsym(library, "cp_mpi_sum_double");
  world = get_world();
  rank = find_rank(world);
  grid[0] = grid[1] = 0;
  choose_grid(count_ranks(world), 2, grid);
  const int is_periodic[] = {true, true};
  communicator = found.communicator_to_fortran(create_grid(world, 2, grid, is_periodic, false));
}

void start_session(void) {
  const char *path = getenv("DBM_LIBRARY");
  if (!path) die("set DBM_LIBRARY to a shared library that holds DBM");
  library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
  if (!library) die("%s", dlerror());
  must(find_functions());
  load_function(library, path, "dbm_multiply", &own_multiply);
  load_function(library, path, "dbm_distribution_new", &distribution_new);
  load_function(library, path, "dbm_distribution_release", &distribution_release);
  load_function(library, path, "dbm_put_block", &put_block);
  start_mpi();
  void (*choose_device)(int) = dlsym(library, "offload_set_chosen_device");
  if (choose_device) choose_device(0);
  call_if_present("dbm_library_init");
}

void stop_session(void) {
  call_if_present("dbm_library_finalize");
  call_if_present("cp_mpi_finalize");
}

int peer_rank(void) { return rank; }

double peer_total(double part) {
  if (sum_over) sum_over(&part, 1, world);
  return part;
}

static int *deal_out(int count, int ranks) {
  int *coordinates = allocate_zeroed((size_t)count, sizeof *coordinates);
  for (int i = 0; i < count; ++i) coordinates[i] = i % ranks;
  return coordinates;
}

void *peer_make(int32_t block_rows, int32_t block_columns, const int32_t *row_sizes,
                const int32_t *column_sizes, const int64_t *row_starts, const int32_t *columns,
                const int64_t *offsets, const double *values) {
  int *row_ranks = deal_out(block_rows, grid[0]), *column_ranks = deal_out(block_columns, grid[1]);
  struct dbm_distribution *distribution = NULL;
  struct dbm_matrix *matrix = NULL;
  distribution_new(&distribution, communicator, block_rows, block_columns, row_ranks, column_ranks);
  found.dbm_create(&matrix, distribution, "matrix", block_rows, block_columns, row_sizes,
                   column_sizes);
  distribution_release(distribution);
  free(row_ranks);
  free(column_ranks);

  const size_t most = (size_t)row_starts[block_rows];
  int *own_rows = allocate_zeroed(3 * most, sizeof *own_rows), *own_columns = own_rows + most,
      *places = own_columns + most, count = 0;
  for (int32_t row = 0; row < block_rows; ++row)
    for (int64_t i = row_starts[row]; i < row_starts[row + 1]; ++i) {
      if (found.dbm_get_stored_coordinates(matrix, row, columns[i]) != rank) continue;
      own_rows[count] = row;
      own_columns[count] = columns[i];
      places[count++] = (int)i;
    }
#pragma omp parallel
  {
    found.dbm_reserve_blocks(matrix, omp_get_thread_num() ? 0 : count, own_rows, own_columns);
#pragma omp for
    for (int i = 0; i < count; ++i)
      put_block(matrix, own_rows[i], own_columns[i], false, values + offsets[places[i]]);
  }
  free(own_rows);
  return matrix;
}

void peer_release(void *matrix) { found.dbm_release(matrix); }

int64_t peer_multiply(bool is_on_c_acc, bool is_a_transposed, bool is_b_transposed, double alpha,
                      void *a, void *b, double beta, void *c, bool retains_sparsity, double eps) {
  int64_t flops = 0;
  (is_on_c_acc ? dbm_multiply : own_multiply)(is_a_transposed, is_b_transposed, alpha, a, b, beta,
                                              c, retains_sparsity, eps, &flops);
  return flops;
}

int64_t peer_count_blocks(void *matrix) { return found.dbm_get_num_blocks(matrix); }

double peer_sum_of_squares(void *matrix) {
  long double sum = 0;
#pragma omp parallel reduction(+ : sum)
  {
    struct dbm_iterator *iterator = NULL;
    found.dbm_iterator_start(&iterator, matrix);
    for (int left = found.dbm_iterator_num_blocks(iterator); left > 0; --left) {
      double *values = NULL;
      int m = 0, n = 0;
      found.dbm_iterator_next_block(iterator, &(int){0}, &(int){0}, &values, &m, &n);
      for (int i = 0; i < m * n; ++i) sum += values[i] * values[i];
    }
    found.dbm_iterator_stop(iterator);
  }
  return (double)sum;
}
