/* A linear system A x = b, with A in compressed sparse rows. */
#ifndef PROBLEM_H
#define PROBLEM_H

/* With a smaller edge, the stencil's points coincide. With a larger one, an int cannot count the
 * non-zeros. */
#define MIN_EDGE 3
#define MAX_EDGE 428

struct problem {
  int rows;
  int *starts, *columns; /* row i has the non-zeros from starts[i] up to starts[i + 1] */
  double *values, *b, *x;
};

/* A 27-point stencil on (n + 1)^3 rows, with b = 1 and the guess x = 100000. */
struct problem problem_create(int n);
void problem_destroy(struct problem *problem);

static inline double row_times(const struct problem *problem, int row, const double *vector) {
  double sum = 0;
  for (int at = problem->starts[row]; at < problem->starts[row + 1]; ++at)
    sum += problem->values[at] * vector[problem->columns[at]];
  return sum;
}

#endif
