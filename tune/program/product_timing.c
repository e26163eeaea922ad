#include "product_timing.h"

#include "device_matrix.h"
#include "tune/base/program.h"
#include "tune/workloads/product_check.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Recorded norms are rounded, so a few products may fall on the other side of the threshold. */
#define RECORDED_FLOPS_TOLERANCE 1e-5

/* A product, with its matrices on the device. */
struct resident {
  const struct whole_product *product;
  int device;
  c_acc_stream stream;
  c_bsm_matrix a, b, c;
};

static void create_matrices(struct resident *resident) {
  const struct whole_product *product = resident->product;
  resident->a = upload_matrix(&product->a, resident->stream);
  resident->b = product->is_square ? resident->a : upload_matrix(&product->b, resident->stream);
  resident->c = upload_matrix(&product->c, resident->stream);
}

static void destroy_matrices(const struct resident *resident) {
  must(c_bsm_destroy(resident->a));
  if (resident->b != resident->a) must(c_bsm_destroy(resident->b));
  must(c_bsm_destroy(resident->c));
}

static c_bsm_report multiply(const struct resident *resident, uint64_t flags) {
  const struct whole_product *product = resident->product;
  union scalar alpha = {0}, beta = {0};
  real_set(product->c.type, &alpha, 0, product->alpha);
  real_set(product->c.type, &beta, 0, product->beta);
  const c_bsm_product call = {
      .size = sizeof call,
      .a = resident->a,
      .b = resident->b,
      .c = resident->c,
      .a_operation = product->is_a_transposed ? C_BSM_TRANSPOSE : C_BSM_NONE,
      .b_operation = product->is_b_transposed ? C_BSM_TRANSPOSE : C_BSM_NONE,
      .alpha = &alpha,
      .beta = &beta,
      .eps = product->eps,
      .flags = flags | (product->keeps_pattern ? C_BSM_KEEP_PATTERN : 0)};
  c_bsm_report report = {.size = sizeof report};
  must(c_bsm_multiply(&call, &report, resident->stream));
  return report;
}

/* A product that adds to C gets the original C each time, so that all runs do the same work. */
static double time_resident(const struct resident *resident, uint64_t flags, c_bsm_report *report) {
  if (resident->product->beta != 0)
    set_blocks(resident->c, &resident->product->c, resident->stream);
  must(c_acc_stream_synchronize(resident->stream));
  const double start = seconds_now();
  *report = multiply(resident, flags);
  must(c_acc_stream_synchronize(resident->stream));
  return seconds_now() - start;
}

static void download(const struct resident *resident, const struct block_matrix *result) {
  const c_bsm_info info = info_of(resident->c);
  if (info.blocks != block_matrix_count(result) || info.elements != block_matrix_elements(result))
    die("the result's size differs from one run to the next");
  get_blocks(resident->c, result, resident->stream);
}

static double time_host_to_host(struct resident *resident, const struct block_matrix *result) {
  must(c_acc_stream_synchronize(resident->stream));
  const double start = seconds_now();
  create_matrices(resident);
  multiply(resident, 0);
  download(resident, result);
  const double seconds = seconds_now() - start;
  destroy_matrices(resident);
  return seconds;
}

static void compare_recorded_flops(const char *name, const struct whole_product *product,
                                   uint64_t flops) {
  const uint64_t real_flops = flops / (uint64_t)type_flops(product->c.type) * 2;
  const double recorded = (double)product->recorded_flops;
  if (recorded >= 0 && fabs((double)real_flops - recorded) > RECORDED_FLOPS_TOLERANCE * recorded)
    die("%s records %" PRId64 " flops, but its blocks give %" PRIu64, name, product->recorded_flops,
        real_flops);
}

static double data_bytes(const struct whole_product *product, const struct block_matrix *result) {
  const int64_t elements = block_matrix_elements(&product->a) + block_matrix_elements(result) +
                           (product->is_square ? 0 : block_matrix_elements(&product->b));
  return (double)elements * type_bytes(result->type);
}

struct product_timing time_product(const char *name, const struct whole_product *product,
                                   struct timing_options options) {
  struct resident resident = {.product = product};
  selected_device(&resident.device);
  must(c_acc_stream_create(resident.device, 0, &resident.stream));
  create_matrices(&resident);

  c_bsm_report report;
  struct product_timing timing = {.peak_bytes = live_device_bytes()};
  timing.first_seconds = time_resident(&resident, 0, &report);
  timing.peak_bytes += (double)report.peak_bytes;

  const struct block_matrix result = room_for(resident.c);
  download(&resident, &result);
  product_check(name, product, &result, report.flops);
  compare_recorded_flops(name, product, report.flops);
  timing.blocks = block_matrix_count(&result);
  timing.sum_of_squares = block_matrix_sum_of_squares(&result);
  timing.data_bytes = data_bytes(product, &result);

  timing.resident_seconds = INFINITY;
  for (int run = 0; run < options.runs; ++run)
    timing.resident_seconds = fmin(timing.resident_seconds, time_resident(&resident, 0, &report));
  time_resident(&resident, C_BSM_TIMED, &timing.phases);
  destroy_matrices(&resident);

  timing.host_to_host_seconds = NAN;
  for (int run = 0; run < options.runs && !options.is_resident_only; ++run)
    timing.host_to_host_seconds =
        fmin(timing.host_to_host_seconds, time_host_to_host(&resident, &result));
  if (!options.is_resident_only && block_matrix_sum_of_squares(&result) != timing.sum_of_squares)
    die("wrong result on %s: it differs from one run to the next", name);

  block_matrix_free(&result);
  must(c_acc_stream_destroy(resident.stream));
  return timing;
}
