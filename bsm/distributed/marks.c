#include "marks.h"

#include "common/status.h"

static size_t bytes_of(const struct marks *marks) { return (size_t)marks->count * sizeof(int32_t); }

c_acc_status marks_begin(struct runner *runner, int32_t count, struct marks *marks) {
  marks->count = count;
  TRY(ALLOCATE(&runner->call, marks->on_device, count));
  return runner_copy(runner, marks->on_device, NULL, bytes_of(marks));
}

c_acc_status marks_raise(struct runner *runner, const struct marks *marks,
                         const struct storage *blocks, const int32_t *lines, const void *norms,
                         double alpha) {
  return RUN(runner, KERNEL_MARK, runner_grid(runner, blocks->blocks, 1), ARRAY(blocks->rows),
             ARRAY(lines), ARRAY(norms), ARRAY(blocks->row_starts), ARRAY(marks->on_device),
             NUMBER(runner, alpha), INT(blocks->blocks));
}

c_acc_status marks_read(struct runner *runner, const struct marks *marks, const int32_t **levels) {
  const void *read = NULL;
  TRY(runner_read(runner, marks->on_device, bytes_of(marks), &read));
  *levels = read;
  return C_ACC_SUCCESS;
}
