#include "liquid.h"

#include "common/arithmetic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define NORM_AT_REACH 1e-6

struct site {
  double place[3];
  int32_t cell;
};

struct cube {
  const struct liquid *liquid;
  int32_t site_count;
  struct site *sites;
  int32_t *site_in_cell;
};

/* From the expected number of neighbours, so that a hopeless matrix is refused at once. */
static const char *check_limits(const struct liquid *liquid, int parts) {
  const double sites = pow(liquid->edge, 3), sphere = 4 * M_PI / 3 * pow(liquid->reach, 3);
  const double pairs = sites / parts * (liquid->reach > 0 ? fmin(sites, fmax(1, sphere)) : sites);
  const double blocks = pairs * liquid->size_count * liquid->size_count;
  double rows_of_site = 0;
  for (int i = 0; i < liquid->size_count; ++i) rows_of_site += liquid->sizes[i];
  if (sites * liquid->size_count > C_BSM_MAX_BLOCK_ROWS)
    return "it has more block rows than a matrix can have, which is 2^26";
  if (blocks > C_BSM_MAX_BLOCKS)
    return "it has more blocks than a matrix can have, which is 2 billion";
  const double value_bytes = pairs * rows_of_site * rows_of_site * type_bytes(liquid->type);
  if (!fits_in_memory(value_bytes + blocks * (sizeof(int32_t) + sizeof(int64_t))))
    return "it is larger than this machine's memory";
  return NULL;
}

const char *liquid_parse(const char *text, c_smm_type type, struct liquid *liquid) {
  return liquid_parse_divided(text, type, 1, liquid);
}

const char *liquid_parse_divided(const char *text, c_smm_type type, int parts,
                                 struct liquid *liquid) {
  static const char form[] = "use SIZES:L:R or SIZES:L:R:s, such as 23:11:4 or 13,5,5:10:2.8:s";
  *liquid = (struct liquid){.type = type};
  char *end = NULL;
  do {
    const long size = strtol(text, &end, 10);
    if (end == text || (*end != ',' && *end != ':')) return form;
    if (size < 1 || size > C_SMM_MAX_EDGE) return "a block size must be from 1 to 16384";
    if (liquid->size_count == LIQUID_MAX_SIZES) return "it has more than 64 block sizes";
    liquid->sizes[liquid->size_count++] = (int32_t)size;
    text = end + 1;
  } while (*end == ',');

  const long edge = strtol(text, &end, 10);
  if (end == text || *end != ':') return form;
  if (edge < 1) return "L, the number of cells along an edge, must be at least 1";
  liquid->edge = (int)MIN(edge, INT32_MAX);

  text = end + 1;
  liquid->reach = strtod(text, &end);
  liquid->is_shuffled = strcasecmp(end, ":s") == 0;
  if (end == text || (*end && !liquid->is_shuffled)) return form;
  if (!isfinite(liquid->reach) || liquid->reach < 0) return "R, the reach, must be a number from 0";
  return check_limits(liquid, parts);
}

static void place_sites(const struct cube *cube) {
  const int edge = cube->liquid->edge;
  uint64_t state = 1;
  for (int32_t i = 0; i < cube->site_count; ++i) {
    const int corner[3] = {i / edge / edge, i / edge % edge, i % edge};
    cube->sites[i].cell = i;
    for (int axis = 0; axis < 3; ++axis)
      cube->sites[i].place[axis] = corner[axis] + random_next(&state);
  }
  for (int32_t i = cube->site_count - 1; cube->liquid->is_shuffled && i > 0; --i) {
    const int32_t other = (int32_t)(random_next(&state) * (i + 1));
    const struct site kept = cube->sites[i];
    cube->sites[i] = cube->sites[other];
    cube->sites[other] = kept;
  }
  for (int32_t i = 0; i < cube->site_count; ++i) cube->site_in_cell[cube->sites[i].cell] = i;
}

static double distance(const struct cube *cube, int32_t from, int32_t to) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double apart = fabs(cube->sites[from].place[axis] - cube->sites[to].place[axis]);
    const double nearest = MIN(apart, cube->liquid->edge - apart);
    sum += nearest * nearest;
  }
  return sqrt(sum);
}

/* Counts the block columns of the sites that are coupled to this row's, by searching the cells
 * within reach. Unless `columns` is NULL, it also lists them there, in no order. */
static int32_t find_columns(const struct cube *cube, int32_t row, int32_t *columns) {
  const struct liquid *liquid = cube->liquid;
  if (liquid->wanted_rows && !liquid->wanted_rows[row]) return 0;
  const int32_t site = row / liquid->size_count;
  const int edge = liquid->edge, cell = cube->sites[site].cell;
  const int radius = liquid->reach > 0 ? (int)fmin(edge, liquid->reach + 1) : edge;
  const int span = MIN(edge, 2 * radius + 1), back = edge - radius;
  const int first[3] = {cell / edge / edge + back, cell / edge % edge + back, cell % edge + back};
  int32_t count = 0;
  for (int x = first[0]; x < first[0] + span; ++x)
    for (int y = first[1]; y < first[1] + span; ++y)
      for (int z = first[2]; z < first[2] + span; ++z) {
        const int32_t other = cube->site_in_cell[(x % edge * edge + y % edge) * edge + z % edge];
        if (liquid->reach > 0 && distance(cube, site, other) > liquid->reach) continue;
        for (int i = 0; columns && i < liquid->size_count; ++i)
          columns[count + i] = other * liquid->size_count + i;
        count += liquid->size_count;
      }
  return count;
}

static bool make_empty(const struct cube *cube, struct block_matrix *matrix) {
  const struct liquid *liquid = cube->liquid;
  const int32_t rows = cube->site_count * liquid->size_count;
  if (!block_matrix_allocate_rows(matrix, liquid->type, rows, rows)) return false;
  for (int32_t row = 0; row < rows; ++row)
    matrix->row_sizes[row] = matrix->column_sizes[row] = liquid->sizes[row % liquid->size_count];
  return true;
}

static int compare_columns(const void *left, const void *right) {
  return *(const int32_t *)left - *(const int32_t *)right;
}

static bool make_pattern(const struct cube *cube, struct block_matrix *matrix) {
  int64_t *starts = matrix->row_starts;
#pragma omp parallel for
  for (int32_t row = 0; row < matrix->block_rows; ++row)
    starts[row + 1] = find_columns(cube, row, NULL);
  for (int32_t row = 0; row < matrix->block_rows; ++row) starts[row + 1] += starts[row];
  if (!block_matrix_allocate_columns(matrix)) return false;
#pragma omp parallel for
  for (int32_t row = 0; row < matrix->block_rows; ++row) {
    int32_t *columns = matrix->columns + starts[row];
    const int32_t count = find_columns(cube, row, columns);
    qsort(columns, (size_t)count, sizeof *columns, compare_columns);
  }
  return true;
}

static bool make_values(const struct cube *cube, struct block_matrix *matrix) {
  const struct liquid *liquid = cube->liquid;
  if (!block_matrix_allocate_values(matrix)) return false;
#pragma omp parallel for
  for (int32_t row = 0; row < matrix->block_rows; ++row)
    for (int64_t block = matrix->row_starts[row]; block < matrix->row_starts[row + 1]; ++block) {
      const int32_t column = matrix->columns[block];
      const double apart = distance(cube, row / liquid->size_count, column / liquid->size_count);
      block_matrix_fill(matrix, block, (uint64_t)row << 32 | (uint64_t)column,
                        liquid->reach > 0 ? pow(NORM_AT_REACH, apart / liquid->reach) : 1);
    }
  return true;
}

bool liquid_make(const struct liquid *liquid, struct whole_product *product) {
  *product = (struct whole_product){.is_square = true,
                                    .alpha = 1,
                                    .eps = liquid->reach > 0 ? NORM_AT_REACH : 0,
                                    .recorded_flops = -1};
  struct cube cube = {.liquid = liquid, .site_count = liquid->edge * liquid->edge * liquid->edge};
  cube.sites = calloc((size_t)cube.site_count, sizeof *cube.sites);
  cube.site_in_cell = calloc((size_t)cube.site_count, sizeof *cube.site_in_cell);
  const bool has_sites = cube.sites && cube.site_in_cell;
  if (has_sites) place_sites(&cube);
  const bool is_made =
      has_sites && make_empty(&cube, &product->a) && make_pattern(&cube, &product->a) &&
      make_values(&cube, &product->a) && make_empty(&cube, &product->c) &&
      block_matrix_allocate_columns(&product->c) && block_matrix_allocate_values(&product->c);
  free(cube.sites);
  free(cube.site_in_cell);
  return is_made;
}
