/* c_acc density */
#include "commands.h"
#include "device_matrix.h"
#include "matrix_files.h"
#include "tune/base/program.h"
#include "tune/base/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define DEFAULT_EPS 1e-9

static const char usage[] =
    "usage: c_acc density H [S] --electrons N [--blocks FILE] [--eps E] [-o P]\n\n"
    "Finds the density matrix of the Hamiltonian H and the overlap S, and prints the band energy:\n"
    "twice the sum of the lowest N/2 eigenvalues.\n" MATRIX_FILES_HELP
    "  --electrons N  an even number; each state holds two\n"
    "  --eps E        the filter's threshold for the norms of blocks (default 1e-9; 0 for none)\n"
    "  -o P           write the density matrix, for which trace(P S) = N/2\n";

/* The library knows which numbers of electrons are possible, and says why the others are not. */
static int64_t parse_electrons(const char *text) {
  if (!text) die("density needs --electrons; see c_acc density --help");
  char *end = NULL;
  const int64_t electrons = strtoll(text, &end, 10);
  if (end == text || *end) die("--electrons is \"%s\"; use an even whole number", text);
  return electrons;
}

int density_command(int argc, char **argv) {
  const struct matrix_files files = matrix_files_parse(argc, argv, usage, DEFAULT_EPS);
  if (files.input_count < 1 || files.input_count > 2)
    die("density needs a Hamiltonian, and at most an overlap; see c_acc density --help");
  const int64_t electrons = parse_electrons(files.electrons);
  c_bsm_matrix inputs[2] = {0};
  matrix_files_read(&files, inputs);

  /* A Hamiltonian that is not square is refused by name below. */
  c_bsm_info shape = info_of(inputs[0]);
  shape.block_columns = shape.block_rows;
  shape.column_sizes = shape.row_sizes;
  shape.symmetry = C_BSM_HERMITIAN;
  c_bsm_matrix density = matrix_like(shape);
  const c_bsm_solver solver = {
      .size = sizeof solver, .eps = files.eps, .on_iteration = progress_of_iteration};
  c_bsm_solution solution = {.size = sizeof solution};
  double occupancy = 0;
  progress_set("checking the matrices, and bounding the spectrum");
  progress_must(c_bsm_density(inputs[0], inputs[1], electrons, density, &solver, &solution, NULL));
  must(c_bsm_occupancy(density, &occupancy, NULL));
  matrix_files_write(&files, density);

  printf("rows %" PRId64 "\nblock rows %d\n", shape.rows, shape.block_rows);
  printf("iterations %d\nerror %.1e\noccupancy %.4f\n", solution.iterations, solution.error,
         occupancy);
  printf("seconds %.3f\nseconds in products %.3f\n", solution.seconds, solution.product_seconds);
  printf("band energy %#.12g\n", solution.band_energy);
  world_stop();
  return EXIT_SUCCESS;
}
