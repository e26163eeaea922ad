/* legendre T FIELDS: the Legendre transforms of a spectral model with truncation T. Each wave
 * number m is a product of its own size, and one grouped call does them all. A time step, from the
 * coefficients to the latitudes and back, is recorded once and replayed as a graph. */
#include "../example.h"
#include "c_smm.h"
#include "polynomials.h"

#include <math.h>

enum { STEPS = 20 };

static const double damping = 0.95; /* stands for a model's physics */

/* The arrays are the device's, and have a row for each field, except for the polynomials. */
struct model {
  int64_t waves, fields; /* there are as many latitudes as wave numbers */
  void *polynomials, *coefficients, *on_latitudes;
};

static void transform(const struct model *model, int is_inverse, c_acc_stream stream) {
  const int64_t fields = model->fields, latitudes = model->waves;
  c_smm_member *members = allocate_zeroed((size_t)model->waves, sizeof *members);
  for (int64_t m = 0, column = 0; m < model->waves; column += model->waves - m++) {
    const int64_t degrees = model->waves - m;
    const int64_t spectral = column * fields, gridded = m * latitudes * fields;
    members[m] = (c_smm_member){.m = fields,
                                .n = is_inverse ? latitudes : degrees,
                                .k = is_inverse ? degrees : latitudes,
                                .lda = fields,
                                .ldb = latitudes,
                                .ldc = fields,
                                .a = is_inverse ? spectral : gridded,
                                .b = column * latitudes,
                                .c = is_inverse ? gridded : spectral};
  }
  const c_smm_group group = {.size = sizeof group,
                             .transb = is_inverse ? C_SMM_OP_T : C_SMM_OP_N,
                             .count = model->waves,
                             .members = members,
                             .a = is_inverse ? model->coefficients : model->on_latitudes,
                             .b = model->polynomials,
                             .c = is_inverse ? model->on_latitudes : model->coefficients};
  must(c_smm_gemm_grouped(&group, stream));
  free(members);
}

static c_acc_graph record_step(const struct model *model, c_acc_stream stream) {
  c_acc_graph graph = NULL;
  must(c_acc_graph_begin(stream));
  transform(model, 1, stream);
  must(c_smm_scale(C_SMM_DOUBLE, model->waves * model->waves * model->fields, &damping, C_SMM_HOST,
                   model->on_latitudes, 1, stream));
  transform(model, 0, stream);
  must(c_acc_graph_end(stream, &graph));
  return graph;
}

/* Returns the seconds of one step. */
static double run(struct model model, const double *polynomials, double *coefficients,
                  size_t columns) {
  const size_t waves = (size_t)model.waves, fields = (size_t)model.fields;
  c_acc_scope scope = NULL;
  c_acc_stream stream = NULL;
  must(c_acc_scope_create("model", &scope));
  must(c_acc_stream_create(C_ACC_SELECTED, 0, &stream));
  must(c_acc_scope_own_stream(scope, stream));
  must(c_acc_scope_map(scope, polynomials, waves * columns * sizeof(double), C_ACC_MAP_IN,
                       "polynomials", stream, &model.polynomials));
  must(c_acc_scope_map(scope, coefficients, fields * columns * sizeof(double),
                       C_ACC_MAP_IN | C_ACC_MAP_OUT, "coefficients", stream, &model.coefficients));
  must(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, fields * waves * waves * sizeof(double), stream,
                             &model.on_latitudes));
  must(c_acc_scope_own_memory(scope, model.on_latitudes));
  c_acc_graph step = record_step(&model, stream);
  must(c_acc_scope_own_graph(scope, step));

  const double started = seconds_now();
  for (int i = 0; i < STEPS; ++i) must(c_acc_graph_launch(step, stream));
  must(c_acc_stream_synchronize(stream));
  const double seconds = (seconds_now() - started) / STEPS;
  must(c_acc_scope_release(scope));
  return seconds;
}

int main(int argc, char **argv) {
  const char *usage = "usage: legendre T FIELDS, with T from 1 to 1279 and FIELDS from 1 to 10000";
  const int truncation = parse_number(argc == 3 ? argv[1] : NULL, 1, 1279, usage);
  const struct model model = {truncation + 1, .fields = parse_number(argv[2], 1, 10000, usage)};
  const size_t columns = (size_t)(model.waves * (model.waves + 1) / 2);
  const size_t count = columns * (size_t)model.fields;
  double *polynomials = allocate_zeroed(columns * (size_t)model.waves, sizeof *polynomials);
  double *coefficients = allocate_zeroed(count, sizeof *coefficients);
  polynomials_fill(truncation, polynomials);
  for (size_t i = 0; i < count; ++i) coefficients[i] = sin((double)i);

  must(c_smm_init());
  const double seconds = run(model, polynomials, coefficients, columns);
  must(c_smm_finalize());

  /* The two transforms undo each other, so only the damping is left. */
  const double factor = pow(damping, STEPS);
  for (size_t i = 0; i < count; ++i)
    if (!(fabs(coefficients[i] - factor * sin((double)i)) < 1e-9)) die("a coefficient is wrong");
  printf("the coefficients are right after %d steps of %.3f ms, at %.0f GFLOP/s\n", STEPS,
         1e3 * seconds, 4e-9 * (double)count * (double)model.waves / seconds);
  free(polynomials);
  free(coefficients);
  return EXIT_SUCCESS;
}
