/* cg_c N: solves a sparse system of (N + 1)^3 rows by conjugate gradient, on any backend. */
#include "../example.h"
#include "solver.h"

#include <math.h>

/* Computes the residual from the solution on the host, independently of the solver's own
 * recurrence. */
static double residual_of(const struct problem *problem) {
  double square = 0;
  for (int i = 0; i < problem->rows; ++i)
    square += pow(problem->b[i] - row_times(problem, i, problem->x), 2);
  return sqrt(square);
}

int main(int argc, char **argv) {
  const int n = parse_number(argc == 2 ? argv[1] : NULL, MIN_EDGE, MAX_EDGE,
                             "usage: cg_c N, with N from 3 to 428");
  must(c_acc_init());
  struct problem problem = problem_create(n);
  printf("%s: %s\n", selected_device().backend, selected_device().name);
  printf("%d rows, %d non-zeros\n", problem.rows, problem.starts[problem.rows]);

  double squares[ITERATIONS + 1];
  struct solver solver = solver_create(&problem, squares);
  solver_start(&solver);
  must(c_acc_stream_synchronize(solver.stream));
  const double started = seconds_now();
  for (int i = 0; i < ITERATIONS; ++i) solver_iterate(&solver);
  must(c_acc_stream_synchronize(solver.stream));
  const double seconds = seconds_now() - started;
  must(c_acc_scope_release(solver.scope));

  for (int i = 0; i <= ITERATIONS; i += 10)
    printf("iteration %d: residual %.6e\n", i, sqrt(squares[i]));
  printf("solution: residual %.6e\n", residual_of(&problem));
  printf("%d iterations, %.3f ms each\n", ITERATIONS, 1e3 * seconds / ITERATIONS);
  problem_destroy(&problem);
  must(c_acc_finalize());
  return EXIT_SUCCESS;
}
