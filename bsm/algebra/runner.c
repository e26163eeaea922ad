#include "runner.h"

#include "bsm/host/host.h"
#include "bsm/host/pattern.h"
#include "bsm/matrix/blocks.h"
#include "bsm/product/product.h"
#include "common/status.h"
#include "host/launch.h"

#include <string.h>

static bool is_on_host(const struct runner *runner) { return call_is_on_host(&runner->call); }

c_acc_status runner_begin(c_acc_stream stream, struct runner *runner) {
  runner->team.threads = 0;
  return call_begin(stream, &runner->call);
}

c_acc_status runner_end(struct runner *runner, c_acc_status status) {
  if (runner->team.threads) team_end();
  return call_end(&runner->call, status);
}

c_acc_status runner_start(struct runner *runner, c_smm_type type, double work) {
  runner->type = type;
  runner->group_threads = is_on_host(runner) ? 1 : GROUP_THREADS;
  if (!is_on_host(runner)) return launcher_begin(&runner->call, type, &runner->launcher);
  TRY(c_acc_stream_synchronize(runner->call.stream));
  runner->team = team_begin(&runner->call, work);
  return C_ACC_SUCCESS;
}

c_acc_status runner_prepare(struct runner *runner, kernel_set wanted) {
  return is_on_host(runner) ? C_ACC_SUCCESS : launcher_prepare(&runner->launcher, wanted);
}

c_acc_status runner_launch(struct runner *runner, enum kernel kernel, c_acc_grid grid,
                           const c_acc_argument *arguments, int count) {
  static host_launch *const launches[TYPE_COUNT] = {[C_SMM_DOUBLE] = launch_double,
                                                    [C_SMM_FLOAT] = launch_float,
                                                    [C_SMM_COMPLEX_DOUBLE] = launch_complex_double,
                                                    [C_SMM_COMPLEX_FLOAT] = launch_complex_float};
  if (!is_on_host(runner)) return launch(&runner->launcher, kernel, grid, arguments, count);
  launches[runner->type](kernel, grid, arguments, runner->team.threads);
  return C_ACC_SUCCESS;
}

/* A team waits for its block's index before it loads any element. Teams that are half as large as
 * a product's keep twice as many blocks under way, and one of a single warp needs no barrier. */
int runner_team_threads(const struct runner *runner, const struct matrix *matrix) {
  enum { WARP = 32 };
  const int threads = is_on_host(runner) ? 1 : team_threads(&matrix->rows, &matrix->columns, 1);
  return threads > WARP ? threads / 2 : threads;
}

c_acc_status runner_copy(struct runner *runner, void *to, const void *from, size_t bytes) {
  if (!is_on_host(runner))
    return from ? c_acc_copy_on_device(to, from, bytes, runner->call.stream)
                : c_acc_fill(to, 0, bytes, runner->call.stream);
  team_copy(&runner->team, to, from, bytes);
  return C_ACC_SUCCESS;
}

c_acc_status runner_read(struct runner *runner, const void *on_device, size_t bytes,
                         const void **on_host) {
  *on_host = on_device;
  if (is_on_host(runner)) return C_ACC_SUCCESS;
  void *copy = NULL;
  TRY(call_allocate(&runner->call, C_ACC_MEMORY_PINNED, bytes, &copy));
  *on_host = copy;
  TRY(c_acc_copy_to_host(copy, on_device, bytes, runner->call.stream));
  return c_acc_stream_synchronize(runner->call.stream);
}

c_acc_status runner_write(struct runner *runner, const void *on_host, size_t bytes,
                          void *on_device) {
  void *copy = (void *)on_host;
  if (!is_on_host(runner)) {
    TRY(call_allocate(&runner->call, C_ACC_MEMORY_DEVICE, bytes, &copy));
    TRY(c_acc_copy_to_device(copy, on_host, bytes, runner->call.stream));
  }
  memcpy(on_device, &copy, sizeof copy);
  return C_ACC_SUCCESS;
}

c_acc_status runner_block_starts(struct runner *runner, const struct partition *partition,
                                 int64_t **starts) {
  struct call *call = &runner->call;
  const size_t bytes = (size_t)(partition->count + 1) * sizeof **starts;
  TRY(call_allocate(call, C_ACC_MEMORY_DEVICE, bytes, starts));
  int64_t *sums = *starts;
  if (!is_on_host(runner)) TRY(call_allocate(call, C_ACC_MEMORY_PINNED, bytes, &sums));
  sums[0] = 0;
  for (int32_t i = 0; i < partition->count; ++i) sums[i + 1] = sums[i] + partition->sizes[i];
  return is_on_host(runner) ? C_ACC_SUCCESS
                            : c_acc_copy_to_device(*starts, sums, bytes, call->stream);
}

c_acc_status runner_scan(struct runner *runner, int64_t *sums, int64_t count, int64_t *total) {
  const void *end = NULL;
  if (is_on_host(runner))
    team_scan(&runner->team, sums, count);
  else
    TRY(scan(&runner->launcher, sums, count, 1, NULL));
  TRY(runner_read(runner, sums + count, sizeof *sums, &end));
  *total = *(const int64_t *)end;
  return C_ACC_SUCCESS;
}

c_acc_status runner_assemble(struct runner *runner, const struct matrix *shape,
                             const struct block_list *list, struct storage *storage,
                             int32_t **places) {
  if (!is_on_host(runner)) return assemble_pattern(&runner->launcher, shape, list, storage, places);
  return host_assemble_pattern(&runner->team, shape, list->rows, list->columns, list->count,
                               storage, places);
}

/* host_set and host_multiply begin a team of their own, which would get only one thread while the
 * runner's team lasts. */
static c_acc_status lend_threads(struct runner *runner) {
  TRY(c_acc_stream_synchronize(runner->call.stream));
  if (runner->team.threads) team_end();
  return C_ACC_SUCCESS;
}

static c_acc_status reclaim_threads(struct runner *runner, c_acc_status status) {
  if (runner->team.threads) team_begin(&runner->call, 0);
  return status;
}

c_acc_status runner_set(struct runner *runner, const struct matrix *shape, const c_bsm_input *input,
                        struct storage *storage) {
  struct call *call = &runner->call;
  *storage = (struct storage){0};
  if (!input->count && !input->row_starts) {
    TRY(storage_make_empty(call, shape->rows.count, storage));
    return is_on_host(runner) ? c_acc_stream_synchronize(call->stream) : C_ACC_SUCCESS;
  }
  if (!is_on_host(runner)) return device_set(call, shape, input, storage);
  TRY(lend_threads(runner));
  return reclaim_threads(runner, host_set(call, shape, input, storage));
}

c_acc_status runner_multiply(struct runner *runner, const struct product *product,
                             const struct order *row_order, const struct order *column_order,
                             struct outcome *outcome) {
  struct call *call = &runner->call;
  if (!is_on_host(runner)) return device_multiply(call, product, row_order, column_order, outcome);
  TRY(lend_threads(runner));
  return reclaim_threads(runner, host_multiply(call, product, row_order, column_order, outcome));
}

c_acc_status runner_group(struct runner *runner, int32_t *keys, int64_t count, int32_t key_limit,
                          struct buckets *buckets) {
  if (!is_on_host(runner)) return buckets_make(&runner->launcher, keys, count, key_limit, buckets);
  const struct matrix keyed = {.columns.count = key_limit,
                               .storage = {.blocks = count, .columns = keys}};
  return host_list_columns(&runner->team, &keyed, &buckets->starts, &buckets->items);
}

c_acc_status runner_list_columns(struct runner *runner, const struct matrix *matrix,
                                 struct buckets *columns) {
  const struct storage *storage = &matrix->storage;
  if (is_on_host(runner))
    return host_list_columns(&runner->team, matrix, &columns->starts, &columns->items);
  struct launcher *launcher = &runner->launcher;
  TRY(buckets_make(launcher, storage->columns, storage->blocks, matrix->columns.count, columns));
  return buckets_sort(launcher, storage->blocks, matrix->columns.count, storage->blocks, columns);
}
