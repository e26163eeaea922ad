#include "self_check.h"

#include "common/status.h"

#include <stdlib.h>
#include <string.h>

enum { ENTRIES = 3, BLOCKS = 2 };

/* Offsets in bytes, within one allocation. */
struct layout {
  size_t a, b, c[2], c_bytes, bytes;
};

static struct layout lay_out(const struct problem *problem) {
  const size_t each = BLOCKS * (size_t)type_bytes(problem->type);
  const size_t m = (size_t)problem->m, n = (size_t)problem->n, k = (size_t)problem->k;
  struct layout layout = {.a = 256, .c_bytes = each * m * n};
  layout.b = layout.a + each * m * k;
  layout.c[0] = layout.b + each * n * k;
  layout.c[1] = layout.c[0] + layout.c_bytes;
  layout.bytes = layout.c[1] + layout.c_bytes;
  return layout;
}

/* Writes a stack with a run of two entries and a run of one. The elements are small integers, so
 * the sums are exact in any order. */
static void write_input(const struct problem *problem, struct layout layout, char *image) {
  const int a = problem->m * problem->k, b = problem->n * problem->k, c = problem->m * problem->n;
  const int32_t offsets[ENTRIES][3] = {{0, b, 0}, {a, 0, 0}, {a, b, c}};
  for (int i = 0; i < ENTRIES; ++i) {
    const int64_t task[] = {problem->m,    problem->n,    problem->k,
                            offsets[i][0], offsets[i][1], offsets[i][2]};
    format_write(problem->format, image, i, task);
  }
  const size_t reals = (layout.c[0] - layout.a) / (size_t)type_real_bytes(problem->type);
  uint32_t state = 1;
  for (size_t i = 0; i < reals; ++i) {
    state = state * 1664525 + 1013904223;
    real_set(problem->type, image + layout.a, i, (int)(state >> 29) - 3);
  }
}

static c_acc_status compare(const struct problem *problem, const struct kernel *const kernels[2],
                            char *image, char *on_device, c_acc_stream stream) {
  const struct layout layout = lay_out(problem);
  write_input(problem, layout, image);
  TRY(c_acc_copy_to_device(on_device, image, layout.bytes, stream));
  for (int i = 0; i < 2; ++i) {
    const struct stack stack = {.problem = *problem,
                                .count = ENTRIES,
                                .entries = on_device,
                                .a = on_device + layout.a,
                                .b = on_device + layout.b,
                                .c = on_device + layout.c[i],
                                .alpha = scalar_one(problem->type)};
    TRY(launch_stack(kernels[i], NULL, &stack, stream));
  }
  TRY(c_acc_copy_to_host(image, on_device, layout.bytes, stream));
  if (memcmp(image + layout.c[0], image + layout.c[1], layout.c_bytes) == 0) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_UNSUPPORTED, "the matrix cores' result differs from the plain kernel's");
}

c_acc_status self_check(int device, const struct problem *problem, const struct kernel *fast,
                        const struct kernel *plain) {
  const size_t bytes = lay_out(problem).bytes;
  char *image = calloc(bytes, 1);
  if (!image) return FAIL_NO_HOST_MEMORY();
  c_acc_stream stream = NULL;
  void *on_device = NULL;
  c_acc_status status = c_acc_stream_create(device, 0, &stream);
  if (status == C_ACC_SUCCESS)
    status = c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, bytes, stream, &on_device);
  if (status == C_ACC_SUCCESS)
    status = compare(problem, (const struct kernel *[]){fast, plain}, image, on_device, stream);
  c_acc_memory_free(on_device, stream);
  c_acc_stream_destroy(stream);
  free(image);
  return status;
}
