/* resolutions [INDEX...]: spectral transforms at several resolutions and in both precisions at
 * once, as a weather model keeps them. Each has a scope, which owns its mapped arrays and caches a
 * graph for each kind of call. They are released in the order given, and those that are left go on.
 */
#include "../example.h"
#include "c_smm.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { LEVELS = 8, MAX_FIELDS = 6 };
enum direction { TO_SPECTRUM, TO_GRID };

/* A field is a block of `points` by LEVELS. */
struct resolution {
  int points;
  c_smm_type type;
  c_acc_scope scope; /* NULL once it is released */
  c_acc_stream stream;
  void *bases[2];  /* the orthogonal matrix for each direction */
  void *fields[2]; /* what each direction reads, and the other writes */
  int32_t (*entries)[3];
  int recordings;
};

static size_t bytes_of(const struct resolution *r, int elements) {
  return (size_t)elements * (r->type == C_SMM_FLOAT ? sizeof(float) : sizeof(double));
}

static double get(const struct resolution *r, const void *array, int i) {
  return r->type == C_SMM_FLOAT ? ((const float *)array)[i] : ((const double *)array)[i];
}

static void set(const struct resolution *r, void *array, int i, double value) {
  if (r->type == C_SMM_FLOAT)
    ((float *)array)[i] = (float)value;
  else
    ((double *)array)[i] = value;
}

/* The orthonormal cosine of that wave number. */
static double wave(const struct resolution *r, int number, int point) {
  return sqrt((number ? 2.0 : 1.0) / r->points) * cos(M_PI * number * (point + 0.5) / r->points);
}

/* Allocates and maps an array. It is pinned, so that a graph can record its updates. The scope
 * unmaps it before it frees it. */
static void *new_mapped(const struct resolution *r, size_t bytes, const char *label) {
  void *host = NULL;
  must(c_acc_memory_allocate(C_ACC_MEMORY_PINNED, bytes, NULL, &host));
  must(c_acc_scope_own_memory(r->scope, host));
  must(c_acc_scope_map(r->scope, host, bytes, 0, label, r->stream, NULL));
  return host;
}

static void *on_device(const void *host) {
  void *address = NULL;
  must(c_acc_device_address(C_ACC_SELECTED, host, 1, &address));
  return address;
}

static void set_up(struct resolution *r) {
  const int n = r->points;
  must(c_acc_scope_create("resolution", &r->scope));
  must(c_acc_stream_create(C_ACC_SELECTED, 0, &r->stream));
  must(c_acc_scope_own_stream(r->scope, r->stream));
  for (int direction = TO_SPECTRUM; direction <= TO_GRID; ++direction) {
    r->fields[direction] = new_mapped(r, bytes_of(r, MAX_FIELDS * n * LEVELS), "fields");
    void *basis = r->bases[direction] = new_mapped(r, bytes_of(r, n * n), "basis");
    for (int i = 0; i < n * n; ++i)
      set(r, basis, i, direction == TO_SPECTRUM ? wave(r, i % n, i / n) : wave(r, i / n, i % n));
    must(c_acc_update_device(basis, bytes_of(r, n * n), r->stream));
  }
  r->entries = new_mapped(r, MAX_FIELDS * sizeof *r->entries, "entries");
  for (int i = 0; i < MAX_FIELDS; ++i)
    memcpy(r->entries[i], (int32_t[]){0, i * n * LEVELS, i * n * LEVELS}, sizeof *r->entries);
  must(c_acc_update_device(r->entries, MAX_FIELDS * sizeof *r->entries, r->stream));
}

static c_acc_graph record(struct resolution *r, enum direction direction, int fields) {
  void *input = r->fields[direction], *output = r->fields[!direction];
  const size_t bytes = bytes_of(r, fields * r->points * LEVELS);
  const c_smm_stack stack = {.size = sizeof stack,
                             .count = fields,
                             .entries = on_device(r->entries),
                             .a = on_device(r->bases[direction]),
                             .b = on_device(input),
                             .c = on_device(output),
                             .m = r->points,
                             .n = LEVELS,
                             .k = r->points,
                             .type = r->type};
  c_acc_graph graph = NULL;
  must(c_acc_graph_begin(r->stream));
  must(c_acc_update_device(input, bytes, r->stream));
  must(c_acc_fill(stack.c, 0, bytes, r->stream));
  must(c_smm_multiply(&stack, r->stream));
  must(c_acc_update_host(output, bytes, r->stream));
  must(c_acc_graph_end(r->stream, &graph));
  ++r->recordings;
  return graph;
}

/* Transforms the first `fields` fields, from the host's arrays into the host's arrays. */
static void transform(struct resolution *r, enum direction direction, int fields) {
  const int key[] = {(int)direction, fields};
  void *graph = NULL;
  must(c_acc_scope_get(r->scope, key, sizeof key, &graph));
  if (!graph) {
    graph = record(r, direction, fields);
    must(c_acc_scope_own_graph(r->scope, graph));
    must(c_acc_scope_put(r->scope, key, sizeof key, graph, NULL));
  }
  must(c_acc_graph_launch(graph, r->stream));
  must(c_acc_stream_synchronize(r->stream));
}

/* Transforms fields to the spectrum and back, and returns the largest error. Each column is a
 * single wave, so its spectrum must have a single coefficient. */
static double round_trip(struct resolution *r, int fields, int shift) {
  const int n = r->points, count = fields * n * LEVELS;
  void *grid = r->fields[TO_SPECTRUM], *spectrum = r->fields[TO_GRID];
  for (int i = 0; i < count; ++i) set(r, grid, i, wave(r, (i / n + shift) % n, i % n));
  transform(r, TO_SPECTRUM, fields);
  memset(grid, 0, bytes_of(r, count));
  transform(r, TO_GRID, fields);

  double largest = 0;
  for (int i = 0; i < count; ++i) {
    const int number = (i / n + shift) % n;
    const double error = fabs(get(r, spectrum, i) - (i % n == number)) +
                         fabs(get(r, grid, i) - wave(r, number, i % n));
    if (isnan(error) || error > largest) largest = error;
  }
  return largest;
}

static void exercise(struct resolution *r, int step) {
  const bool is_single = r->type == C_SMM_FLOAT;
  const double error = round_trip(r, step % 2 ? 2 : MAX_FIELDS, step);
  printf("  %d points, %s: error %.1e, %d graphs\n", r->points, is_single ? "single" : "double",
         error, r->recordings);
  if (!(error <= 8 * r->points * (is_single ? FLT_EPSILON : DBL_EPSILON))) die("a wrong result");
}

static uint64_t count_mappings(void) {
  uint64_t count = 0;
  must(c_acc_mapping_count(C_ACC_SELECTED, &count));
  return count;
}

int main(int argc, char **argv) {
  static const char usage[] = "usage: resolutions [each of 0 1 2 3, in the order of release]";
  struct resolution all[] = {{.points = 16, .type = C_SMM_DOUBLE},
                             {.points = 16, .type = C_SMM_FLOAT},
                             {.points = 40, .type = C_SMM_DOUBLE},
                             {.points = 63, .type = C_SMM_FLOAT}};
  const int count = COUNT_OF(all);
  if (argc != 1 && argc != 1 + count) die(usage);
  must(c_smm_init());
  for (int i = 0; i < count; ++i) set_up(&all[i]);

  for (int step = 0; step < count; ++step) {
    printf("%d mappings\n", (int)count_mappings());
    for (int i = 0; i < count; ++i)
      if (all[i].scope) exercise(&all[i], step);
    struct resolution *next =
        &all[argc > 1 ? parse_number(argv[1 + step], 0, count - 1, usage) : step];
    if (!next->scope) die(usage);
    must(c_acc_scope_release(next->scope));
    next->scope = NULL;
  }
  printf("%d mappings\n", (int)count_mappings());
  must(c_smm_finalize());
  return EXIT_SUCCESS;
}
