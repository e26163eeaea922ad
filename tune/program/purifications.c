/* c_acc bench --density */
#include "purifications.h"

#include "arguments.h"
#include "device_matrix.h"
#include "tune/base/program.h"
#include "tune/base/progress.h"
#include "tune/workloads/insulator.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EPS 1e-6

/* The filter drops many blocks of a row, each with a norm of up to EPS. */
#define TOLERANCE (30 * EPS)

bool asks_for_purifications(int argc, char **argv) {
  for (int i = 1; i < argc; ++i)
    if (strncmp(argv[i], "--density", 9) == 0) return true;
  return false;
}

/* y = A x + beta y */
static void apply(c_bsm_matrix a, const double *x, double beta, void *y) {
  const c_bsm_vector_product product = {
      .size = sizeof product, .a = a, .count = 1, .x = x, .y = y, .beta = &beta};
  must(c_bsm_multiply_vectors(&product, NULL));
}

static double length(const double *x, size_t rows) {
  double sum = 0;
  for (size_t i = 0; i < rows; ++i) sum += x[i] * x[i];
  return sqrt(sum);
}

/* Each is relative: to the length of a random vector, or to the number of occupied states. */
struct errors {
  double idempotency, commutator, trace;
};

static struct errors measure_errors(c_bsm_matrix h, c_bsm_matrix p, int64_t electrons) {
  const size_t rows = (size_t)info_of(h).rows;
  double *x = allocate_zeroed(4 * rows, sizeof *x), *p_x = x + rows, *h_x = p_x + rows,
         *commuted = h_x + rows;
  uint64_t state = 2;
  for (size_t i = 0; i < rows; ++i) x[i] = random_next(&state) - 0.5;
  const double scale = length(x, rows);
  apply(p, x, 0, p_x);
  apply(h, x, 0, h_x);
  apply(p, h_x, 0, commuted);
  apply(h, p_x, -1, commuted);
  memcpy(x, p_x, rows * sizeof *x);
  apply(p, p_x, -1, x);
  c_bsm_number trace;
  must(c_bsm_trace(p, &trace, NULL));
  const struct errors errors = {length(x, rows) / scale, length(commuted, rows) / scale,
                                fabs(2 * trace.real / (double)electrons - 1)};
  free(x);
  return errors;
}

static void check(int edge, struct errors errors, double energy, double uncoupled_energy) {
  if (!(errors.idempotency <= TOLERANCE && errors.commutator <= TOLERANCE &&
        errors.trace <= TOLERANCE && energy <= uncoupled_energy * (1 - TOLERANCE)))
    die("wrong result on --density %d: the errors of idempotency, commutator and trace are %.1e, "
        "%.1e and %.1e, and the band energy is %g, against %g without couplings",
        edge, errors.idempotency, errors.commutator, errors.trace, energy, uncoupled_energy);
}

static c_bsm_solution solve(c_bsm_matrix h, int64_t electrons, c_bsm_matrix p) {
  const c_bsm_solver solver = {
      .size = sizeof solver, .eps = EPS, .on_iteration = progress_of_iteration};
  c_bsm_solution solution = {.size = sizeof solution};
  progress_must(c_bsm_density(h, NULL, electrons, p, &solver, &solution, NULL));
  return solution;
}

static void run(int edge, int warm_runs, bool is_first, bool is_csv) {
  struct insulator model;
  progress_set("making the model");
  const char *fault = insulator_make(edge, &model);
  if (fault) {
    progress_end();
    die("--density is %d; %s", edge, fault);
  }
  c_bsm_matrix h = upload_matrix(&model.hamiltonian, NULL), p = matrix_like(info_of(h));
  block_matrix_free(&model.hamiltonian);

  const c_bsm_solution first = solve(h, model.electrons, p);
  const struct errors errors = measure_errors(h, p, model.electrons);
  check(edge, errors, first.band_energy, model.uncoupled_energy);
  c_bsm_solution best = first;
  for (int i = 0; i < warm_runs; ++i) {
    const c_bsm_solution warm = solve(h, model.electrons, p);
    if (warm.band_energy != first.band_energy)
      die("wrong result on --density %d: it differs from one run to the next", edge);
    if (i == 0 || warm.seconds < best.seconds) best = warm;
  }
  progress_end();

  const c_bsm_info info = info_of(p);
  const struct {
    const char *heading;
    int digits;
    double value;
  } cells[] = {{"L", 9, edge},
               {"rows", 12, (double)info.rows},
               {"seconds", 4, best.seconds},
               {"first_seconds", 4, first.seconds},
               {"iterations", 9, best.iterations},
               {"product_share", 3, best.product_seconds / best.seconds},
               {"blocks_a_row", 4, 2 * (double)info.blocks / info.block_rows - 1},
               {"flops", 4, (double)best.flops},
               {"band_energy", 12, best.band_energy},
               {"idempotency", 2, errors.idempotency},
               {"commutator", 2, errors.commutator},
               {"trace", 2, errors.trace}};
  for (size_t i = 0; is_csv && is_first && i < COUNT_OF(cells); ++i)
    printf("%s%c", cells[i].heading, i + 1 < COUNT_OF(cells) ? ',' : '\n');
  for (size_t i = 0; i < COUNT_OF(cells); ++i) {
    if (!is_csv) printf("%s%-15s", i ? "" : "\n", cells[i].heading);
    printf("%.*g%c", cells[i].digits, cells[i].value,
           is_csv && i + 1 < COUNT_OF(cells) ? ',' : '\n');
  }
  fflush(stdout);
  must(c_bsm_destroy(h));
  must(c_bsm_destroy(p));
}

int purifications_command(int argc, char **argv) {
  static const struct option known[] = {{"density", required_argument, NULL, 'd'},
                                        {"runs", required_argument, NULL, 'n'},
                                        {"csv", no_argument, NULL, 'c'},
                                        {"help", no_argument, NULL, 'h'},
                                        {0}};
  int *edges = allocate_zeroed((size_t)argc, sizeof *edges), count = 0, warm_runs = 1;
  bool is_csv = false;
  for (int letter = 0; (letter = next_option(argc, argv, ":h", known, "--density")) != -1;) {
    switch (letter) {
    case 'd': edges[count++] = (int)parse_number("--density", optarg, 1, 400); break;
    case 'n': warm_runs = (int)parse_number("--runs", optarg, 0, 1000); break;
    case 'c': is_csv = true; break;
    case 'h': fputs(PURIFICATIONS_HELP, stdout); exit(EXIT_SUCCESS);
    default: break;
    }
  }
  if (optind < argc) die("\"%s\" needs a --density of its own", argv[optind]);
  must(c_bsm_init());
  const c_acc_device_info device = selected_device(NULL);
  if (!is_csv) printf("%s (%s). Each result was checked.\n", device.name, device.backend);
  for (int i = 0; i < count; ++i) run(edges[i], warm_runs, i == 0, is_csv);
  free(edges);
  must(c_bsm_finalize());
  return EXIT_SUCCESS;
}
