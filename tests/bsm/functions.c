/* The matrix functions, against matrices whose eigenvalues and eigenvectors are known. */
#include "spectral.h"
#include "suite.h"

enum { ROWS = SQUARE_ROWS, OCCUPIED = 7, ELECTRONS = 2 * OCCUPIED };

#define FAILS(call, cause) REFUSED((call), C_ACC_ERROR_NO_CONVERGENCE, (cause))
#define SOLVER(...) (&(c_bsm_solver){sizeof(c_bsm_solver), __VA_ARGS__})

/* The functions have no kernels of their own, and the slow devices would compile many others. */
#define NEEDS_A_FAST_DEVICE()                                                                      \
  do {                                                                                             \
    if (chosen_scale() == SCALE_SMALL && selected_device().language != C_ACC_LANGUAGE_HOST)        \
      SKIP("at this scale, only one density is tested");                                           \
  } while (0)

static double level(int i) { return i < OCCUPIED ? -2 + 0.25 * i : 0.1 * i; }
static double overlap(int i) { return 3 * pow(0.8, i); }
static double overlap_root(int i) { return sqrt(overlap(i)); }
static double overlap_inverse_root(int i) { return 1 / sqrt(overlap(i)); }
static double occupation(int i) { return i < OCCUPIED; }
static double level_sign(int i) { return copysign(1, level(i)); }
static double one(int i) { return i >= 0; }

static struct square made_of(c_smm_type type, double (*eigenvalue)(int), double factor,
                             uint64_t seed) {
  double eigenvalues[ROWS];
  for (int i = 0; i < ROWS; ++i) eigenvalues[i] = factor * eigenvalue(i);
  return square_with_eigenvalues(type, eigenvalues, seed);
}

static c_bsm_matrix uploaded(c_smm_type type, double (*eigenvalue)(int), double factor) {
  const struct square square = made_of(type, eigenvalue, factor, 1);
  return square_upload(&square, type, C_BSM_GENERAL);
}

static c_bsm_matrix with_one_changed(c_smm_type type, double (*eigenvalue)(int), int which,
                                     double value) {
  double eigenvalues[ROWS];
  for (int i = 0; i < ROWS; ++i) eigenvalues[i] = i == which ? value : eigenvalue(i);
  const struct square square = square_with_eigenvalues(type, eigenvalues, 1);
  return square_upload(&square, type, C_BSM_HERMITIAN);
}

static double tolerance_of(c_smm_type type) { return type_is_single(type) ? 2e-4 : 1e-12; }

/* H = S^(1/2) A S^(1/2) has the levels of A. */
static void check_density(c_smm_type type, c_bsm_symmetry symmetry, int occupied, double eps) {
  double occupations[ROWS], energy = 0;
  for (int i = 0; i < ROWS; ++i) {
    occupations[i] = i < occupied;
    energy += 2 * occupations[i] * level(i);
  }
  const struct square a = made_of(type, level, 1, 1), s = made_of(type, overlap, 1, 2);
  const struct square root = made_of(type, overlap_root, 1, 2), h = square_between(&root, &a);
  const struct square inverse_root = made_of(type, overlap_inverse_root, 1, 2);
  const struct square projector = square_with_eigenvalues(type, occupations, 1);
  const struct square wanted = square_between(&inverse_root, &projector);
  c_bsm_matrix result = square_upload(&h, type, symmetry);
  c_bsm_solution solution = {.size = sizeof solution};
  OK(c_bsm_density(result, square_upload(&s, type, symmetry), 2 * (int64_t)occupied, result,
                   SOLVER(.eps = eps), &solution, NULL));
  const double tolerance = fmax(tolerance_of(type), 30 * eps);
  expect_square(result, &wanted, tolerance);
  assert_true(fabs(solution.band_energy - energy) <= tolerance * fabs(energy));
  assert_true(solution.flops > 0 && solution.product_seconds <= solution.seconds);
}

TEST(a_density_with_an_overlap) { check_density(C_SMM_DOUBLE, C_BSM_HERMITIAN, OCCUPIED, 1e-9); }

TEST(densities_in_every_type_and_filling) {
  NEEDS_A_FAST_DEVICE();
  const int fillings[] = {0, 1, OCCUPIED, ROWS - 1, ROWS};
  for (c_smm_type type = 0; type < TYPE_COUNT; ++type)
    for (size_t i = 0; i < COUNT_OF(fillings); ++i) {
      check_density(type, C_BSM_GENERAL, fillings[i], 0);
      check_density(type, C_BSM_HERMITIAN, fillings[i], 1e-6);
    }
}

TEST(the_filter_means_the_same_in_any_units) {
  NEEDS_A_FAST_DEVICE();
  const double factors[] = {1, 1e-25, 1e25};
  for (c_smm_type type = 0; type < TYPE_COUNT; ++type)
    for (size_t i = 0; i < COUNT_OF(factors); ++i) {
      const double factor = factors[i], tolerance = fmax(tolerance_of(type), 1e-8);
      const c_bsm_solver *solver = SOLVER(.eps = 1e-10);
      c_bsm_matrix a = uploaded(type, level, factor), result = uploaded(type, one, 1);
      struct square wanted = made_of(type, occupation, 1, 1);
      OK(c_bsm_density(a, NULL, ELECTRONS, result, solver, NULL, NULL));
      expect_square(result, &wanted, tolerance);
      wanted = made_of(type, level_sign, 1, 1);
      OK(c_bsm_sign(a, result, solver, NULL, NULL));
      expect_square(result, &wanted, tolerance);
      wanted = made_of(type, overlap_inverse_root, 1 / sqrt(factor), 1);
      OK(c_bsm_inverse_square_root(uploaded(type, overlap, factor), result, solver, NULL, NULL));
      expect_square(result, &wanted, tolerance);
    }
}

TEST(bounds_are_safe_and_tight) {
  NEEDS_A_FAST_DEVICE();
  const double least = level(0), most = level(ROWS - 1), room = 0.15 * (most - least);
  double lower = 0, upper = 0;
  for (c_smm_type type = 0; type < TYPE_COUNT; ++type) {
    OK(c_bsm_spectral_bounds(uploaded(type, level, 1), &lower, &upper, NULL));
    assert_true(least - room < lower && lower <= least && most <= upper && upper < most + room);
    OK(c_bsm_spectral_bounds(uploaded(type, one, 3), &lower, &upper, NULL));
    assert_true(2.999 < lower && lower <= 3 && 3 <= upper && upper < 3.001);
    OK(c_bsm_spectral_bounds(uploaded(type, one, 0), &lower, &upper, NULL));
    assert_true(lower == 0 && upper == 0);
  }
}

/* The one eigenvalue that stands out has only a tiny share in any start vector. */
TEST(bounds_find_one_outlier_among_many_rows) {
  NEEDS_A_FAST_DEVICE();
  enum { MANY = 20000 };
  SCOPED_SIZES struct sizes sizes = sizes_repeat(SIZES(2), MANY);
  SCOPED struct sparse blocks = sparse_empty(C_SMM_DOUBLE, sizes, sizes);
  for (int32_t i = 0; i < MANY; ++i) {
    const double half = i == MANY / 3 ? 0.6 : 0.5 * i / MANY;
    double complex *values = sparse_add(&blocks, i, i);
    values[0] = values[1] = values[2] = values[3] = -half;
  }
  double lower = 0, upper = 0;
  OK(c_bsm_spectral_bounds(sparse_upload(&blocks, NULL), &lower, &upper, NULL));
  assert_true(lower <= -1.2 && upper >= 0 && upper < 0.3);
}

/* A ring of levels at -1 and 1 by turns, with couplings of 1/2, has the eigenvalues
 * +-sqrt(1 + cos(k)^2). It has so many rows that the Frobenius norm of a small residual is large.
 */
TEST(a_long_ring_stays_sparse) {
  NEEDS_A_FAST_DEVICE();
  enum { SITES = 40000, SIZE = 8, BLOCKS = SITES / SIZE };
  SCOPED_SIZES struct sizes sizes = sizes_repeat(SIZES(SIZE), BLOCKS);
  SCOPED struct sparse ring = sparse_empty(C_SMM_DOUBLE, sizes, sizes);
  ring.symmetry = C_BSM_SYMMETRIC;
  for (int32_t row = 0; row < BLOCKS; ++row) {
    double complex *values = sparse_add(&ring, row, row);
    for (int j = 0; j < SIZE; ++j)
      for (int i = 0; i < SIZE; ++i) *values++ = i == j ? 2 * (i % 2) - 1 : 0.5 * (abs(i - j) == 1);
    if (row + 1 < BLOCKS) sparse_add(&ring, row, row + 1)[SIZE - 1] = 0.5;
    if (row == 0) sparse_add(&ring, 0, BLOCKS - 1)[SIZE * SIZE - SIZE] = 0.5;
  }
  double energy = 0;
  for (int k = 0; k < SITES / 2; ++k) energy -= 2 * hypot(1, cos(2 * M_PI * k / SITES));

  c_bsm_matrix h = sparse_upload(&ring, NULL), result = sparse_upload(&ring, NULL);
  const double filters[] = {3e-3, 1e-7};
  for (size_t i = 0; i < COUNT_OF(filters); ++i) {
    c_bsm_solution solution = {.size = sizeof solution};
    c_bsm_number magnitudes;
    OK(c_bsm_density(h, NULL, SITES, result, SOLVER(.eps = filters[i]), &solution, NULL));
    assert_true(fabs(solution.band_energy / energy - 1) < filters[i]);
    assert_true(solution.iterations <= 9 && info_of(result).all_blocks <= 5 * (int64_t)BLOCKS);
    OK(c_bsm_sign(h, result, SOLVER(.eps = filters[i]), &solution, NULL));
    OK(c_bsm_dot(result, h, &magnitudes, NULL));
    assert_true(fabs(magnitudes.real / energy + 1) < filters[i] && solution.iterations <= 7);
  }
}

TEST(a_matrix_without_rows_succeeds) {
  NEEDS_A_FAST_DEVICE();
  c_bsm_matrix empty = new_matrix(C_SMM_DOUBLE, SIZES(0), SIZES(0));
  OK(c_bsm_density(empty, empty, 0, empty, NULL, NULL, NULL));
  OK(c_bsm_sign(empty, empty, NULL, NULL, NULL));
  OK(c_bsm_inverse_square_root(empty, empty, NULL, NULL, NULL));
}

TEST(each_failure_names_its_cause_and_keeps_the_result) {
  NEEDS_A_FAST_DEVICE();
  for (c_smm_type type = 0; type < TYPE_COUNT; ++type) {
    const struct square kept = made_of(type, overlap, 1, 3);
    c_bsm_matrix p = square_upload(&kept, type, C_BSM_GENERAL), h = uploaded(type, level, 1);
    c_bsm_matrix degenerate = with_one_changed(type, level, OCCUPIED, level(OCCUPIED - 1));
    c_bsm_matrix narrow = with_one_changed(type, level, OCCUPIED, level(OCCUPIED - 1) + 0.01);
    c_bsm_matrix s = uploaded(type, overlap, 1), singular = with_one_changed(type, level, 9, 0);
    const double filters[] = {0, 1e-9, 1e-5};
    for (size_t i = 0; i < COUNT_OF(filters); ++i) {
      const c_bsm_solver *solver = SOLVER(.eps = filters[i]);
      FAILS(c_bsm_density(degenerate, NULL, ELECTRONS, p, solver, NULL, NULL), "no gap at 14");
      FAILS(c_bsm_density(s, s, ELECTRONS, p, solver, NULL, NULL), "no gap");
      FAILS(c_bsm_density(uploaded(type, one, 0), NULL, 2, p, solver, NULL, NULL), "no gap");
      FAILS(c_bsm_density(uploaded(type, one, 5), NULL, 2, p, solver, NULL, NULL), "no gap");
      FAILS(c_bsm_density(h, h, ELECTRONS, p, solver, NULL, NULL),
            "the overlap is not positive definite");
      FAILS(c_bsm_inverse_square_root(with_one_changed(type, overlap, 9, 0), p, solver, NULL, NULL),
            "not positive definite");
      FAILS(c_bsm_sign(singular, p, solver, NULL, NULL), "singular");
      FAILS(c_bsm_sign(uploaded(type, one, 0), p, solver, NULL, NULL), "singular");
    }
    FAILS(c_bsm_density(narrow, NULL, ELECTRONS, p, SOLVER(.eps = 3e-3), NULL, NULL), "too coarse");
    FAILS(c_bsm_sign(h, p, SOLVER(.eps = 10), NULL, NULL), "too coarse");
    FAILS(c_bsm_density(h, NULL, ELECTRONS, p, SOLVER(.max_iterations = 3), NULL, NULL),
          "iteration limit of 3");
    FAILS(c_bsm_sign(h, p, SOLVER(.max_iterations = 2), NULL, NULL), "iteration limit of 2");
    expect_square(p, &kept, 1e-7);
    OK(c_bsm_density(narrow, NULL, ELECTRONS, p, SOLVER(.eps = 1e-6), NULL, NULL));
  }
}

TEST(bad_arguments_are_refused) {
  NEEDS_A_FAST_DEVICE();
  const c_smm_type type = C_SMM_COMPLEX_DOUBLE;
  struct square square = made_of(type, level, 1, 1);
  c_bsm_matrix h = uploaded(type, level, 1), p = uploaded(type, one, 1);
  c_bsm_matrix symmetric = square_upload(&square, type, C_BSM_SYMMETRIC);
  BAD(c_bsm_density(h, NULL, -2, p, NULL, NULL, NULL), "negative");
  BAD(c_bsm_density(h, NULL, 3, p, NULL, NULL, NULL), "odd");
  BAD(c_bsm_density(h, NULL, 2 * ROWS + 2, p, NULL, NULL, NULL), "too many");
  BAD(c_bsm_density(h, uploaded(C_SMM_DOUBLE, one, 1), 2, p, NULL, NULL, NULL), "types");
  BAD(c_bsm_sign(h, new_matrix(type, SIZES(ROWS), SIZES(ROWS)), NULL, NULL, NULL),
      "the result has other block sizes");
  BAD(c_bsm_sign(new_matrix(type, SIZES(2), SIZES(3)), p, NULL, NULL, NULL), "not square");
  BAD(c_bsm_sign(h, symmetric, NULL, NULL, NULL), "complex and symmetric");
  BAD(c_bsm_sign(symmetric, p, NULL, NULL, NULL), "not Hermitian");
  BAD(c_bsm_sign(h, p, SOLVER(.eps = -1), NULL, NULL), "solver->eps");
  BAD(c_bsm_sign(h, p, SOLVER(.max_iterations = -1), NULL, NULL), "max_iterations");
  BAD(c_bsm_sign(h, p, NULL, &(c_bsm_solution){0}, NULL), "solution->size");
  BAD(c_bsm_spectral_bounds(h, NULL, NULL, NULL), "lower is NULL");
  square.at[20][2] += 1e-3;
  BAD(c_bsm_density(square_upload(&square, type, C_BSM_GENERAL), NULL, 2, p, NULL, NULL, NULL),
      "the Hamiltonian is not Hermitian");
  square.at[20][2] = NAN;
  BAD(c_bsm_density(h, square_upload(&square, type, C_BSM_GENERAL), 2, p, NULL, NULL, NULL),
      "the overlap holds a NaN");
}

struct log {
  int count, stop_at;
  c_bsm_iteration first, last;
};

static int record(const c_bsm_iteration *iteration, void *context) {
  struct log *log = context;
  if (log->count++ == 0) log->first = *iteration;
  log->last = *iteration;
  return log->count == log->stop_at;
}

TEST(the_callback_sees_each_iteration_and_can_stop) {
  NEEDS_A_FAST_DEVICE();
  c_bsm_matrix h = uploaded(C_SMM_DOUBLE, level, 1), s = uploaded(C_SMM_DOUBLE, overlap, 1);
  c_bsm_matrix p = uploaded(C_SMM_DOUBLE, one, 1);
  struct log log = {0};
  const c_bsm_solver *solver = SOLVER(.on_iteration = record, .context = &log);
  c_bsm_solution solution = {.size = sizeof solution};
  OK(c_bsm_density(h, s, ELECTRONS, p, solver, &solution, NULL));
  assert_int_equal(log.count, solution.iterations);
  assert_string_equal(log.first.method, "inverse square root");
  assert_int_equal(log.first.number, 1);
  assert_string_equal(log.last.method, "TRS4");
  assert_true(log.last.error == solution.error && log.last.error < 1e-14);
  assert_true(log.last.occupancy == 1 && log.last.seconds >= log.first.seconds);
  log = (struct log){.stop_at = 2};
  REFUSED(c_bsm_sign(h, p, solver, NULL, NULL), C_ACC_ERROR_STOPPED, "callback");
  assert_int_equal(log.count, 2);
}

int test_functions(void) {
  const struct CMUnitTest tests[] = {WITH_BSM(a_density_with_an_overlap),
                                     WITH_BSM(densities_in_every_type_and_filling),
                                     WITH_BSM(the_filter_means_the_same_in_any_units),
                                     WITH_BSM(bounds_are_safe_and_tight),
                                     WITH_BSM(bounds_find_one_outlier_among_many_rows),
                                     WITH_BSM(a_long_ring_stays_sparse),
                                     WITH_BSM(a_matrix_without_rows_succeeds),
                                     WITH_BSM(each_failure_names_its_cause_and_keeps_the_result),
                                     WITH_BSM(bad_arguments_are_refused),
                                     WITH_BSM(the_callback_sees_each_iteration_and_can_stop)};
  return cmocka_run_group_tests_name("functions", tests, NULL, NULL);
}
