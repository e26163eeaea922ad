/* Conjugate gradient on mapped data. Nothing moves between host and device while it iterates: even
 * the scalars stay on the device, so the host only enqueues. */
#ifndef SOLVER_H
#define SOLVER_H

#include "c_acc.h"
#include "problem.h"

enum { ITERATIONS = 100 };

enum step { STEP_ADD, STEP_MULTIPLY, STEP_START, STEP_RESIDUAL, STEP_DIRECTION, STEPS };

/* All of its pointers are the device's. */
struct solver {
  c_acc_scope scope; /* owns all the rest */
  c_acc_stream stream;
  c_acc_kernel kernels[STEPS];
  int groups;
  struct problem problem;
  double *r, *p, *ap, *partials;
  double *curvature; /* p . A p */
  double *squares;   /* r . r, from the current iteration on */
};

/* Maps the problem and `squares`, which has room for r . r before each iteration and after the
 * last. Releasing solver.scope brings that and x back to the host. */
struct solver solver_create(const struct problem *problem, double squares[ITERATIONS + 1]);

/* Enqueues the first residual, and then one iteration at each call. */
void solver_start(const struct solver *solver);
void solver_iterate(struct solver *solver);

#endif
