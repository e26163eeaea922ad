#include "distributed_timing.h"

#include "common/shape.h"
#include "device_matrix.h"
#include "tune/base/program.h"
#include "tune/base/world.h"
#include "tune/workloads/product_check.h"

#include <math.h>
#include <stdlib.h>

enum { CHECKED_ROWS = 2 }; /* by each rank */

static int32_t block_rows_of(const struct liquid *liquid) {
  return liquid->edge * liquid->edge * liquid->edge * liquid->size_count;
}

static struct whole_product make_rows(const char *name, struct liquid liquid, const bool *rows) {
  struct whole_product product;
  liquid.wanted_rows = rows;
  if (!liquid_make(&liquid, &product)) die("out of host memory for %s", name);
  return product;
}

/* Each rank makes one stretch of the rows, whatever their owners will be. */
static struct whole_product make_stretch(const char *name, struct liquid liquid) {
  const int64_t count = block_rows_of(&liquid);
  bool *rows = allocate_zeroed((size_t)count, sizeof *rows);
  for (int64_t row = 0; row < count; ++row) rows[row] = row * world.count / count == world.rank;
  const struct whole_product product = make_rows(name, liquid, rows);
  free(rows);
  return product;
}

/* The rank that checks a row, or -1. */
static int checker_of(int32_t row, int32_t column, void *stride) {
  const int32_t step = *(const int32_t *)stride;
  (void)column;
  return row % step == step / 2 ? row / step % world.count : -1;
}

static struct block_matrix fetch_own(c_bsm_matrix matrix) {
  const struct block_matrix room = room_for(matrix);
  get_blocks(matrix, &room, NULL);
  return room;
}

/* Each rank takes a few rows of the result, and makes anew the rows of A that those come from. */
static void check(const char *name, struct liquid liquid, c_bsm_matrix c) {
  const c_bsm_info info = info_of(c);
  const c_bsm_shape shape = shape_from(&info);
  int32_t stride = MAX(1, info.block_rows / (CHECKED_ROWS * world.count));
  c_bsm_matrix taken = NULL;
  must(c_bsm_create(info.device, &shape, &taken));
  must(c_bsm_take(c, &(c_bsm_selection){sizeof(c_bsm_selection), checker_of, .context = &stride},
                  taken, NULL));
  const struct block_matrix result = fetch_own(taken);
  must(c_bsm_destroy(taken));

  bool *rows = allocate_zeroed((size_t)info.block_rows, sizeof *rows);
  bool *needed = allocate_zeroed((size_t)info.block_rows, sizeof *needed);
  for (int32_t row = 0; row < info.block_rows; ++row)
    needed[row] = rows[row] = checker_of(row, 0, &stride) == world.rank;
  const struct whole_product own_rows = make_rows(name, liquid, rows);
  for (int64_t block = 0; block < block_matrix_count(&own_rows.a); ++block)
    needed[own_rows.a.columns[block]] = true;
  const struct whole_product product = make_rows(name, liquid, needed);
  product_check_rows(name, &product, &result, rows);
  whole_product_free(&product);
  whole_product_free(&own_rows);
  block_matrix_free(&result);
  free(needed);
  free(rows);
}

static double bytes_sent_so_far(void) {
  c_bsm_ranks_info info = {.size = sizeof info};
  must(c_bsm_ranks_query(world.ranks, &info));
  return (double)info.sent_bytes;
}

static double sum_of(double value) {
  world_sum(&value, 1);
  return value;
}

/* All ranks start together. */
static double start_clock(void) {
  must(c_acc_stream_synchronize(NULL));
  must(c_bsm_ranks_agree(world.ranks, C_ACC_SUCCESS));
  return seconds_now();
}

static double stop_clock(double start) {
  must(c_acc_stream_synchronize(NULL));
  return world_maximum(seconds_now() - start);
}

static double time_multiply(const c_bsm_product *product, c_bsm_report *report) {
  *report = (c_bsm_report){.size = sizeof *report};
  const double start = start_clock();
  must(c_bsm_multiply(product, report, NULL));
  return stop_clock(start);
}

static c_bsm_product set_up(const char *name, struct liquid liquid,
                            struct distributed_timing *timing) {
  const struct whole_product stretch = make_stretch(name, liquid);
  const c_bsm_product product = {sizeof product, .c = upload_matrix(&stretch.c, NULL),
                                 .a = upload_matrix(&stretch.c, NULL), .eps = stretch.eps};
  const double sent_before = bytes_sent_so_far(), start = start_clock();
  set_blocks(product.a, &stretch.a, NULL);
  timing->set_seconds = stop_clock(start);
  timing->set_bytes = sum_of(bytes_sent_so_far() - sent_before);
  whole_product_free(&stretch);
  return product;
}

struct distributed_timing time_distributed(const char *name, struct liquid liquid, int runs) {
  struct distributed_timing timing = {.resident_seconds = INFINITY};
  c_bsm_product product = set_up(name, liquid, &timing);
  product.b = product.a;
  c_bsm_report report;
  const double held_bytes = live_device_bytes();
  timing.first_seconds = time_multiply(&product, &report);
  timing.peak_bytes = world_maximum(held_bytes + (double)report.peak_bytes);
  check(name, liquid, product.c);

  c_bsm_number squares;
  must(c_bsm_dot(product.c, product.c, &squares, NULL));
  timing.sum_of_squares = squares.real;
  timing.blocks = (double)info_of(product.c).all_blocks;
  timing.flops = (double)report.flops;
  timing.sent_bytes = sum_of((double)report.sent_bytes);
  timing.most_sent_bytes = world_maximum((double)report.sent_bytes);
  /* On a square grid, each element of both operands visits the other ranks of one row or column. */
  timing.cannon_bytes = 2 * (sqrt(world.count) - 1) * (double)info_of(product.a).all_elements *
                        type_bytes(liquid.type);

  for (int run = 0; run < runs; ++run)
    timing.resident_seconds = fmin(timing.resident_seconds, time_multiply(&product, &report));
  product.flags = C_BSM_TIMED;
  time_multiply(&product, &report);
  timing.exchange_seconds = world_maximum(report.exchange_seconds);
  timing.arithmetic_seconds = world_maximum(report.arithmetic_seconds);
  must(c_bsm_destroy(product.a));
  must(c_bsm_destroy(product.c));
  return timing;
}
