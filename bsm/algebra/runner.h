/* Runs the steps of the algebra, on a device or on the host's threads. Both run the same kernels.
 * Only the steps that sort and scan differ, and this file hides that. */
#ifndef BSM_RUNNER_H
#define BSM_RUNNER_H

#include "bsm/base/product.h"
#include "bsm/device/teams.h"
#include "bsm/host/team.h"
#include "bsm/kernels/reading.h"
#include "bsm/matrix/assemble.h"

struct runner {
  struct call call;
  c_smm_type type;
  int group_threads;
  struct launcher launcher; /* on a device */
  struct team team;         /* on the host, once it has threads */
};

/* As call_begin and call_end. */
c_acc_status runner_begin(c_acc_stream stream, struct runner *runner);
c_acc_status runner_end(struct runner *runner, c_acc_status status);

/* Comes once, before all that follows but runner_set and runner_multiply. `work` counts the
 * elements and blocks that are touched. */
c_acc_status runner_start(struct runner *runner, c_smm_type type, double work);

/* As launcher_prepare. */
c_acc_status runner_prepare(struct runner *runner, kernel_set wanted);

c_acc_status runner_launch(struct runner *runner, enum kernel kernel, c_acc_grid grid,
                           const c_acc_argument *arguments, int count);

#define RUN(runner, kernel, grid, ...)                                                             \
  runner_launch((runner), (kernel), (grid), (c_acc_argument[]){__VA_ARGS__},                       \
                COUNT_OF(((c_acc_argument[]){__VA_ARGS__})))

/* The type of the kernels' `magnitude`. */
static inline c_smm_type magnitude_type(const struct runner *runner) {
  return call_is_on_host(&runner->call) || launcher_has_double(&runner->launcher) ? C_SMM_DOUBLE
                                                                                  : C_SMM_FLOAT;
}

/* RUN takes the arguments of LAUNCH, with these two in the place of ELEMENT and MAGNITUDE. */
#define FACTOR(runner, scalar) ((c_acc_argument){&(scalar), (size_t)type_bytes((runner)->type)})
#define NUMBER(runner, number)                                                                     \
  (magnitude_type(runner) == C_SMM_DOUBLE ? VALUE((double){(number)})                              \
                                          : VALUE((float){(float)(number)}))

/* The threads of a team that takes one of the matrix's blocks. */
int runner_team_threads(const struct runner *runner, const struct matrix *matrix);

/* A grid with a team of so many threads for each item. */
static inline c_acc_grid runner_grid(const struct runner *runner, int64_t items, int threads) {
  return group_each(DIVIDE_UP(items * threads, runner->group_threads), runner->group_threads);
}

/* The groups that should share each of the storage's blocks, along axis 1. */
static inline uint32_t groups_per_block(const struct runner *runner,
                                        const struct storage *storage) {
  return call_is_on_host(&runner->call) ? 1 : sharing_groups(storage);
}

/* Within the device's memory. A NULL `from` gives zeros. */
c_acc_status runner_copy(struct runner *runner, void *to, const void *from, size_t bytes);

/* Points *on_host at the bytes, or at a copy of them. Blocks for the stream. */
c_acc_status runner_read(struct runner *runner, const void *on_device, size_t bytes,
                         const void **on_host);

/* Points *on_device at the bytes, or at a copy of them. They must be pinned, and must not change
 * before the call ends. */
c_acc_status runner_write(struct runner *runner, const void *on_host, size_t bytes,
                          void *on_device);

/* Gives, in device memory, the first row or column of each block, and then their total. */
c_acc_status runner_block_starts(struct runner *runner, const struct partition *partition,
                                 int64_t **starts);

/* As scan, for one list. Blocks for the stream. */
c_acc_status runner_scan(struct runner *runner, int64_t *sums, int64_t count, int64_t *total);

/* As assemble_pattern. */
c_acc_status runner_assemble(struct runner *runner, const struct matrix *shape,
                             const struct block_list *list, struct storage *storage,
                             int32_t **places);

/* Builds the storage of c_bsm_set, from an input whose members are checked. */
c_acc_status runner_set(struct runner *runner, const struct matrix *shape, const c_bsm_input *input,
                        struct storage *storage);

/* Computes a product. Each order may be NULL. */
c_acc_status runner_multiply(struct runner *runner, const struct product *product,
                             const struct order *row_order, const struct order *column_order,
                             struct outcome *outcome);

/* As buckets_make, for keys that are not negative. */
c_acc_status runner_group(struct runner *runner, int32_t *keys, int64_t count, int32_t key_limit,
                          struct buckets *buckets);

/* Gives the places of each block column's blocks, in ascending order. */
c_acc_status runner_list_columns(struct runner *runner, const struct matrix *matrix,
                                 struct buckets *columns);

#endif
