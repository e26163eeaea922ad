/* c_bsm_read on DBCSR's binary format and on xz. */
#include "scratch.h"

#include <stdio.h>

/* A matrix with block sizes 2 and 3, from two ranks. The first holds block (1, 1), after a gap in
 * its data. The second holds (1, 2) transposed, and (2, 2) as deleted. */
static const int32_t sample[] = {
    2, 0, 2, 2,          /* the header; put_sample fills in the type */
    2, 3, 2, 3,          /* the block sizes */
    1, 5, 2, 6,          /* each rank's counts */
    0, 1, 1, 1, 2,       /* the first rank's index */
    0, 1, 2, 2, 2, -1, 0 /* the second rank's */
};
static const double sample_values[] = {99, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
enum { TYPE_AT = 1, UNCHANGED = -1 };

static void put_number(FILE *file, const void *number, int bytes, bool is_swapped) {
  for (int i = 0; i < bytes; ++i)
    fputc(((const char *)number)[is_swapped ? bytes - 1 - i : i], file);
}

/* Integer number `changed` gets another value. A complex element's imaginary part is 1. */
static void put_sample(char symmetry, c_smm_type type, bool is_swapped, int changed,
                       int32_t value) {
  remove("m");
  FILE *file = fopen("m", "w");
  fprintf(file, "DBCSRv_1.0%-80s%c", "a name", symmetry);
  const int32_t code = (type_is_single(type) ? 1 : 3) + 4 * (type_parts(type) - 1);
  for (int i = 0; i < (int)COUNT_OF(sample); ++i)
    put_number(file, i == changed ? &value : i == TYPE_AT ? &code : &sample[i], 4, is_swapped);
  for (size_t i = 0; i < COUNT_OF(sample_values); ++i)
    for (int part = 0; part < type_parts(type); ++part) {
      union scalar number;
      real_set(type, &number, 0, part ? 1 : sample_values[i]);
      put_number(file, &number, type_real_bytes(type), is_swapped);
    }
  fclose(file);
}

static void check_sample(char symmetry, c_smm_type type, bool is_swapped) {
  const double complex unit = type_parts(type) == 2 ? I : 0;
  const double sign = symmetry == 'A' || symmetry == 'K' ? -1 : 1;
  const bool is_conjugated = symmetry == 'H' || symmetry == 'K';
  double complex wanted[5][5] = {{1 + unit, 3 + unit}, {2 + unit, 4 + unit}};
  for (int i = 0; i < 6; ++i) wanted[i / 3][2 + i % 3] = sign * (5 + i + unit);
  for (int i = 0; symmetry != 'N' && i < 5; ++i)
    for (int j = 0; j < 5; ++j)
      if (i < 2 && j < 2 ? i > j : i < j)
        wanted[j][i] = sign * (is_conjugated ? conj(wanted[i][j]) : wanted[i][j]);

  put_sample(symmetry, type, is_swapped, UNCHANGED, 0);
  c_bsm_matrix matrix = read_path("m"), reblocked = NULL;
  expect_elements(matrix, 5, 5, (const double complex *)wanted);
  expect_row_sizes(matrix, SIZES(2, 3));
  assert_int_equal(info_of(matrix).type, type);
  assert_int_equal(info_of(matrix).symmetry != C_BSM_GENERAL, symmetry == 'S' || symmetry == 'H');
  OK(read_as("m", SIZES(1, 3, 1), NO_SIZES, &reblocked));
  expect_elements(reblocked, 5, 5, (const double complex *)wanted);
}

TEST(dbcsr_files_have_any_type_symmetry_and_byte_order) {
  for (int type = 0; type < tested_types(); ++type)
    for (const char *symmetry = "NSAHK"; *symmetry; ++symmetry)
      for (int is_swapped = 0; is_swapped < 2; ++is_swapped)
        check_sample(*symmetry, (c_smm_type)type, is_swapped);
}

TEST(a_bad_dbcsr_file_is_refused_with_its_part) {
  static const struct {
    int changed;
    int32_t value;
    const char *cause;
  } cases[] = {
      {0, 0, "the count of ranks is 0"},
      {0, INT32_MAX, "the ranks' counts would take 17179869176 bytes, more than the file can hold"},
      {1, 2, "the type is 2"},
      {2, 1 << 26, "the block sizes would take"},
      {3, -1, "the count of block rows or columns is -1"},
      {4, 16385, "a block size is 16385"},
      {4, 1, "unequal row and column sizes"},
      {8, 1 << 30, "the index would take"},
      {9, INT32_MAX, "the header promises 2147483653 elements"},
      {12, 1, "the start of a rank's first row is 1"},
      {13, 2, "the start of a row is 2"},
      {15, 3, "a block's column is 3"},
      {16, 3, "a block's last element is 6"},
      {16, INT32_MIN, "a block's last element is 2147483651"},
      {20, 1, "block (1, 1) is stored twice"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    put_sample('S', C_SMM_DOUBLE, false, cases[i].changed, cases[i].value);
    UNREADABLE("m", cases[i].cause);
  }
  put_sample('X', C_SMM_DOUBLE, false, UNCHANGED, 0);
  UNREADABLE("m", "the symmetry is not");
  put_sample('N', C_SMM_DOUBLE, false, UNCHANGED, 0);
  size_t bytes = 0;
  const char *whole = bytes_of("m", &bytes);
  while (bytes--) {
    put_bytes("m", whole, bytes);
    UNREADABLE("m", "m: ");
  }
}

static double largest_difference(c_bsm_matrix one, c_bsm_matrix other) {
  SCOPED_DENSE struct dense x = elements_of(one), y = elements_of(other);
  assert_true(x.height == y.height && x.width == y.width);
  double largest = 0;
  for (int i = 0; i < x.height * x.width; ++i) {
    const double difference = cabs(x.values[i] - y.values[i]);
    assert_false(isnan(difference)); /* which fmax would pass over */
    largest = fmax(largest, difference);
  }
  return largest;
}

TEST(the_three_formats_of_water_agree) {
  c_bsm_matrix binary = read_path(data_path("h2o2-H.dbcsr"));
  expect_row_sizes(binary, SIZES(13, 5, 5, 13, 5, 5));
  SCOPED_DENSE struct dense found = elements_of(binary);
  assert_true(cabs(DENSE_AT(&found, 0, 1) - 0.55107797310005) < 1e-14);
  assert_true(largest_difference(binary, read_path(data_path("h2o2-H.csr"))) < 1e-13);
  if (!has_xz()) SKIP("the library was built without liblzma");
  assert_true(largest_difference(binary, read_path(data_path("h2o2-H.mtx.xz"))) == 0);
}

TEST(xz_may_have_several_streams_but_no_damage) {
  if (!has_xz()) SKIP("the library was built without liblzma");
  if (system("xz --version >/dev/null") != 0) SKIP("it needs xz");
  put_text("head", "%%MatrixMarket matrix coordinate real general\n1 2 2\n1 1 1");
  put_text("tail", "5\n1 2 3\n");
  put_text("lie", "%%MatrixMarket matrix coordinate real general\n1 2 1000000000\n1 1 1\n");
  assert_int_equal(system("xz head tail lie && cat head.xz tail.xz >m"), 0);
  expect_elements(read_path("m"), 1, 2, (const double complex[]){15, 3});
  UNREADABLE("lie.xz", "lie.xz:2: the header promises 1000000000 entries");

  size_t bytes = 0;
  char *packed = bytes_of("m", &bytes);
  put_bytes("m", packed, bytes - 1);
  UNREADABLE("m", "m: the xz data is damaged or cut short");
  packed[40] ^= 1;
  put_bytes("m", packed, bytes);
  UNREADABLE("m", "m: the xz data is damaged or cut short");

  put_sample('N', C_SMM_DOUBLE, false, UNCHANGED, 0);
  assert_int_equal(system("xz --keep m"), 0);
  assert_true(largest_difference(read_path("m"), read_path("m.xz")) == 0);
}

int test_binary_files(void) {
  const struct CMUnitTest tests[] = {IN_SCRATCH(dbcsr_files_have_any_type_symmetry_and_byte_order),
                                     IN_SCRATCH(a_bad_dbcsr_file_is_refused_with_its_part),
                                     IN_SCRATCH(the_three_formats_of_water_agree),
                                     IN_SCRATCH(xz_may_have_several_streams_but_no_damage)};
  return cmocka_run_group_tests_name("binary_files", tests, NULL, NULL);
}
