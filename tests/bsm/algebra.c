/* The algebra against plain loops on dense copies. Small integers make most results exact. */
#include "dense.h"
#include "suite.h"
#include "triangle.h"

#include <math.h>

/* Block sizes that give teams of one thread, of a part of a warp, of a warp, and of several. */
static const int32_t tiny[] = {1, 2, 0, 1, 3, 1, 1, 2, 1}, small[] = {5, 13, 0, 5, 6},
                     middle[] = {23, 23, 22, 23}, large[] = {70, 3, 41}, none[] = {0};
static const struct sizes blockings[] = {{COUNT_OF(tiny), tiny},
                                         {COUNT_OF(small), small},
                                         {COUNT_OF(middle), middle},
                                         {COUNT_OF(large), large},
                                         {1, none},
                                         {0, none}};

/* What the matrices of one case have in common. */
struct draw {
  uint64_t random;
  c_smm_type type;
  struct sizes rows, columns;
};

static int pick(struct draw *draw, int count) { return (int)random_below(&draw->random, count); }

static bool is_square(const struct draw *draw) {
  return draw->rows.of == draw->columns.of && draw->rows.count == draw->columns.count;
}

static c_bsm_symmetry pick_symmetry(struct draw *draw) {
  return is_square(draw) ? (c_bsm_symmetry)pick(draw, 1 + type_parts(draw->type)) : C_BSM_GENERAL;
}

static c_smm_type type_number(int number) {
  static const c_smm_type types[] = {C_SMM_DOUBLE, C_SMM_COMPLEX_FLOAT, C_SMM_FLOAT,
                                     C_SMM_COMPLEX_DOUBLE};
  return types[number % tested_types()];
}

static struct sparse pick_matrix(struct draw *draw, c_bsm_symmetry symmetry) {
  static const int percents[] = {0, 40, 40, 70, 70, 100};
  const int percent = percents[pick(draw, COUNT_OF(percents))];
  SCOPED struct sparse any =
      sparse_random(draw->type, draw->rows, draw->columns, percent, (uint64_t)pick(draw, 1 << 30));
  SCOPED_DENSE struct dense full = dense_of(&any, C_BSM_NONE);
  return dense_stored(&full, draw->type, symmetry, 0);
}

static double complex pick_factor(struct draw *draw, c_bsm_symmetry symmetry, union scalar *typed) {
  const double complex any = random_value(draw->type, true, &draw->random);
  const double complex factor = symmetry == C_BSM_HERMITIAN || pick(draw, 2) ? creal(any) : any;
  element_set(draw->type, typed, 0, factor);
  return factor;
}

/* The norm of one of the blocks, or a little more: a tie must be kept. */
static double pick_eps(struct draw *draw, const struct sparse *matrix) {
  if (!matrix->count) return 1;
  const double norm = block_norm(matrix, pick(draw, (int)matrix->count));
  return norm == floor(norm) ? norm : norm * (1 + 1e-7);
}

static void for_each_draw(void (*check)(struct draw *draw)) {
  const int count = COUNT_OF(blockings), rounds = chosen_scale() == SCALE_SMALL ? 2 : 12;
  for (int seed = 0; seed < count * tested_types() * rounds; ++seed) {
    struct draw draw = {(uint64_t)seed, type_number(seed / count), .rows = blockings[seed % count]};
    draw.columns = pick(&draw, 4) ? draw.rows : blockings[pick(&draw, count)];
    if (getenv("TEST_VERBOSE")) print_error("seed %d\n", seed);
    check(&draw);
  }
}

static void check_sum(struct draw *draw) {
  const c_bsm_symmetry symmetry = pick_symmetry(draw);
  SCOPED struct sparse a = pick_matrix(draw, symmetry ? symmetry : pick_symmetry(draw));
  SCOPED struct sparse b = pick_matrix(draw, symmetry ? symmetry : pick_symmetry(draw));
  SCOPED struct sparse c = pick_matrix(draw, symmetry);
  const bool b_is_a = !pick(draw, 5), c_is_a = a.symmetry == symmetry && !pick(draw, 3);
  SCOPED_DENSE struct dense full_a = dense_of(&a, C_BSM_NONE);
  SCOPED_DENSE struct dense full_b = dense_of(b_is_a ? &a : &b, C_BSM_NONE);
  SCOPED_DENSE struct dense full = dense_empty(draw->rows, draw->columns);
  union scalar alpha, beta;
  dense_add(&full, pick_factor(draw, symmetry, &alpha), &full_a);
  dense_add(&full, pick_factor(draw, symmetry, &beta), &full_b);
  SCOPED struct sparse all = dense_stored(&full, draw->type, symmetry, 0);
  c_bsm_sum sum = {sizeof sum, sparse_upload(&a, NULL), .alpha = &alpha, .beta = &beta,
                   .eps = pick(draw, 3) ? pick_eps(draw, &all) : 0};
  sum.b = b_is_a ? sum.a : sparse_upload(&b, NULL);
  sum.c = c_is_a ? sum.a : sparse_upload(&c, NULL);
  SCOPED struct sparse wanted = dense_stored(&full, draw->type, symmetry, sum.eps);
  OK(c_bsm_add(&sum, NULL));
  HOLDS(sum.c, &wanted);
}

TEST(sums_match_the_plain_loop) { for_each_draw(check_sum); }

static void check_changes(struct draw *draw) {
  const c_bsm_symmetry symmetry = pick_symmetry(draw);
  SCOPED struct sparse a = pick_matrix(draw, symmetry);
  SCOPED_DENSE struct dense full = dense_of(&a, C_BSM_NONE);
  c_bsm_matrix matrix = sparse_upload(&a, NULL);
  union scalar typed;
  const double complex factor = pick_factor(draw, symmetry, &typed);
  for (int i = 0; i < full.height * full.width; ++i) full.values[i] *= factor;
  OK(c_bsm_scale(matrix, &typed, NULL));
  /* The second time, all diagonal blocks are there. */
  for (int time = 0; time < 2 && is_square(draw); ++time) {
    const double complex shift = pick_factor(draw, symmetry, &typed);
    for (int i = 0; i < full.height; ++i) DENSE_AT(&full, i, i) += shift;
    for (int row = 0; row < full.rows.count; ++row) DENSE_HAS(&full, row, row) = true;
    OK(c_bsm_add_to_diagonal(matrix, &typed, NULL));
  }
  SCOPED struct sparse changed = dense_stored(&full, draw->type, symmetry, 0);
  HOLDS(matrix, &changed);
  const double eps = pick_eps(draw, &changed);
  SCOPED struct sparse filtered = dense_stored(&full, draw->type, symmetry, eps);
  OK(c_bsm_filter(matrix, eps, NULL));
  HOLDS(matrix, &filtered);
}

TEST(changes_in_place_match_the_plain_loop) { for_each_draw(check_changes); }

static void check_transpose(struct draw *draw) {
  SCOPED struct sparse a = pick_matrix(draw, pick_symmetry(draw));
  const c_bsm_operation operation = (c_bsm_operation)pick(draw, 3);
  SCOPED_DENSE struct dense full = dense_of(&a, operation);
  SCOPED struct sparse wanted = dense_stored(&full, draw->type, a.symmetry, 0);
  SCOPED struct sparse empty = dense_stored(&full, draw->type, a.symmetry, INFINITY);
  c_bsm_matrix from = sparse_upload(&a, NULL);
  c_bsm_matrix to = is_square(draw) && pick(draw, 2) ? from : sparse_upload(&empty, NULL);
  OK(c_bsm_transpose(from, operation, to, NULL));
  HOLDS(to, &wanted);
}

TEST(transposes_match_the_plain_loop) { for_each_draw(check_transpose); }

/* The first block is empty, so these are never the old sizes. */
static struct sizes pick_sizes(struct draw *draw, int total) {
  int32_t *sizes = new_array(total + 20, sizeof *sizes), count = 1;
  const int most = pick(draw, 2) ? 9 : 60;
  for (int empty = 0; total > 0 || count < 2; total -= sizes[count++]) {
    const int picked = pick(draw, most), size = picked || ++empty < 10 ? picked : 1;
    sizes[count] = MIN(total, size);
  }
  return (struct sizes){count, sizes};
}

static void check_copy(struct draw *draw) {
  SCOPED struct sparse a = pick_matrix(draw, pick_symmetry(draw));
  SCOPED_DENSE struct dense full = dense_of(&a, C_BSM_NONE);
  SCOPED_SIZES const struct sizes rows = pick_sizes(draw, full.height);
  SCOPED_SIZES const struct sizes columns = pick_sizes(draw, full.width);
  SCOPED_DENSE struct dense reblocked =
      dense_reblocked(&full, rows, is_square(draw) ? rows : columns);
  c_bsm_matrix from = sparse_upload(&a, NULL);
  for (int reblocks = 0; reblocks < 2; ++reblocks) {
    const c_smm_type type = type_number(pick(draw, TYPE_COUNT));
    draw->type = type_parts(type) < type_parts(a.type) ? a.type : type;
    const c_bsm_symmetry symmetry = pick_symmetry(draw);
    const struct dense *source = reblocks ? &reblocked : &full;
    SCOPED struct sparse wanted = dense_stored(source, draw->type, symmetry, 0);
    SCOPED struct sparse empty = dense_stored(source, draw->type, symmetry, INFINITY);
    c_bsm_matrix to = sparse_upload(&empty, NULL);
    OK(c_bsm_copy(from, to, NULL));
    HOLDS(to, &wanted);
  }
  HOLDS(from, &a);
}

TEST(copies_match_the_plain_loop) { for_each_draw(check_copy); }

static void expect_near(double found, double wanted) {
  if (!(fabs(found - wanted) <= 1e-13 * wanted)) fail_msg("%.17g is not %.17g", found, wanted);
}

static double norm_of(c_bsm_matrix matrix, c_bsm_norm_kind kind) {
  double norm = -1;
  OK(c_bsm_norm(matrix, kind, &norm, NULL));
  return norm;
}

static void expect_norms(c_bsm_matrix matrix, const struct sparse *blocks) {
  SCOPED_DENSE struct dense full = dense_of(blocks, C_BSM_NONE);
  long double squares = 0;
  double largest = 0, largest_row = 0;
  for (int i = 0; i < full.height; ++i) {
    double row = 0;
    for (int j = 0; j < full.width; ++j) {
      const double magnitude = cabs(DENSE_AT(&full, i, j));
      squares += (long double)magnitude * magnitude;
      largest = fmax(largest, magnitude);
      row += magnitude;
    }
    largest_row = fmax(largest_row, row);
  }
  expect_near(norm_of(matrix, C_BSM_FROBENIUS), (double)sqrtl(squares));
  expect_near(norm_of(matrix, C_BSM_MAXIMUM), largest);
  expect_near(norm_of(matrix, C_BSM_GERSHGORIN), largest_row);
  double *norms = new_array(blocks->count, sizeof *norms);
  if (tested_ranks) matrix = taken_from(matrix, NULL, NULL);
  OK(c_bsm_block_norms(matrix, norms, blocks->count, NULL));
  for (int64_t i = 0; i < blocks->count; ++i) expect_near(norms[i], block_norm(blocks, i));
  free(norms);
}

static void check_numbers(struct draw *draw) {
  SCOPED struct sparse a = pick_matrix(draw, pick_symmetry(draw));
  SCOPED struct sparse b = pick_matrix(draw, pick_symmetry(draw));
  SCOPED_DENSE struct dense full_a = dense_of(&a, C_BSM_NONE), full_b = dense_of(&b, C_BSM_NONE);
  c_bsm_matrix on_a = sparse_upload(&a, NULL), on_b = sparse_upload(&b, NULL);
  expect_norms(on_a, &a);

  double complex dot = 0, own_dot = 0, trace = 0;
  c_bsm_number found;
  for (int i = 0; i < full_a.height * full_a.width; ++i) {
    dot += conj(full_a.values[i]) * full_b.values[i];
    own_dot += conj(full_a.values[i]) * full_a.values[i];
  }
  OK(c_bsm_dot(on_a, on_b, &found, NULL));
  assert_true(found.real == creal(dot) && found.imaginary == cimag(dot));
  OK(c_bsm_dot(on_a, on_a, &found, NULL));
  assert_true(found.real == creal(own_dot) && found.imaginary == 0);

  SCOPED struct sparse whole = dense_stored(&full_a, draw->type, C_BSM_GENERAL, 0);
  double occupancy = -1;
  OK(c_bsm_occupancy(on_a, &occupancy, NULL));
  expect_near(occupancy, (double)whole.elements / MAX(1, full_a.height * full_a.width));
  if (!is_square(draw)) return;
  for (int i = 0; i < full_a.height; ++i) trace += DENSE_AT(&full_a, i, i);
  OK(c_bsm_trace(on_a, &found, NULL));
  assert_true(found.real == creal(trace) && found.imaginary == cimag(trace));
}

TEST(numbers_match_the_plain_loop) { for_each_draw(check_numbers); }

static void *random_elements(struct draw *draw, int64_t count) {
  void *elements = new_array(count, (size_t)type_bytes(draw->type));
  for (int64_t i = 0; i < count; ++i)
    element_set(draw->type, elements, i, random_value(draw->type, true, &draw->random));
  return elements;
}

static void *on_device(const void *elements, size_t bytes) {
  void *copy = NULL;
  OK(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, bytes + 1, NULL, &copy));
  OK(c_acc_copy_to_device(copy, elements, bytes, NULL));
  return copy;
}

static void multiply_in(c_bsm_memory memory, c_bsm_vector_product product, size_t x_bytes,
                        size_t y_bytes) {
  void *y = product.y;
  product.memory = memory;
  if (memory == C_BSM_DEVICE) {
    product.x = on_device(product.x, x_bytes);
    product.y = on_device(y, y_bytes);
  }
  OK(c_bsm_multiply_vectors(&product, NULL));
  if (memory != C_BSM_DEVICE) return;
  OK(c_acc_copy_to_host(y, product.y, y_bytes, NULL));
  OK(c_acc_memory_free((void *)product.x, NULL));
  OK(c_acc_memory_free(product.y, NULL));
  OK(c_acc_stream_synchronize(NULL));
}

static void check_vectors(struct draw *draw) {
  SCOPED struct sparse a = pick_matrix(draw, pick_symmetry(draw));
  const c_bsm_operation operation = (c_bsm_operation)pick(draw, 3);
  SCOPED_DENSE struct dense full = dense_of(&a, operation);
  const int count = 1 + pick(draw, 2), gap = pick(draw, 2) * 3;
  const int x_stride = full.width + gap, y_stride = full.height + gap;
  void *x = random_elements(draw, count * x_stride), *y = random_elements(draw, count * y_stride);
  union scalar typed_alpha, typed_beta;
  const double complex alpha = pick_factor(draw, C_BSM_GENERAL, &typed_alpha);
  const double complex beta = pick_factor(draw, C_BSM_GENERAL, &typed_beta);
  double complex *wanted = new_array(count * y_stride, sizeof *wanted);
  for (int at = 0; at < count * y_stride; ++at) {
    const int vector = at / y_stride, i = at % y_stride;
    wanted[at] = element_at(draw->type, y, at);
    if (i >= full.height) continue;
    wanted[at] *= beta;
    if (beta == 0) element_set(draw->type, y, at, NAN);
    for (int j = 0; j < full.width; ++j)
      wanted[at] +=
          alpha * DENSE_AT(&full, i, j) * element_at(draw->type, x, vector * x_stride + j);
  }
  const size_t bytes = (size_t)count * (size_t)type_bytes(draw->type);
  multiply_in((c_bsm_memory)pick(draw, 2),
              (c_bsm_vector_product){sizeof(c_bsm_vector_product), sparse_upload(&a, NULL),
                                     operation, .count = count, .x = x, .y = y,
                                     .x_stride = gap ? x_stride : 0, .y_stride = gap ? y_stride : 0,
                                     .alpha = &typed_alpha, .beta = &typed_beta},
              bytes * (size_t)x_stride, bytes * (size_t)y_stride);
  for (int at = 0; at < count * y_stride; ++at)
    assert_true(element_at(draw->type, y, at) == wanted[at]);
  free(wanted);
  free(x);
  free(y);
}

TEST(vector_products_match_the_plain_loop) { for_each_draw(check_vectors); }

/* This is short enough for Oclgrind. */
TEST(each_kernel_is_right_on_small_cases) {
  for (int seed = 0; seed < 2; ++seed) {
    struct draw draw = {(uint64_t)seed, C_SMM_COMPLEX_FLOAT, blockings[seed % 2],
                        blockings[seed % 2]};
    check_sum(&draw);
    check_changes(&draw);
    check_numbers(&draw);
    check_vectors(&draw);
    check_copy(&draw);
  }
}

/* Several groups share a block that is very large, and one group takes several of very many. */
TEST(huge_and_countless_blocks_match_the_plain_loop) {
  SCOPED_SIZES const struct sizes many = sizes_repeat(SIZES(1), 100);
  const struct sizes sizes[] = {SIZES(390), many};
  for (int seed = 0; seed < (chosen_scale() == SCALE_SMALL ? 2 : 8); ++seed) {
    struct draw draw = {(uint64_t)seed, C_SMM_DOUBLE, sizes[seed % 2], sizes[seed % 2]};
    SCOPED struct sparse a = sparse_random(draw.type, draw.rows, draw.columns, 100, draw.random);
    const c_bsm_sum sum = {sizeof sum, sparse_upload(&a, NULL), sparse_upload(&a, NULL),
                           .c = sparse_upload(&a, NULL)};
    OK(c_bsm_add(&sum, NULL));
    sparse_scale(&a, 2);
    HOLDS(sum.c, &a);
    expect_norms(sum.c, &a);
    check_vectors(&draw);
  }
}

TEST(rounded_sums_repeat_their_bits) {
  SCOPED_SIZES const struct sizes sizes = sizes_repeat(SIZES(13, 5), 30);
  SCOPED struct sparse a = sparse_random(C_SMM_DOUBLE, sizes, sizes, 60, 1);
  sparse_keep_triangle(&a, C_BSM_SYMMETRIC);
  sparse_scale(&a, 0.1);
  c_bsm_matrix one = sparse_upload(&a, NULL), other = sparse_upload(&a, NULL);
  double first[3];
  for (int run = 0; run < 3; ++run) {
    c_bsm_number dot;
    OK(c_bsm_dot(one, other, &dot, NULL));
    const double found[] = {dot.real, norm_of(one, C_BSM_FROBENIUS),
                            norm_of(one, C_BSM_GERSHGORIN)};
    if (!run) memcpy(first, found, sizeof first);
    assert_memory_equal(found, first, sizeof first);
  }
}

TEST(norms_and_filters_neither_overflow_nor_underflow) {
  static const double scales[] = {0x1p-1000, 0x1p-520, 0x1p600, 0x1p1000};
  for (size_t i = 0; i < COUNT_OF(scales) * 2; ++i) {
    const c_smm_type type = i % 2 && tested_types() > 2 ? C_SMM_COMPLEX_DOUBLE : C_SMM_DOUBLE;
    SCOPED struct sparse a = sparse_random(type, blockings[1], blockings[1], 80, i);
    sparse_scale(&a, scales[i / 2]);
    c_bsm_matrix matrix = sparse_upload(&a, NULL);
    expect_norms(matrix, &a);
    SCOPED_DENSE struct dense full = dense_of(&a, C_BSM_NONE);
    SCOPED struct sparse kept = dense_stored(&full, type, C_BSM_GENERAL, 13.1 * scales[i / 2]);
    assert_in_range(kept.count, 1, a.count - 1);
    OK(c_bsm_filter(matrix, 13.1 * scales[i / 2], NULL));
    HOLDS(matrix, &kept);
  }
}

TEST(a_nan_is_kept_unless_its_factor_is_zero) {
  SCOPED struct sparse a = sparse_band(C_SMM_DOUBLE, blockings[2], 1, 1);
  SCOPED struct sparse b = sparse_band(C_SMM_DOUBLE, blockings[2], 0, 2);
  a.values[a.blocks[2].offset - 1] = NAN;
  const double zero = 0;
  const c_bsm_sum sum = {sizeof sum, sparse_upload(&a, NULL), sparse_upload(&b, NULL),
                         sparse_upload(&a, NULL), .alpha = &zero};
  OK(c_bsm_add(&sum, NULL));
  HOLDS(sum.c, &b);
  for (c_bsm_norm_kind kind = 0; kind <= C_BSM_GERSHGORIN; ++kind)
    assert_true(isnan(norm_of(sum.a, kind)));
  double norm = 0;
  OK(c_bsm_filter(sum.a, 1e300, NULL));
  OK(c_bsm_block_norms(taken_from(sum.a, NULL, NULL), &norm, 1, NULL));
  assert_true(isnan(norm));
  OK(c_bsm_scale(sum.a, &zero, NULL));
  assert_true(info_of(sum.a).all_blocks == 1 && norm_of(sum.a, C_BSM_FROBENIUS) == 0);
}

TEST(bad_arguments_are_named_and_change_nothing) {
  struct draw draw = {1, C_SMM_COMPLEX_FLOAT, .rows = SIZES(2, 3)};
  draw.columns = draw.rows;
  SCOPED struct sparse blocks = sparse_band(draw.type, draw.rows, 1, 1);
  SCOPED struct sparse triangle = pick_matrix(&draw, C_BSM_HERMITIAN);
  c_bsm_matrix a = sparse_upload(&blocks, NULL), hermitian = sparse_upload(&triangle, NULL);
  c_bsm_matrix real = new_matrix(C_SMM_DOUBLE, draw.rows, draw.rows);
  c_bsm_matrix recut = new_matrix(draw.type, draw.rows, SIZES(3, 2));
  c_bsm_matrix narrow = new_matrix(draw.type, draw.rows, SIZES(4));
  const float complex imaginary = I;
  c_bsm_number number;
  double norm = 0;
  BAD(c_bsm_copy(narrow, a, NULL), "c_bsm_copy: from has 5 x 4 elements, but to has 5 x 5");
  BAD(c_bsm_copy(a, real, NULL), "no imaginary parts");
  BAD(c_bsm_transpose(recut, C_BSM_TRANSPOSE, a, NULL), "size 3 in the rows of op(from)");
  BAD(c_bsm_transpose(hermitian, C_BSM_TRANSPOSE, a, NULL), "from is Hermitian, but to is general");
  BAD(c_bsm_transpose(a, (c_bsm_operation)3, a, NULL), "operation is 3");
  BAD(c_bsm_add(&(c_bsm_sum){sizeof(c_bsm_sum), a, recut, .c = a}, NULL),
      "size 3 in the columns of B");
  BAD(c_bsm_add(&(c_bsm_sum){sizeof(c_bsm_sum), real, a, .c = a}, NULL), "the types differ");
  BAD(c_bsm_add(&(c_bsm_sum){sizeof(c_bsm_sum), hermitian, a, .c = hermitian}, NULL),
      "B is general");
  BAD(c_bsm_add(&(c_bsm_sum){sizeof(c_bsm_sum), a, a, .c = a, .eps = NAN}, NULL), "sum->eps is");
  BAD(c_bsm_scale(hermitian, &imaginary, NULL), "alpha has the imaginary part 1");
  BAD(c_bsm_scale(a, NULL, NULL), "alpha is NULL");
  BAD(c_bsm_add_to_diagonal(recut, &imaginary, NULL), "size 2 in the matrix's rows");
  BAD(c_bsm_filter(a, -1, NULL), "eps is -1");
  BAD(c_bsm_trace(narrow, &number, NULL), "size 4 in its columns");
  BAD(c_bsm_dot(a, recut, &number, NULL), "the columns of B");
  BAD(c_bsm_norm(a, (c_bsm_norm_kind)3, &norm, NULL), "kind is 3");
  BAD(c_bsm_block_norms(taken_from(a, NULL, NULL), &norm, 1, NULL),
      "count is 1, but the matrix has 4 blocks");
  BAD(c_bsm_occupancy(a, NULL, NULL), "occupancy is NULL");
  float complex vectors[10] = {0};
  c_bsm_vector_product product = {sizeof product, a, .count = 1, .x = vectors, .y = vectors + 4};
  BAD(c_bsm_multiply_vectors(&product, NULL), "product->y overlaps product->x");
  float complex several[20] = {0};
  c_bsm_vector_product two = {sizeof two, a, .count = 2, .x = several, .y = several + 5};
  BAD(c_bsm_multiply_vectors(&two, NULL), "product->y overlaps product->x");
  two.x_stride = two.y_stride = 10; /* each lies in the gaps of the other */
  OK(c_bsm_multiply_vectors(&two, NULL));
  product.y_stride = 4;
  BAD(c_bsm_multiply_vectors(&product, NULL), "y_stride is 4, but a vector has 5 elements");
  c_bsm_view view = {.size = sizeof view};
  OK(c_bsm_view_open(a, 0, &view, NULL));
  BAD(c_bsm_scale(a, &imaginary, NULL), "open view");
  OK(c_bsm_view_close(a, NULL));
  HOLDS(a, &blocks);
  HOLDS(hermitian, &triangle);
}

int test_algebra(void) {
  const struct CMUnitTest tests[] = {WITH_BSM(sums_match_the_plain_loop),
                                     WITH_BSM(changes_in_place_match_the_plain_loop),
                                     WITH_BSM(transposes_match_the_plain_loop),
                                     WITH_BSM(copies_match_the_plain_loop),
                                     WITH_BSM(numbers_match_the_plain_loop),
                                     WITH_BSM(vector_products_match_the_plain_loop),
                                     WITH_BSM(each_kernel_is_right_on_small_cases),
                                     WITH_BSM(rounded_sums_repeat_their_bits),
                                     WITH_BSM(huge_and_countless_blocks_match_the_plain_loop),
                                     WITH_BSM(norms_and_filters_neither_overflow_nor_underflow),
                                     WITH_BSM(a_nan_is_kept_unless_its_factor_is_zero),
                                     WITH_BSM(bad_arguments_are_named_and_change_nothing)};
  return cmocka_run_group_tests_name("algebra", tests, NULL, NULL);
}
