/* c_bsm_read on Matrix Market and on CP2K's .csr text. */
#include "scratch.h"

#include <stdio.h>

#define BANNER "%%MatrixMarket matrix "
#define REAL BANNER "coordinate real general\n"
#define NO_BREAK_SPACE "\xc2\xa0"

static c_bsm_matrix read_text(const char *text) {
  put_text("m", text);
  return read_path("m");
}

TEST(each_kind_of_file_gives_its_matrix_in_any_blocks) {
  const struct {
    const char *text;
    c_bsm_symmetry symmetry;
    double complex wanted[9];
  } cases[] = {
      {REAL "3 3 4\n3 1 2\n1 2 -1\n3 1 .5\n2 2 0\n", C_BSM_GENERAL, {0, -1, 0, 0, 0, 0, 2.5}},
      {REAL "3 3 0\n", C_BSM_GENERAL, {0}},
      {BANNER "coordinate integer symmetric\n3 3 4\n2 1 4\n2 3 5\n3 3 6\n2 3 1\n",
       C_BSM_SYMMETRIC,
       {0, 4, 0, 4, 0, 6, 0, 6, 6}},
      {BANNER "coordinate real hermitian\n3 3 1\n3 1 4\n", C_BSM_SYMMETRIC, {0, 0, 4, 0, 0, 0, 4}},
      {BANNER "coordinate pattern symmetric\n3 3 2\n1 1\n3 1\n",
       C_BSM_SYMMETRIC,
       {1, 0, 1, 0, 0, 0, 1}},
      {BANNER "coordinate real skew-symmetric\n3 3 2\n2 1 4\n2 3 5\n",
       C_BSM_GENERAL,
       {0, -4, 0, 4, 0, 5, 0, -5}},
      {BANNER "coordinate complex hermitian\n3 3 3\n1 1 7 0\n2 1 1 2\n2 3 3 4\n",
       C_BSM_HERMITIAN,
       {7, 1 - 2 * I, 0, 1 + 2 * I, 0, 3 + 4 * I, 0, 3 - 4 * I}},
      {BANNER "coordinate complex symmetric\n3 3 1\n2 1 1 2\n",
       C_BSM_SYMMETRIC,
       {0, 1 + 2 * I, 0, 1 + 2 * I}},
      {BANNER "array real general\n3 3\n1\n2\n3\n4\n0\n6\n7\n8\n9\n",
       C_BSM_GENERAL,
       {1, 4, 7, 2, 0, 8, 3, 6, 9}},
      {BANNER "array integer symmetric\n3 3\n1\n2\n3\n4\n5\n6",
       C_BSM_SYMMETRIC,
       {1, 2, 3, 2, 4, 5, 3, 5, 6}},
      {BANNER "array complex skew-symmetric\n3 3\n1 1\n2 0\n3 0\n",
       C_BSM_GENERAL,
       {0, -1 - I, -2, 1 + I, 0, -3, 2, 3, 0}},
      {BANNER "array complex hermitian\n3 3\n1 0\n0 2\n0 0\n4 0\n0 0\n6 0\n",
       C_BSM_HERMITIAN,
       {1, -2 * I, 0, 2 * I, 4, 0, 0, 0, 6}},
      {"       1       3  0.50000000000000E+000\n       3       1 -0.20000000000000E+001\n",
       C_BSM_GENERAL,
       {0, 0, 0.5, 0, 0, 0, -2}},
      {"3 3 4.0\n3 1 2.0\n", C_BSM_GENERAL, {0, 0, 0, 0, 0, 0, 2, 0, 4}},
      {"row,column,value\n3,1,2\n1,3,0.5\n", C_BSM_GENERAL, {0, 0, 0.5, 0, 0, 0, 2}},
      {"64 H2O\n;;\n1;1;1;0\n1;3;2;1\n", C_BSM_HERMITIAN, {1, 0, 2 + I, 0, 0, 0, 2 - I}},
      {"1,1,1.0,0\n1,3,2,1\n", C_BSM_HERMITIAN, {1, 0, 2 + I, 0, 0, 0, 2 - I}},
      {"1 1 1.0\n1 3 2.0\n", C_BSM_SYMMETRIC, {1, 0, 2, 0, 0, 0, 2}},
      {"1 1 1.0 0.0\n1 3 2.0 1.0\n", C_BSM_HERMITIAN, {1, 0, 2 + I, 0, 0, 0, 2 - I}},
  };
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    c_bsm_matrix chosen = read_text(cases[i].text), square = NULL, uneven = NULL;
    OK(read_as("m", SIZES(1, 0, 2), NO_SIZES, &square));
    OK(read_as("m", SIZES(2, 1), SIZES(1, 1, 1), &uneven));
    expect_elements(chosen, 3, 3, cases[i].wanted);
    expect_elements(square, 3, 3, cases[i].wanted);
    expect_elements(uneven, 3, 3, cases[i].wanted);
    expect_row_sizes(square, SIZES(1, 0, 2));
    assert_int_equal(info_of(square).symmetry, cases[i].symmetry);
    assert_int_equal(info_of(uneven).symmetry, C_BSM_GENERAL);
  }
  expect_elements(read_text(REAL "0 0 0"), 0, 0, NULL);
  expect_elements(read_text(REAL "0 5 0"), 0, 5, NULL);
}

TEST(an_untidy_file_reads_as_the_tidy_one) {
  static const char *const texts[] = {
      "\xef\xbb\xbf" BANNER "coordinate real general\r\n2 3 2\r\n1 3 1.5\r\n2 1 -250\r\n",
      BANNER "coordinate real general\r2 3 2\r1 3 1.5\r2 1 -250\r",
      "\n  %%%matrixmarket  MATRIX\tCoordinate REAL General \n%\n\n 2 3\t2\n\n +2 01 -250.\n% a\n"
      "\t1  3  +.15E1 % b\n\n",
      "A title\n# a comment\n" REAL "2 3 2\n1 3 0.15D+01\n2 1 -0.25+003",
      BANNER "array double general\n2 3\n0\n-25d1\n0\n0\n1500000000000000000000000000D-27\n0\n",
      "2 rows of water\nStep 1 2\n" REAL "2, 3, 2\n1, 3, 1.5\n2 , 1 , -250, # a\n",
      "%%MatrixMarket;matrix;coordinate;real;general\n% c_acc row sizes: 1 1;;\n;;;;\n2;3;2;;\n"
      "1;3;1.5;;\n;;;;\n2;1;-250;;\n;;;;\n",
      BANNER "array real general,\n2,3\n0,\n-250,\n0,\n0,\n1.5,\n0,\n",
      REAL "% c_acc row sizes: 4 4\n2 3 2\n1 3 1.5\n2 1 -250\n",
  };
  for (size_t i = 0; i < COUNT_OF(texts); ++i)
    expect_elements(read_text(texts[i]), 2, 3, (const double complex[]){0, 0, 1.5, -250, 0, 0});
}

TEST(a_bad_file_is_refused_with_its_line_and_cause) {
  static const char *const cases[][2] = {
      {"", "m: the file is empty"},
      {"Dear reader,\n", "m: this is not Matrix Market"},
      {BANNER "sparse real general\n", "m:1: the banner has \"sparse\" where it needs coordinate"},
      {BANNER "coordinate real\n", "m:1: the banner has \"\" where it needs general"},
      {BANNER "array pattern general\n", "m:1: an array cannot be a pattern"},
      {BANNER "array real symmetric\n2 3\n", "m:2: a matrix of 2 x 3 can only be general"},
      {REAL "% only\n", "m:2: the file ends before the count of rows"},
      {REAL "2 2\n", "m:2: the count of entries is missing"},
      {REAL "2147483648 2 0\n", "\"2147483648\"; use a whole number from 0 to 2147483647"},
      {REAL "2 2 99999999999999999999999\n", "m:2: the count of entries is \"9999"},
      {REAL "9 9 4000000000000\n1 1 1\n", "m:2: the header promises 4000000000000 entries, more"},
      {BANNER "array real general\n2000000000 2000000000\n", "m:2: the header promises 4000"},
      {REAL "2 2 2\n1 1 1\n", "m:3: the file ends after 1 of its 2 entries"},
      {REAL "2 2 1\n1 1 1\n2 2 1\n", "m:4: the file goes on after the 1 entries"},
      {REAL "2 2 1\r\n\r\n0 1 1\r\n", "m:4: the row is \"0\"; use a whole number from 1 to 2"},
      {REAL "2 2 1\n1 3 1\n", "m:3: the column is \"3\""},
      {REAL "2 2 1\n1 1\n", "m:3: the value is missing"},
      {REAL "2 2 1\n1 1 1 2\n", "m:3: \"2\" is one field too many"},
      {REAL "2 2 1\n1 1 1,5\n", "m:3: the value is \"1,5\"; put a point before decimals"},
      {REAL "2;2;1\n1;1;1,5\n", "m:3: the value is \"1,5\"; put a point before decimals"},
      {REAL "2 2 1\n1,1,1\n", "one kind of separator between all numbers"},
      {REAL "2,2,1\n1,,1,5\n", "m:3: the column is missing"},
      {REAL "2,2,1\n1,1,\"1,5\"\n", "leave out the quotes"},
      {REAL "2 2 1\n1 1 -1.#INF\n", "m:3: the value is \"-1.#INF\"; use a number"},
      {REAL "2 2 1\n1" NO_BREAK_SPACE "1 1\n", "m:3: the row has a character that is not ASCII"},
      {BANNER "array" NO_BREAK_SPACE "real general\n",
       "m:1: the banner has a character that is not"},
      {"1,1,1,5\n", "m:1: the value may be complex or have a decimal comma"},
      {"1,001 2 1.5\n", "m:1: the row is \"1,001\""},
      {"1.0,1.0,1.5\n", "m:1: the row is \"1.0\"; use a whole number"},
      {NO_BREAK_SPACE "1 1 1.5\n2 2 1.5\n", "m:1: this may be a title or a damaged entry"},
      {"1 l 1.5\n2 2 1.5\n", "m:1: the column is \"l\""},
      {"1 1 none\n2 2 1.5\n", "m:1: the value is \"none\""},
      {REAL "2 2 1\n1 1 1.5e\n", "m:3: the value is \"1.5e\"; use a number"},
      {REAL "2 2 1\n1 1 1.5-3\n", "m:3: the value is \"1.5-3\""},
      {REAL "2 2 1\n1 1 .\n", "m:3: the value is \".\""},
      {REAL "2 2 1\n1 1 none\n", "m:3: the value is \"none\""},
      {REAL "2 2 1\n1 1 1e309\n", "too large for double precision"},
      {BANNER "coordinate real symmetric\n3 3 3\n3 2 1\n1 1 1\n2 3 1\n", "both (2, 3) and (3, 2)"},
      {BANNER "coordinate real skew-symmetric\n2 2 1\n1 1 1\n", "m:3: a skew-symmetric matrix"},
      {"2 2 1\n1 1 0.5\n", "m: this looks like Matrix Market without its first line"},
      {"1 1 1.0 2.0\n1 2 1.0\n", "m:2: the imaginary part is missing"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    put_text("m", cases[i][0]);
    UNREADABLE("m", cases[i][1]);
  }
  put_bytes("m", "\xff\xfe%\0%\0", 6);
  UNREADABLE("m", "m:1: this is not ASCII or UTF-8 text");
  enum { LONG = 2 << 20 };
  char *line = memset(new_array(LONG, 1), '%', LONG);
  put_bytes("m", line, LONG);
  free(line);
  UNREADABLE("m", "m:1: the line is longer than 1048576 bytes");
  UNREADABLE("absent", "cannot read absent: No such file");
  UNREADABLE(".", "cannot read .: Is a directory");
}

TEST(block_sizes_must_fit_the_file) {
  c_bsm_matrix matrix = NULL;
  put_text("later", REAL "% c_acc version: 2\n2 3 0\n");
  UNREADABLE("later", "later:2: a later c_acc wrote these comments");
  put_text("m", REAL "2 3 0\n");
  REFUSED(read_as("m", SIZES(3), NO_SIZES, &matrix), C_ACC_ERROR_ARGUMENT,
          "the row sizes add up to 3, but m has 2 rows");
  REFUSED(read_as("m", SIZES(2), SIZES(4, -1), &matrix), C_ACC_ERROR_ARGUMENT,
          "file->column_sizes[1] is -1");
  REFUSED(read_as("m", (struct sizes){1, NULL}, NO_SIZES, &matrix), C_ACC_ERROR_ARGUMENT,
          "file->row_sizes is NULL");
  REFUSED(read_as(NULL, NO_SIZES, NO_SIZES, &matrix), C_ACC_ERROR_ARGUMENT, "file->path is NULL");
  REFUSED(read_as("m", NO_SIZES, NO_SIZES, NULL), C_ACC_ERROR_ARGUMENT, "matrix is NULL");
  OK(read_as("m", SIZES(1, 1), NO_SIZES, &matrix));
  assert_int_equal(info_of(matrix).columns, 3);

  /* A .csr file does not show empty rows at its end. */
  put_text("m", "1 1 0.5\n");
  OK(read_as("m", SIZES(1, 1), NO_SIZES, &matrix));
  expect_elements(matrix, 2, 2, (const double complex[]){0.5, 0, 0, 0});
}

/* Every third number is as near as 19 digits get to the middle between two doubles. */
TEST(numbers_are_rounded_as_strtod_rounds_them) {
  enum { COUNT = 30000 };
  double complex *wanted = new_array(COUNT, sizeof *wanted);
  FILE *file = fopen("m", "w");
  fprintf(file, "%sarray real general\r\n%d 1\r\n", BANNER, COUNT);
  uint64_t random = 1;
  for (int i = 0; i < COUNT; ++i) {
    const int range = i % 2 ? 60 : 1070;
    const double digits = random_below(&random, 1 << 30) + random_below(&random, 1 << 30) * 0x1p-30;
    const int exponent = random_below(&random, 2 * range) - range - 30;
    const double number = ldexp(digits, MIN(990, exponent));
    const long double middle = ((long double)number + nextafter(number, 0)) / 2;
    char text[64];
    snprintf(text, sizeof text, "%.*Le", i % 3 ? random_below(&random, 24) : 18, middle);
    wanted[i] = strtod(text, NULL);
    if (i % 5 == 0) *strchr(text, 'e') = 'D';
    fprintf(file, "%s\r\n", text);
  }
  fclose(file);
  expect_elements(read_path("m"), COUNT, 1, wanted);
  free(wanted);
}

/* Writes the pattern of random blocks, but for some of its elements, and reads it. */
static c_bsm_matrix read_pattern(struct sizes atoms, int atoms_together, int percent) {
  SCOPED_SIZES struct sizes sizes = sizes_repeat(atoms, 90);
  FILE *file = fopen("m", "w");
  uint64_t random = 2;
  for (int row = 0, top = 0; row < sizes.count; top += sizes.of[row++])
    for (int column = 0, left = 0; column < sizes.count; left += sizes.of[column++]) {
      const int one = row / atoms_together, other = column / atoms_together;
      uint64_t pair = 1000 * (uint64_t)MAX(one, other) + (uint64_t)MIN(one, other);
      random_below(&pair, 2);
      if (one != other && random_below(&pair, 100) >= percent) continue;
      for (int i = 0; i < sizes.of[row] * sizes.of[column]; ++i)
        if (one == other || random_below(&random, 10))
          fprintf(file, "%d %d 0.5\n", top + i % sizes.of[row] + 1, left + i / sizes.of[row] + 1);
    }
  fclose(file);
  return read_path("m");
}

TEST(the_pattern_gives_the_block_sizes) {
  SCOPED_SIZES struct sizes water = sizes_repeat(SIZES(13, 5, 5), 90);
  SCOPED_SIZES struct sizes molecules = sizes_repeat(SIZES(6), 30);
  expect_row_sizes(read_pattern(SIZES(13, 5, 5), 1, 20), water);
  expect_row_sizes(read_pattern(SIZES(4, 1, 1), 3, 20), molecules);
  expect_row_sizes(read_pattern(SIZES(4, 1, 1), 1, 100), SIZES(32, 32, 32, 32, 32, 20));
}

TEST(a_huge_sparse_matrix_takes_little_memory) {
  if (chosen_scale() == SCALE_SMALL) SKIP("this device is too slow");
  c_bsm_info info = info_of(read_text(REAL "2147483647 2147483647 1\n2147483647 1 5\n"));
  assert_int_equal(info.rows, INT32_MAX);
  assert_in_range(info.block_rows + info.elements, 1, 6000000);

  info = info_of(read_text(REAL "% c_acc row sizes: 16384\n16384 16384 1\n1 1 1\n"));
  assert_in_range(info.elements, 1, 1024);

  enum { ROWS = 100000 };
  FILE *file = fopen("m", "w");
  for (int row = 1; row <= ROWS; ++row) fprintf(file, "%d %d 0.5\n", row, row);
  fclose(file);
  assert_int_equal(info_of(read_path("m")).elements, 4 * ROWS);
}

int test_text_files(void) {
  const struct CMUnitTest tests[] = {IN_SCRATCH(each_kind_of_file_gives_its_matrix_in_any_blocks),
                                     IN_SCRATCH(an_untidy_file_reads_as_the_tidy_one),
                                     IN_SCRATCH(a_bad_file_is_refused_with_its_line_and_cause),
                                     IN_SCRATCH(block_sizes_must_fit_the_file),
                                     IN_SCRATCH(numbers_are_rounded_as_strtod_rounds_them),
                                     IN_SCRATCH(the_pattern_gives_the_block_sizes),
                                     IN_SCRATCH(a_huge_sparse_matrix_takes_little_memory)};
  return cmocka_run_group_tests_name("text_files", tests, NULL, NULL);
}
