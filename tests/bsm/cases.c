#include "cases.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Sizes are drawn from the list, or from 0 to `most` if it is empty. */
struct size_kind {
  const char *name;
  int typical; /* for an estimate of the work */
  int count, list[5], most;
  bool has_large;
};

static const struct size_kind size_kinds[] = {
    {"23", 23, 1, {23}, 0, false},
    {"6", 6, 1, {6}, 0, false},
    {"1", 1, 1, {1}, 0, false},
    {"64", 64, 1, {64}, 0, false},
    {"13, 5, 5", 8, 3, {13, 5, 5}, 0, false},
    {"5, 9, 13, 16, 26", 14, 5, {5, 9, 13, 16, 26}, 0, false},
    {"0 to 40", 20, 0, {0}, 40, false},
    {"5, 13 and a few from 100 on", 30, 2, {5, 13}, 0, true}};
static const struct size_kind tiniest = {"0 to 2", 1, 0, {0}, 2, false};

enum shape { BAND, NEARLY_FULL, TALL, LONG_K, SCATTERED, HYPERSPARSE, CROSS };
static const char *const shape_names[] = {"a band, numbered at random",
                                          "nearly full",
                                          "tall and skinny",
                                          "a long k",
                                          "scattered",
                                          "hypersparse",
                                          "hypersparse with a full row and column"};
_Static_assert(SEEDS_PER_ROUND == COUNT_OF(size_kinds) * HYPERSPARSE, "a round has every pair");

/* About how much work a case is, at each scale. */
static const struct {
  double multiplications, block_products;
  int large_blocks, largest;
} budgets[] = {{3e6, 4e3, 1, 140}, {1e7, 1e5, 1, 300}, {6e7, 5e5, 2, 500}};

struct draw {
  uint64_t random;
  enum scale scale;
  enum shape shape;
  const struct size_kind *sizes;
  c_smm_type type;
  bool is_integer, decays, has_symmetry;
  int half_width;   /* of a band */
  int32_t *numbers; /* of a band's rows, by their place in it; and then the inverse */
};

static int between(struct draw *draw, int least, int most) {
  return least + random_below(&draw->random, MAX(most - least, 0) + 1);
}

static bool one_in(struct draw *draw, int count) { return between(draw, 1, count) == 1; }

static struct sizes draw_sizes(struct draw *draw, int count) {
  const struct size_kind *kind = draw->sizes;
  int32_t *sizes = new_array(count, sizeof *sizes);
  for (int i = 0; i < count; ++i)
    sizes[i] =
        kind->count ? kind->list[between(draw, 0, kind->count - 1)] : between(draw, 0, kind->most);
  for (int i = 0; kind->has_large && i < budgets[draw->scale].large_blocks; ++i) {
    const int at = between(draw, 0, count - 1);
    sizes[at] = between(draw, 100, budgets[draw->scale].largest);
  }
  return (struct sizes){count, sizes};
}

/* Above 64 block rows the library looks for an order, so a band has more where it can afford them.
 */
static int draw_band(struct draw *draw, double products) {
  draw->half_width = between(draw, 2, MIN(12, (int)sqrt(products / 65) / 2));
  const int rows = products < 200 ? 7 : MAX(65, (int)(products / pow(2 * draw->half_width + 1, 2)));
  draw->numbers = new_array(2 * (int64_t)rows, sizeof *draw->numbers);
  for (int i = 0; i < rows; ++i) {
    const int other = between(draw, 0, i);
    draw->numbers[i] = draw->numbers[other];
    draw->numbers[other] = i;
  }
  for (int i = 0; i < rows; ++i) draw->numbers[rows + draw->numbers[i]] = i;
  return rows;
}

static void draw_dimensions(struct draw *draw, struct random_case *drawn) {
  const double products = between(draw, 50, 100) / 100.0 *
                          fmin(budgets[draw->scale].multiplications / pow(draw->sizes->typical, 3),
                               budgets[draw->scale].block_products);
  const int edge = (int)cbrt(products) + 1, few = between(draw, 1, 3);
  int counts[3];
  for (int i = 0; i < 3; ++i)
    counts[i] = draw->shape >= HYPERSPARSE ? between(draw, 70001, 70000 << (draw->scale / 2))
                : draw->shape == SCATTERED ? between(draw, edge, 4 * edge)
                                           : between(draw, 1, 3);
  if (draw->shape == BAND || draw->shape == NEARLY_FULL) {
    drawn->k = draw_sizes(draw, draw->shape == BAND ? draw_band(draw, products) : edge);
    drawn->m = sizes_repeat(drawn->k, drawn->k.count);
    drawn->n = sizes_repeat(drawn->k, drawn->k.count);
    return;
  }
  if (draw->shape == TALL) counts[between(draw, 0, 1)] = (int)(products / (8 + few)) + 4;
  if (draw->shape == LONG_K) counts[2] = (int)(products / (3 + few)) + 4;
  drawn->m = draw_sizes(draw, counts[0]);
  drawn->n = draw_sizes(draw, counts[1]);
  drawn->k = draw_sizes(draw, counts[2]);
}

static void copy_sizes(struct sizes *to, struct sizes from) {
  sizes_destroy(to);
  *to = sizes_repeat(from, from.count);
}

/* Makes all matrices square that can be so without much more work. */
static void square_dimensions(const struct draw *draw, struct random_case *drawn) {
  if (draw->shape != TALL) copy_sizes(&drawn->n, drawn->m);
  if (draw->shape != LONG_K)
    copy_sizes(&drawn->k, drawn->m.count < drawn->n.count ? drawn->m : drawn->n);
}

static int ascending(const void *one, const void *other) {
  return *(const int32_t *)one - *(const int32_t *)other;
}

/* Lists the columns of one row, in any order and perhaps more than once. */
static int draw_columns(struct draw *draw, int row, int width, int32_t *columns) {
  int count = 0;
  if (draw->shape == BAND) {
    for (int step = -draw->half_width; step <= draw->half_width; ++step)
      if (!one_in(draw, 10))
        columns[count++] = draw->numbers[(draw->numbers[width + row] + step + width) % width];
  } else if (draw->shape < HYPERSPARSE) {
    const int percent = draw->shape != SCATTERED ? 92 : one_in(draw, 8) ? 0 : 25;
    for (int column = 0; column < width; ++column)
      if (between(draw, 1, 100) <= percent) columns[count++] = column;
  } else if (draw->shape == CROSS && row == 66000) {
    for (; count < width; ++count) columns[count] = count;
  } else {
    /* The full column has another number than the full row, or else C would be full. */
    if (draw->shape == CROSS) columns[count++] = 17000;
    for (int i = between(draw, -1, 2); i > 0; --i) columns[count++] = between(draw, 0, width - 1);
  }
  return count;
}

/* With decay, whole rows and columns are small, so that blocks of C are dropped, and so are single
 * blocks, so that products are skipped in those that stay. */
static struct sparse draw_matrix(struct draw *draw, struct sizes rows, struct sizes columns,
                                 c_bsm_operation operation) {
  struct sparse matrix = sparse_empty(draw->type, rows, columns);
  int32_t *listed = new_array(columns.count + 2 * draw->half_width + 3, sizeof *listed);
  for (int row = 0; row < rows.count; ++row) {
    const int count = draw_columns(draw, row, columns.count, listed);
    qsort(listed, (size_t)count, sizeof *listed, ascending);
    for (int i = 0; i < count; ++i) {
      if (i && listed[i] == listed[i - 1]) continue;
      const int level = 4 * (row % 3 == 1) + 3 * (listed[i] % 4 == 2) + between(draw, 0, 6);
      const double factor = draw->decays ? ldexp(1, -level) : 1;
      for (double complex *at = sparse_add(&matrix, row, listed[i]);
           at < matrix.values + matrix.elements; ++at)
        *at = factor * random_value(draw->type, draw->is_integer, &draw->random);
    }
  }
  free(listed);
  /* Each operation is its own inverse. */
  struct sparse stored = sparse_apply(&matrix, operation);
  sparse_destroy(&matrix);
  return stored;
}

/* A multiple of 1/2. The usual value comes up most often. */
static double complex draw_factor(struct draw *draw, int usual) {
  if (one_in(draw, 3)) return usual;
  if (one_in(draw, usual ? 12 : 2)) return !usual;
  const double real = between(draw, -5, 5) / 2.0, imaginary = between(draw, -3, 3) / 2.0;
  return type_parts(draw->type) == 2 ? real + imaginary * I : real;
}

/* The geometric mean of the norms above 0. */
static double typical_norm(const struct sparse *matrix) {
  double sum = 0, count = 0;
  for (int64_t i = 0; i < matrix->count; ++i) {
    const double norm = block_norm(matrix, i);
    if (norm == 0) continue;
    sum += log(norm);
    ++count;
  }
  return exp(sum / fmax(count, 1));
}

static void draw_symmetry(struct draw *draw, struct sparse *matrix) {
  const struct sizes rows = matrix->rows, columns = matrix->columns;
  if (rows.count != columns.count ||
      memcmp(rows.of, columns.of, (size_t)rows.count * sizeof *rows.of) != 0 || one_in(draw, 4))
    return;
  sparse_keep_triangle(matrix, one_in(draw, 2) ? C_BSM_SYMMETRIC : C_BSM_HERMITIAN);
}

/* Most products with a symmetric C really are symmetric. The others show that a block is either
 * C(i,j) or the mirror image of C(j,i), and never a mixture. */
static void fit_to_result(struct draw *draw, struct product *product) {
  const bool is_hermitian = product->c->symmetry == C_BSM_HERMITIAN;
  if (is_hermitian) product->beta = creal(product->beta);
  if (one_in(draw, 4)) return;
  if (is_hermitian) product->alpha = creal(product->alpha);
  const bool is_a_turned = product->a_operation != C_BSM_NONE;
  product->b = product->a;
  product->a_operation = is_a_turned ? mirroring_of(product->c->symmetry) : C_BSM_NONE;
  product->b_operation = is_a_turned ? C_BSM_NONE : mirroring_of(product->c->symmetry);
}

static void draw_product(struct draw *draw, struct random_case *drawn) {
  struct product *product = &drawn->product;
  *product = (struct product){.a = &drawn->a, .b = &drawn->b, .c = &drawn->c};
  if (one_in(draw, 2)) product->a_operation = (c_bsm_operation)between(draw, 1, 2);
  if (one_in(draw, 2)) product->b_operation = (c_bsm_operation)between(draw, 1, 2);
  product->alpha = draw_factor(draw, 1);
  product->beta = draw_factor(draw, 0);
  product->keeps_pattern = one_in(draw, 5);
  if (one_in(draw, 3))
    product->workspace_bytes = (uint64_t)1 << between(draw, draw->shape < HYPERSPARSE ? 8 : 19, 20);
  /* So many rows in so little room are more batches than a slow device has time for. */
  if (draw->shape >= HYPERSPARSE && draw->scale == SCALE_SMALL) product->workspace_bytes = 0;
  if (draw->is_integer) product->quantum = draw->decays ? 0x1p-27 : 0.5;

  drawn->a = draw_matrix(draw, drawn->m, drawn->k, product->a_operation);
  drawn->b = draw_matrix(draw, drawn->k, drawn->n, product->b_operation);
  drawn->c = draw_matrix(draw, drawn->m, drawn->n, C_BSM_NONE);
  if (draw->shape == BAND || draw->shape == NEARLY_FULL) {
    if (one_in(draw, 3)) product->b = product->a;
    if (one_in(draw, 3)) product->c = one_in(draw, 2) ? product->a : product->b;
  }
  if (draw->has_symmetry) {
    draw_symmetry(draw, &drawn->a);
    draw_symmetry(draw, &drawn->b);
    draw_symmetry(draw, &drawn->c);
    if (product->c->symmetry) fit_to_result(draw, product);
  }
  if (!draw->decays) return;
  product->eps = ldexp(typical_norm(product->a) * typical_norm(product->b), between(draw, -2, 2));
  product->eps = unambiguous_eps(product);
}

static void describe(const struct draw *draw, struct random_case *drawn) {
  const struct product *product = &drawn->product;
  snprintf(drawn->description, sizeof drawn->description,
           "%s %s; sizes %s; %s; m, n, k = %d, %d, %d blocks; operations %c%c; symmetries %c%c%c; "
           "alpha %g%+gi; "
           "beta %g%+gi; eps %.9g; workspace %" PRIu64 "%s%s%s%s",
           type_name(draw->type), draw->is_integer ? "integers" : "fractions", draw->sizes->name,
           shape_names[draw->shape], drawn->m.count, drawn->n.count, drawn->k.count,
           "NTC"[product->a_operation], "NTC"[product->b_operation], "GSH"[product->a->symmetry],
           "GSH"[product->b->symmetry], "GSH"[product->c->symmetry], creal(product->alpha),
           cimag(product->alpha), creal(product->beta), cimag(product->beta), product -> eps,
           product -> workspace_bytes, product -> keeps_pattern ? "; keeps the pattern" : "",
           product->b == product->a ? "; B is A" : "", product->c == product->a ? "; C is A" : "",
           product->c == product->b ? "; C is B" : "");
}

void case_create(struct random_case *drawn, int seed, enum scale scale) {
  const int kind = seed % (int)COUNT_OF(size_kinds);
  struct draw draw = {.random = (uint64_t)seed * 0x9e3779b97f4a7c15U,
                      .scale = scale,
                      .shape = (enum shape)(seed % HYPERSPARSE),
                      .sizes = &size_kinds[kind]};
  static const c_smm_type small_types[COUNT_OF(size_kinds)] = {
      C_SMM_DOUBLE,         C_SMM_COMPLEX_FLOAT, C_SMM_FLOAT,  C_SMM_FLOAT,
      C_SMM_COMPLEX_DOUBLE, C_SMM_DOUBLE,        C_SMM_DOUBLE, C_SMM_DOUBLE};
  draw.type = scale == SCALE_SMALL
                  ? small_types[kind]
                  : (c_smm_type)((seed / SEEDS_PER_ROUND + seed % HYPERSPARSE) % TYPE_COUNT);
  if (seed >= FIRST_HYPERSPARSE_SEED) {
    draw.shape = seed % 2 ? CROSS : HYPERSPARSE;
    draw.sizes = &tiniest;
    draw.type = scale == SCALE_SMALL ? C_SMM_FLOAT : (c_smm_type)between(&draw, 0, TYPE_COUNT - 1);
  }
  draw.is_integer = one_in(&draw, 2);
  draw.decays = one_in(&draw, 2);
  draw.has_symmetry = seed >= FIRST_SYMMETRIC_SEED && seed < FIRST_HYPERSPARSE_SEED;
  draw_dimensions(&draw, drawn);
  if (draw.has_symmetry) square_dimensions(&draw, drawn);
  draw_product(&draw, drawn);
  describe(&draw, drawn);
  free(draw.numbers);
}

void case_destroy(struct random_case *drawn) {
  sparse_destroy(&drawn->a);
  sparse_destroy(&drawn->b);
  sparse_destroy(&drawn->c);
  sizes_destroy(&drawn->m);
  sizes_destroy(&drawn->n);
  sizes_destroy(&drawn->k);
}
