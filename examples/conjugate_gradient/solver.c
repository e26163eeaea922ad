#include "solver.h"

#include "../example.h"

static const char kernels[] =
#include "cg_text.inc"
    ;

enum { THREADS = 256 /* as in cg.cl */, GROUPS_PER_UNIT = 16 };

static void *map(const struct solver *solver, const void *host, size_t bytes, unsigned flags,
                 const char *label) {
  void *address = NULL;
  must(c_acc_scope_map(solver->scope, host, bytes, flags, label, solver->stream, &address));
  return address;
}

static double *new_vector(const struct solver *solver, int length) {
  void *vector = NULL;
  must(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, (size_t)length * sizeof(double), NULL, &vector));
  must(c_acc_scope_own_memory(solver->scope, vector));
  return vector;
}

static void compile(struct solver *solver) {
  static const char *const entries[STEPS] = {"add_partials", "multiply", "start", "update_residual",
                                             "update_direction"};
  for (int step = 0; step < STEPS; ++step) {
    const c_acc_kernel_source source = {sizeof source, kernels, .entry = entries[step]};
    must(c_acc_kernel_create(C_ACC_SELECTED, &source, &solver->kernels[step]));
    must(c_acc_scope_own_kernel(solver->scope, solver->kernels[step]));
  }
}

struct solver solver_create(const struct problem *problem, double squares[ITERATIONS + 1]) {
  const c_acc_device_info device = selected_device();
  struct solver solver = {.groups = GROUPS_PER_UNIT * device.compute_units};
  must(c_acc_scope_create("conjugate gradient", &solver.scope));
  must(c_acc_stream_create(C_ACC_SELECTED, 0, &solver.stream));
  must(c_acc_scope_own_stream(solver.scope, solver.stream));
  compile(&solver);

  const size_t rows = (size_t)problem->rows, non_zeros = (size_t)problem->starts[rows];
  solver.problem = (struct problem){
      problem->rows,
      map(&solver, problem->starts, (rows + 1) * sizeof(int), C_ACC_MAP_IN, "starts"),
      map(&solver, problem->columns, non_zeros * sizeof(int), C_ACC_MAP_IN, "columns"),
      map(&solver, problem->values, non_zeros * sizeof(double), C_ACC_MAP_IN, "values"),
      map(&solver, problem->b, rows * sizeof(double), C_ACC_MAP_IN, "b"),
      map(&solver, problem->x, rows * sizeof(double), C_ACC_MAP_IN | C_ACC_MAP_OUT, "x")};
  solver.squares = map(&solver, squares, sizeof(double[ITERATIONS + 1]), C_ACC_MAP_OUT, "squares");
  solver.r = new_vector(&solver, problem->rows);
  solver.p = new_vector(&solver, problem->rows);
  solver.ap = new_vector(&solver, problem->rows);
  solver.partials = new_vector(&solver, solver.groups);
  solver.curvature = new_vector(&solver, 1);
  return solver;
}

/* Each kernel takes a count, and then arrays; `arrays` ends with NULL. */
static void launch(const struct solver *solver, enum step step, const void *const *arrays) {
  const int *length = step == STEP_ADD ? &solver->groups : &solver->problem.rows;
  const c_acc_grid grid = {{step == STEP_ADD ? 1 : (uint32_t)solver->groups}, {THREADS}};
  c_acc_argument arguments[C_ACC_MAX_ARGUMENTS] = {{length, sizeof *length}};
  int count = 1;
  while (*arrays) arguments[count++].value = *arrays++;
  must(c_acc_kernel_launch(solver->kernels[step], &grid, arguments, count, solver->stream));
}

#define LAUNCH(solver, step, ...) launch(solver, step, (const void *[]){__VA_ARGS__, NULL})

static void multiply(const struct solver *s, const double *vector) {
  const struct problem *a = &s->problem;
  LAUNCH(s, STEP_MULTIPLY, a->starts, a->columns, a->values, vector, s->ap, s->partials);
}

void solver_start(const struct solver *s) {
  multiply(s, s->problem.x);
  LAUNCH(s, STEP_START, s->problem.b, s->ap, s->r, s->p, s->partials);
  LAUNCH(s, STEP_ADD, s->partials, s->squares);
}

void solver_iterate(struct solver *s) {
  multiply(s, s->p);
  LAUNCH(s, STEP_ADD, s->partials, s->curvature);
  LAUNCH(s, STEP_RESIDUAL, s->squares, s->curvature, s->ap, s->r, s->partials);
  LAUNCH(s, STEP_ADD, s->partials, s->squares + 1);
  LAUNCH(s, STEP_DIRECTION, s->squares, s->curvature, s->r, s->p, s->problem.x);
  ++s->squares;
}
