#include "trace.h"

#include "common/arithmetic.h"
#include "common/status.h"
#include "sample.h"
#include "smm/base/settings.h"
#include "statistics.h"
#include "trace_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES_PER_ROW = 4 };

static bool is_tracing;
static int written_samples; /* by earlier inits of the process, which share the bound */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct kept {
  const struct row *row;
  uint64_t entries; /* of the row, up to and with this stack */
  struct sample sample;
} kept[MAX_SAMPLES]; /* the oldest first */
static int kept_count;

c_acc_status trace_begin(void) {
  if (!*settings.trace_path) return C_ACC_SUCCESS;
  bool is_new = false;
  TRY(trace_file_open(settings.trace_path, &is_new));
  if (is_new) written_samples = 0;
  is_tracing = true;
  return C_ACC_SUCCESS;
}

static int count_kept(const struct row *row) {
  int count = 0;
  for (int i = 0; i < kept_count; ++i) count += kept[i].row == row;
  return count;
}

/* The flops that the sample stands for. */
static double weight_of(const struct kept *one, int samples) {
  return (double)MAX(one->row->entries, one->entries) * one->sample.flops_each / samples;
}

/* Which sample must go for the new one: the row's oldest if it has enough, else none while there is
 * room, else the one of least weight. That may be the new one, at kept_count. */
static int choose_dropped(const struct kept *offered) {
  const int own = count_kept(offered->row);
  for (int i = 0; own == SAMPLES_PER_ROW; ++i)
    if (kept[i].row == offered->row) return i;
  if (kept_count + written_samples < MAX_SAMPLES) return -1;
  int lightest = kept_count;
  double least = weight_of(offered, own + 1);
  for (int i = 0; i < kept_count; ++i) {
    const double weight = weight_of(&kept[i], count_kept(kept[i].row));
    if (weight < least) least = weight, lightest = i;
  }
  return lightest;
}

/* Returns the tasks that are dropped. */
static struct task *keep(struct kept offered) {
  const int at = choose_dropped(&offered);
  if (at == kept_count) return offered.sample.tasks;
  struct task *dropped = at < 0 ? NULL : kept[at].sample.tasks;
  if (at >= 0) memmove(&kept[at], &kept[at + 1], (size_t)(--kept_count - at) * sizeof *kept);
  kept[kept_count++] = offered;
  return dropped;
}

/* Stacks 1, 2, 4, 8 and so on of each row are taken, which spreads them over a run of any length
 * and costs next to nothing. */
c_acc_status trace_offer(const struct row *row, const struct stack *stack, c_acc_stream stream) {
  if (!is_tracing) return C_ACC_SUCCESS;
  const uint64_t before = row->stacks;
  if (before & (before + 1)) return C_ACC_SUCCESS;
  int is_recording = 0; /* a graph's entries need not be there yet */
  TRY(c_acc_stream_is_recording(stream, &is_recording));
  if (is_recording) return C_ACC_SUCCESS;

  struct kept offered = {.row = row, .entries = row->entries + (uint64_t)stack->count};
  const c_acc_status status = sample_take(stack, stream, &offered.sample);
  pthread_mutex_lock(&lock);
  free(status == C_ACC_SUCCESS && offered.sample.count ? keep(offered) : offered.sample.tasks);
  pthread_mutex_unlock(&lock);
  return status;
}

static void end_heading(FILE *file, c_smm_type type, c_smm_layout layout) {
  if (type != C_SMM_DOUBLE || layout != C_SMM_B_TRANSPOSED)
    fprintf(file, " %s %s", type_name(type), layout_name(layout));
  fputc('\n', file);
}

static c_acc_status write_flops(FILE *file) {
  for (const struct row *row = statistics_first(); row; row = row->used.next) {
    c_smm_statistics line;
    TRY(statistics_describe(row, &line));
    fprintf(file, "flops %d %d %d %.0f", line.m, line.n, line.k, line.flops);
    end_heading(file, line.type, line.layout);
  }
  return C_ACC_SUCCESS;
}

static void write_sample(FILE *file, const struct problem *problem, const struct sample *sample,
                         int64_t starts[3]) {
  fprintf(file, "stack %s %d", format_is_mixed(problem->format) ? "mixed" : "uniform",
          sample->count);
  end_heading(file, problem->type, problem->layout);
  for (const struct task *task = sample->tasks; task < sample->tasks + sample->count; ++task)
    fprintf(file, "%d %d %d %" PRId64 " %" PRId64 " %" PRId64 "\n", task->m, task->n, task->k,
            starts[0] + task->offsets[0], starts[1] + task->offsets[1],
            starts[2] + task->offsets[2]);
  for (int array = 0; array < 3; ++array) starts[array] += sample->elements[array];
}

static c_acc_status write_all(FILE *file, const int64_t starts[3]) {
  fputs(TRACE_HEADING, file);
  const c_acc_status status = write_flops(file);
  int64_t next[] = {starts[0], starts[1], starts[2]};
  for (int i = 0; i < kept_count; ++i)
    write_sample(file, &kept[i].row->problem, &kept[i].sample, next);
  return status;
}

c_acc_status trace_end(void) {
  if (!is_tracing) return C_ACC_SUCCESS;
  struct addition addition = {.print = write_all};
  for (int i = 0; i < kept_count; ++i)
    for (int array = 0; array < 3; ++array)
      addition.elements[array] += kept[i].sample.elements[array];
  const c_acc_status status = trace_file_close(&addition);
  for (int i = 0; i < kept_count; ++i) free(kept[i].sample.tasks);
  written_samples += kept_count;
  kept_count = 0;
  is_tracing = false;
  return status;
}
