/* The calls on vectors against plain loops, with a value or NaN in the gaps. */
#include "suite.h"

#include <float.h>
#include <math.h>
#ifdef _OPENMP
#  include <omp.h>
#endif

static const struct layout {
  int64_t n, increment;
} layouts[] = {{0, 1}, {1, 1}, {33, 3}, {2049, 1}, {70001, 1}, {9000, 2}};

/* Its first element is the array's second, so that it is not aligned for wide loads. */
static struct array draw_vector(c_smm_type type, struct layout layout, double gap, uint64_t seed) {
  struct array x = array_of_gaps(type, (size_t)(layout.n * layout.increment + 2), gap);
  for (int64_t i = 0; i < layout.n; ++i)
    x.wanted[1 + i * layout.increment] = small_integer(type, &seed);
  array_upload(&x);
  return x;
}

static void check_changes(c_smm_type type, struct layout layout) {
  const int64_t n = layout.n, step = layout.increment;
  const struct array x = draw_vector(type, (struct layout){n, 1}, NAN, 1);
  const struct array y = draw_vector(type, layout, 42, 2);
  const double complex alpha = type_parts(type) == 2 ? 2 - I : 2;
  const union scalar factor = scalar_of(type, alpha);
  void *on_device = upload(&factor, sizeof factor), *to = array_at(&y, 1);
  OK(c_smm_scale(type, n, &factor, C_SMM_HOST, to, step, NULL));
  OK(c_smm_axpy(type, n, on_device, C_SMM_DEVICE, array_at(&x, 1), 1, to, step, NULL));
  OK(c_smm_conjugate(type, n, to, step, NULL));
  for (int64_t i = 0; i < n; ++i)
    y.wanted[1 + i * step] = conj(alpha * (y.wanted[1 + i * step] + x.wanted[1 + i]));
  array_expect(&y, NULL);
  OK(c_smm_fill(type, n, &factor, to, step, NULL));
  for (int64_t i = 0; i < n; ++i) y.wanted[1 + i * step] = alpha;
  array_expect(&y, NULL);

  for (c_smm_type from = 0; from < TYPE_COUNT; ++from) {
    const struct array z = draw_vector(from, layout, NAN, 3 + from);
    OK(c_smm_convert(n, from, array_at(&z, 1), step, type, to, step, NULL));
    for (int64_t at = 1; at <= n * step; at += step)
      y.wanted[at] = type_parts(type) == 2 ? z.wanted[at] : creal(z.wanted[at]);
    array_expect(&y, NULL);
    array_free(&z);
  }
  OK(c_acc_memory_free(on_device, NULL));
  array_free(&x);
  array_free(&y);
}

TEST(changes_match_and_leave_the_gaps_alone) {
  for (c_smm_type type = 0; type < TYPE_COUNT; ++type)
    for (size_t i = 0; i < COUNT_OF(layouts); ++i) check_changes(type, layouts[i]);
}

static void expect_number(c_smm_type type, const union scalar *found, double complex wanted) {
  const union scalar same = scalar_of(type, wanted);
  for (size_t part = 0; part < (size_t)type_parts(type); ++part)
    assert_true(real_at(type, found, part) == real_at(type, &same, part));
}

static double norm_of(c_smm_type type, c_smm_norm_kind kind, struct layout layout, const void *x) {
  union scalar found;
  OK(c_smm_norm(type, kind, layout.n, x, layout.increment, &found, C_SMM_HOST, NULL));
  return real_at(type, &found, 0);
}

static void check_reductions(c_smm_type type, struct layout layout) {
  const int64_t n = layout.n, step = layout.increment;
  const struct array x = draw_vector(type, layout, NAN, 1);
  const struct array y = draw_vector(type, (struct layout){n, 1}, NAN, 2);
  double complex sum = 0, dot = 0, dotu = 0;
  double norms[3] = {0}, most = -INFINITY, least = INFINITY;
  for (int64_t i = 0; i < n; ++i) {
    const double complex u = x.wanted[1 + i * step], v = y.wanted[1 + i];
    sum += u, dot += conj(u) * v, dotu += u * v;
    norms[C_SMM_NORM_2] += creal(conj(u) * u), norms[C_SMM_NORM_1] += cabs(u);
    norms[C_SMM_NORM_MAX] = fmax(norms[C_SMM_NORM_MAX], cabs(u));
    most = fmax(most, creal(u)), least = fmin(least, creal(u));
  }
  norms[C_SMM_NORM_2] = sqrt(norms[C_SMM_NORM_2]);

  union scalar found;
  const void *first = array_at(&x, 1), *second = array_at(&y, 1);
  OK(c_smm_sum(type, n, first, step, &found, C_SMM_HOST, NULL));
  expect_number(type, &found, sum);
  OK(c_smm_dot(type, n, first, step, second, 1, &found, C_SMM_HOST, NULL));
  expect_number(type, &found, dot);
  OK(c_smm_dotu(type, n, first, step, second, 1, array_at(&y, 0), C_SMM_DEVICE, NULL));
  y.wanted[0] = dotu;
  array_expect(&y, NULL);
  for (c_smm_norm_kind kind = 0; kind <= C_SMM_NORM_MAX; ++kind)
    assert_true(fabs(norm_of(type, kind, layout, first) - norms[kind]) <=
                (type_is_single(type) ? FLT_EPSILON : 1e-12) * norms[kind]);
  if (type_parts(type) == 1) {
    OK(c_smm_maximum(type, n, first, step, &found, C_SMM_HOST, NULL));
    expect_number(type, &found, most);
    OK(c_smm_minimum(type, n, first, step, &found, C_SMM_HOST, NULL));
    expect_number(type, &found, least);
  }
  array_free(&x);
  array_free(&y);
}

TEST(reductions_match) {
  for (c_smm_type type = 0; type < TYPE_COUNT; ++type)
    for (size_t i = 0; i < COUNT_OF(layouts); ++i) check_reductions(type, layouts[i]);
}

TEST(a_norm_neither_overflows_nor_underflows_and_nan_spreads) {
  const double values[] = {3e300, 4e300, 3e-300, 4e-300, NAN, 1};
  double *x = upload(values, sizeof values), found = 0;
  const struct layout two = {2, 1}, one = {1, 1};
  assert_true(fabs(norm_of(C_SMM_DOUBLE, C_SMM_NORM_2, two, x) / 5e300 - 1) < 1e-15);
  assert_true(fabs(norm_of(C_SMM_DOUBLE, C_SMM_NORM_2, two, x + 2) / 5e-300 - 1) < 1e-15);
  assert_true(fabs(norm_of(C_SMM_COMPLEX_DOUBLE, C_SMM_NORM_MAX, one, x) / 5e300 - 1) < 1e-15);
  for (c_smm_norm_kind kind = 0; kind <= C_SMM_NORM_MAX; ++kind)
    assert_true(isnan(norm_of(C_SMM_DOUBLE, kind, (struct layout){6, 1}, x)));
  OK(c_smm_minimum(C_SMM_DOUBLE, 6, x, 1, &found, C_SMM_HOST, NULL));
  assert_true(isnan(found));
  OK(c_acc_memory_free(x, NULL));
}

TEST(the_same_elements_give_the_same_bits_anywhere) {
  enum { N = 300007 };
  double *values = malloc(N * sizeof *values), first = 0, found = 0;
  uint64_t seed = 1;
  for (int i = 0; i < N; ++i) values[i] = ldexp(random_below(&seed, 1 << 30) / 7.0, i % 20);
  double *x = upload(values, N * sizeof *x),
         *moved = new_memory(C_ACC_MEMORY_DEVICE, sizeof *x * 4 * N);
  OK(c_smm_dot(C_SMM_DOUBLE, N, x, 1, x, 1, &first, C_SMM_HOST, NULL));
  for (int run = 1; run <= 9; ++run) {
#ifdef _OPENMP
    omp_set_num_threads(1 + run % 4);
#endif
    const int step = 1 + run % 3;
    OK(c_smm_convert(N, C_SMM_DOUBLE, x, 1, C_SMM_DOUBLE, moved + run, step, NULL));
    OK(c_smm_dot(C_SMM_DOUBLE, N, moved + run, step, x, 1, &found, C_SMM_HOST, NULL));
    assert_true(found == first);
  }
  OK(c_acc_memory_free(x, NULL));
  OK(c_acc_memory_free(moved, NULL));
  free(values);
}

TEST(bad_vectors_are_named_and_stay_as_they_were) {
  const struct array array = draw_vector(C_SMM_DOUBLE, (struct layout){8, 1}, 42, 1);
  double *x = array_at(&array, 0), number = 2;
  const c_smm_type type = C_SMM_DOUBLE;
  const c_acc_status bad = C_ACC_ERROR_ARGUMENT;
  REFUSED(c_smm_fill(type, -1, &number, x, 1, NULL), bad, "n is -1");
  REFUSED(c_smm_fill(type, 4, &number, x, 0, NULL), bad, "incx is 0");
  REFUSED(c_smm_fill(type, 4, &number, x, 4, NULL), bad, "bytes");
  REFUSED(c_smm_fill(type, 4, NULL, x, 1, NULL), bad, "value is NULL");
  REFUSED(c_smm_fill(7, 4, &number, x, 1, NULL), bad, "type is 7");
  REFUSED(c_smm_convert(4, type, x, 1, 7, x + 4, 1, NULL), bad, "y_type is 7");
  REFUSED(c_smm_axpy(type, 4, &number, C_SMM_HOST, x, 1, x + 3, 1, NULL), bad, "overlap");
  REFUSED(c_smm_scale(type, 4, x + 2, C_SMM_DEVICE, x, 2, NULL), bad, "alpha is an element");
  REFUSED(c_smm_maximum(C_SMM_COMPLEX_FLOAT, 4, x, 1, &number, C_SMM_HOST, NULL), bad, "no order");
  REFUSED(c_smm_norm(type, 3, 4, x, 1, &number, C_SMM_HOST, NULL), bad, "kind is 3");
  REFUSED(c_smm_sum(type, 4, x, 1, NULL, C_SMM_HOST, NULL), bad, "result is NULL");
  array_expect(&array, NULL);
  array_free(&array);
}

int test_vectors(void) {
  const struct CMUnitTest vectors[] = {
      INITIALISED(changes_match_and_leave_the_gaps_alone),
      INITIALISED(reductions_match),
      INITIALISED(a_norm_neither_overflows_nor_underflows_and_nan_spreads),
      INITIALISED(the_same_elements_give_the_same_bits_anywhere),
      INITIALISED(bad_vectors_are_named_and_stay_as_they_were),
  };
  return cmocka_run_group_tests(vectors, NULL, NULL);
}
