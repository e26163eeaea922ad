#include "statistics.h"

#include "common/arithmetic.h"
#include "common/input.h"
#include "common/status.h"
#include "smm/base/lifecycle.h"

#include <inttypes.h>
#include <stdio.h>

/* The list of the kernels that have run a stack, in the order of their first use. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct row *first, *_Atomic last;

static int count_used(void) {
  const struct row *row = last;
  return row ? row->used.index + 1 : 0;
}

/* The leaps have the lengths 1, 3, 7, 15 and so on, so this takes a logarithmic number of steps. An
 * array would have to grow, which could fail when the stack is already under way. */
static const struct row *find_used(int index) {
  const struct row *row = last;
  while (row->used.index > index)
    row = row->used.leap->used.index >= index ? row->used.leap : row->used.previous;
  return row;
}

/* Two leaps of one length, and a step, make the next longer one. */
static void append(struct row *row) {
  struct row *before = last;
  if (before) {
    const struct row *near = before->used.leap, *far = near->used.leap;
    const bool joins = before->used.index - near->used.index == near->used.index - far->used.index;
    row->used = (struct use_order){before->used.index + 1, before, joins ? far : before, NULL};
    before->used.next = row;
  } else {
    row->used.leap = first = row;
  }
  last = row;
}

void statistics_count(struct row *row, int64_t entries) {
  row->entries += (uint64_t)entries;
  if (row->stacks++ > 0) return;
  pthread_mutex_lock(&lock);
  append(row);
  pthread_mutex_unlock(&lock);
}

static c_acc_status read_counters(const struct row *row, double *products) {
  double counters[COUNTERS_BYTES / sizeof(double)];
  c_acc_stream stream = NULL;
  TRY(c_acc_device_synchronize(row->device));
  TRY(c_acc_stream_create(row->device, 0, &stream));
  const c_acc_status status =
      c_acc_copy_to_host(counters, row->kernel.counters, sizeof counters, stream);
  c_acc_stream_destroy(stream);
  TRY(status);
  for (size_t i = 0; i < COUNT_OF(counters); ++i) *products += counters[i];
  return C_ACC_SUCCESS;
}

const struct row *statistics_first(void) { return first; }

c_acc_status statistics_describe(const struct row *row, c_smm_statistics *statistics) {
  const struct problem *problem = &row->problem;
  *statistics = (c_smm_statistics){.device = row->device,
                                   .m = problem->m,
                                   .n = problem->n,
                                   .k = problem->k,
                                   .type = problem->type,
                                   .layout = problem->layout,
                                   .format = problem->format,
                                   .is_tuned = row->is_built && row->kernel.is_tuned,
                                   .flags = problem->is_deterministic ? C_SMM_DETERMINISTIC : 0,
                                   .stacks = row->stacks,
                                   .entries = row->entries};
  double products = (double)statistics->entries * problem->m * problem->n * problem->k;
  if (row->is_built) plan_print(&row->kernel.plan, statistics->plan);
  if (format_is_mixed(problem->format)) TRY(read_counters(row, &products));
  statistics->flops = products * type_flops(problem->type);
  return C_ACC_SUCCESS;
}

void statistics_end(void) {
  if (first)
    c_acc_log(1, "%-17s %-14s %10s %10s  %-9s  %s", "shape", "type", "stacks", "flops", "choice",
              "kernel");
  for (const struct row *row = first; row; row = row->used.next) {
    c_smm_statistics line;
    if (statistics_describe(row, &line) != C_ACC_SUCCESS) continue;
    char shape[48];
    if (format_is_mixed(line.format))
      snprintf(shape, sizeof shape, "mixed, to %d", line.m);
    else
      snprintf(shape, sizeof shape, "%dx%dx%d", line.m, line.n, line.k);
    c_acc_log(1, "%-17s %-14s %10" PRIu64 " %10.3e  %-9s  %s", shape, type_name(line.type),
              line.stacks, line.flops, line.is_tuned ? "tuned" : "heuristic",
              *line.plan ? line.plan : "plain");
  }
  last = first = NULL;
}

static c_acc_status count_kernels(int *count) {
  TRY(lifecycle_check());
  if (!count) return FAIL(C_ACC_ERROR_ARGUMENT, "count is NULL");
  *count = count_used();
  return C_ACC_SUCCESS;
}

static c_acc_status query(int index, c_smm_statistics *theirs) {
  TRY(lifecycle_check());
  TRY(input_check_size("statistics", theirs));
  if (index < 0 || index >= count_used())
    return FAIL(C_ACC_ERROR_ARGUMENT, "index is %d, and %d kernels have been used", index,
                count_used());
  c_smm_statistics ours;
  TRY(statistics_describe(find_used(index), &ours));
  return input_write_struct("statistics", theirs, &ours, sizeof ours);
}

c_acc_status c_smm_statistics_count(int *count) { return named(__func__, count_kernels(count)); }

c_acc_status c_smm_statistics_query(int index, c_smm_statistics *statistics) {
  return named(__func__, query(index, statistics));
}
