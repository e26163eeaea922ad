/* Squares a block-sparse matrix on the best device with c_bsm, and checks the result.
 *
 * The matrix models a chain of water molecules. Each atom has a block row, and the blocks fade with
 * the distance between two atoms, so the filter keeps the product sparse. */
#include <c_bsm.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ATOMS = 600, REACH = 40, OXYGEN = 13, HYDROGEN = 5 };
#define EPS 1e-10

/* The size of each block row and block column, and the element at which it begins. */
static int32_t sizes[ATOMS], firsts[ATOMS + 1];

/* Blocks in host memory. Their column-major elements follow each other in `values`. */
struct blocks {
  int64_t count, elements;
  int32_t *rows, *columns;
  double *values;
};

static void die(const char *message) {
  fprintf(stderr, "%s\n", message);
  exit(EXIT_FAILURE);
}

static void must(c_acc_status status) {
  if (status != C_ACC_SUCCESS) die(c_acc_error_message());
}

static struct blocks allocate_blocks(int64_t count, int64_t elements) {
  const struct blocks blocks = {.rows = calloc((size_t)count, sizeof(int32_t)),
                                .columns = calloc((size_t)count, sizeof(int32_t)),
                                .values = calloc((size_t)elements, sizeof(double))};
  if (!blocks.rows || !blocks.columns || !blocks.values) die("out of host memory");
  return blocks;
}

static void free_blocks(struct blocks blocks) {
  free(blocks.rows);
  free(blocks.columns);
  free(blocks.values);
}

static struct blocks make_chain(void) {
  for (int atom = 0; atom < ATOMS; ++atom) {
    sizes[atom] = atom % 3 ? HYDROGEN : OXYGEN;
    firsts[atom + 1] = firsts[atom] + sizes[atom];
  }
  const int64_t most_blocks = (int64_t)ATOMS * (2 * REACH + 1);
  struct blocks a = allocate_blocks(most_blocks, most_blocks * OXYGEN * OXYGEN);
  for (int row = 0; row < ATOMS; ++row)
    for (int column = 0; column < ATOMS; ++column) {
      if (abs(row - column) > REACH) continue;
      a.rows[a.count] = row;
      a.columns[a.count++] = column;
      const double scale = pow(EPS, (double)abs(row - column) / REACH);
      for (int i = 0; i < sizes[row] * sizes[column]; ++i, ++a.elements)
        a.values[a.elements] = scale * sin((double)a.elements);
    }
  return a;
}

static c_bsm_matrix create_matrix(void) {
  const c_bsm_shape shape = {.size = sizeof shape,
                             .block_rows = ATOMS,
                             .block_columns = ATOMS,
                             .row_sizes = sizes,
                             .column_sizes = sizes,
                             .type = C_SMM_DOUBLE};
  c_bsm_matrix matrix = NULL;
  must(c_bsm_create(C_ACC_SELECTED, &shape, &matrix));
  return matrix;
}

static void upload(c_bsm_matrix matrix, struct blocks blocks, c_acc_stream stream) {
  const c_bsm_input input = {.size = sizeof input,
                             .count = blocks.count,
                             .rows = blocks.rows,
                             .columns = blocks.columns,
                             .values = blocks.values,
                             .elements = blocks.elements};
  must(c_bsm_set(matrix, &input, stream));
}

static struct blocks download(c_bsm_matrix matrix, c_acc_stream stream) {
  c_bsm_info info = {.size = sizeof info};
  must(c_bsm_query(matrix, &info));
  struct blocks blocks = allocate_blocks(info.blocks, info.elements);
  const c_bsm_output output = {.size = sizeof output,
                               .count = info.blocks,
                               .rows = blocks.rows,
                               .columns = blocks.columns,
                               .values = blocks.values,
                               .elements = info.elements};
  must(c_bsm_get(matrix, &output, stream));
  blocks.count = info.blocks;
  blocks.elements = info.elements;
  return blocks;
}

/* y += matrix * x */
static void apply(struct blocks matrix, const double *x, double *y) {
  const double *value = matrix.values;
  for (int64_t block = 0; block < matrix.count; ++block) {
    const int32_t row = matrix.rows[block], column = matrix.columns[block];
    for (int j = firsts[column]; j < firsts[column + 1]; ++j)
      for (int i = firsts[row]; i < firsts[row + 1]; ++i) y[i] += *value++ * x[j];
  }
}

/* Compares C x with A (A x). The filter changes a block of C by less than 2 * EPS, half by the
 * products that it skips and half by dropping the block. A row of C has few blocks. */
static int is_square_of(struct blocks c, struct blocks a) {
  static double x[ATOMS * OXYGEN], ax[ATOMS * OXYGEN], aax[ATOMS * OXYGEN], cx[ATOMS * OXYGEN];
  for (int i = 0; i < firsts[ATOMS]; ++i) x[i] = cos(i);
  apply(a, x, ax);
  apply(a, ax, aax);
  apply(c, x, cx);
  const double tolerance = 2 * EPS * sqrt(OXYGEN) * (4 * REACH + 1);
  int is_right = 1;
  for (int i = 0; i < firsts[ATOMS]; ++i) is_right &= fabs(cx[i] - aax[i]) <= tolerance;
  return is_right;
}

static double seconds_now(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(void) {
  must(c_bsm_init());
  c_acc_device_info device = {.size = sizeof device};
  must(c_acc_device_query(C_ACC_SELECTED, &device));
  c_acc_stream stream = NULL;
  must(c_acc_stream_create(C_ACC_SELECTED, 0, &stream));

  const struct blocks chain = make_chain();
  c_bsm_matrix a = create_matrix(), c = create_matrix();
  upload(a, chain, stream);

  const c_bsm_product product = {.size = sizeof product, .a = a, .b = a, .c = c, .eps = EPS};
  c_bsm_report report = {.size = sizeof report};
  double seconds = 0;
  for (int run = 0; run < 2; ++run) { /* the first also compiles the kernels */
    const double start = seconds_now();
    must(c_bsm_multiply(&product, &report, stream));
    must(c_acc_stream_synchronize(stream));
    seconds = seconds_now() - start;
  }

  const struct blocks square = download(c, stream);
  const int is_right = is_square_of(square, chain);
  printf("whole product on %s (%s)\n", device.name, device.backend);
  printf("A has %d rows and %" PRId64 " blocks; A * A has %" PRId64 " blocks after the filter\n",
         firsts[ATOMS], chain.count, square.count);
  printf("%.2f GFLOP in %.2f ms; the result is %s\n", 1e-9 * (double)report.flops, 1e3 * seconds,
         is_right ? "right" : "WRONG");

  free_blocks(chain);
  free_blocks(square);
  must(c_bsm_destroy(a));
  must(c_bsm_destroy(c));
  must(c_acc_stream_destroy(stream));
  must(c_bsm_finalize());
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
