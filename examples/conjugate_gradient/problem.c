#include "problem.h"

#include "../example.h"

enum { POINTS = 27 };

struct problem problem_create(int n) {
  const size_t rows = (size_t)(n + 1) * (n + 1) * (n + 1);
  const struct problem problem = {.rows = (int)rows,
                                  .starts = allocate_zeroed(rows + 1, sizeof(int)),
                                  .columns = allocate_zeroed(POINTS * rows, sizeof(int)),
                                  .values = allocate_zeroed(POINTS * rows, sizeof(double)),
                                  .b = allocate_zeroed(rows, sizeof(double)),
                                  .x = allocate_zeroed(rows, sizeof(double))};
  for (int row = 0, count = 0; row < problem.rows; ++row) {
    for (int point = 0; point < POINTS; ++point) {
      const int column = row + (point / 9 - 1) * n * n + (point / 3 % 3 - 1) * n + point % 3 - 1;
      if (column < 0 || column >= problem.rows) continue;
      problem.columns[count] = column;
      problem.values[count++] = column == row ? POINTS : -1;
    }
    problem.starts[row + 1] = count;
    problem.b[row] = 1;
    problem.x[row] = 100000;
  }
  return problem;
}

void problem_destroy(struct problem *problem) {
  free(problem->starts);
  free(problem->columns);
  free(problem->values);
  free(problem->b);
  free(problem->x);
}
