#include "stand_in.h"

#include "background.h"
#include "common/status.h"
#include "smm/base/settings.h"

/* These limits are about what a stand-in gets done on a GPU during one compilation. With more work
 * than that, it is faster to wait for the compiler. */
#define MIXED_FLOPS 2e12
#define PLAIN_FLOPS 5e10
#define STAND_IN_STACKS 10000

static c_acc_status may_stand_in(const struct row *row, c_acc_stream stream, bool *may) {
  const struct problem *problem = &row->problem;
  c_acc_device_info device = {.size = sizeof device};
  TRY(c_acc_device_query(row->device, &device));
  int is_recording = 0; /* a graph would keep the stand-in for good */
  TRY(c_acc_stream_is_recording(stream, &is_recording));
  *may = !is_recording && device.kind != C_ACC_DEVICE_CPU &&
         device.language != C_ACC_LANGUAGE_HOST && !*row->plan && !problem->is_deterministic &&
         !format_is_mixed(problem->format) && !settings.verifies && row->stacks < STAND_IN_STACKS;
  return C_ACC_SUCCESS;
}

/* Whether the row's kernel can be had without the compiler. */
static bool is_at_hand(struct row *row) {
  return row->is_built || (!row->is_deferred && row_build(row, true) == C_ACC_SUCCESS);
}

/* The mixed kernel is the faster stand-in, but takes as long to compile as a shape's own. Until it
 * is in the cache, the plain kernel serves. */
c_acc_status choose_kernel(struct row *row, const struct stack *stack, c_acc_stream stream,
                           const struct kernel **kernel) {
  *kernel = &row->kernel;
  if (row->is_built) return C_ACC_SUCCESS;
  bool may = false;
  TRY(may_stand_in(row, stream, &may));
  if (!may || is_at_hand(row)) return row_build(row, false);

  struct problem any_shape = problem_of_class(row->problem);
  struct row *mixed = NULL;
  TRY(kernel_table_find(row->device, &any_shape, "", &mixed));
  const bool has_mixed = is_at_hand(mixed);
  struct stack so_far = *stack;
  so_far.count += (int64_t)row->entries;
  const bool waits = stack_flops(&so_far) >= (has_mixed ? MIXED_FLOPS : PLAIN_FLOPS);
  any_shape.m = any_shape.n = 0;
  if (waits)
    TRY(row_build(row, false));
  else if (has_mixed)
    *kernel = &mixed->kernel;
  else
    TRY(kernel_table_get(row->device, &any_shape, "plain groups=16 share=64 teams=4", kernel));
  if (!waits) background_build(row);
  if (!has_mixed) background_build(mixed);
  return C_ACC_SUCCESS;
}
