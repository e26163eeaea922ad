#include "trace.h"

#include "common/arithmetic.h"
#include "common/status.h"
#include "sample.h"
#include "smm/base/settings.h"
#include "statistics.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { TRACE_VERSION = 1, SAMPLES_PER_ROW = 4 };

/* A later init of the process adds to the same file, within the same bounds. */
static struct {
  dev_t device;
  ino_t inode;
  off_t bytes;
  int samples;
  int32_t elements[3];
} written;

static FILE *file;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct kept {
  const struct row *row;
  uint64_t entries; /* of the row, up to and with this stack */
  struct sample sample;
} kept[MAX_SAMPLES]; /* the oldest first */
static int kept_count;

static c_acc_status cannot_write(void) {
  return FAIL(errno == ENOMEM ? C_ACC_ERROR_OUT_OF_MEMORY : C_ACC_ERROR_ARGUMENT,
              "C_SMM_TRACE: cannot write %s: %s", settings.trace_path, strerror(errno));
}

c_acc_status trace_begin(void) {
  if (!*settings.trace_path) return C_ACC_SUCCESS;
  struct stat found;
  const bool is_ours = stat(settings.trace_path, &found) == 0 && found.st_dev == written.device &&
                       found.st_ino == written.inode && found.st_size == written.bytes;
  file = fopen(settings.trace_path, is_ours ? "ae" : "we");
  if (!is_ours) memset(&written, 0, sizeof written);
  return file ? C_ACC_SUCCESS : cannot_write();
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
  if (kept_count + written.samples < MAX_SAMPLES) return -1;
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
  if (!file) return C_ACC_SUCCESS;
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

static void end_heading(c_smm_type type, c_smm_layout layout) {
  if (type != C_SMM_DOUBLE || layout != C_SMM_B_TRANSPOSED)
    fprintf(file, " %s %s", type_name(type), layout_name(layout));
  fputc('\n', file);
}

static c_acc_status write_flops(void) {
  for (const struct row *row = statistics_first(); row; row = row->next_used) {
    c_smm_statistics line;
    TRY(statistics_describe(row, &line));
    fprintf(file, "flops %d %d %d %.0f", line.m, line.n, line.k, line.flops);
    end_heading(line.type, line.layout);
  }
  return C_ACC_SUCCESS;
}

static void write_sample(const struct problem *problem, const struct sample *sample) {
  fprintf(file, "stack %s %d", format_is_mixed(problem->format) ? "mixed" : "uniform",
          sample->count);
  end_heading(problem->type, problem->layout);
  int32_t *starts = written.elements;
  for (const struct task *task = sample->tasks; task < sample->tasks + sample->count; ++task)
    fprintf(file, "%d %d %d %d %d %d\n", task->m, task->n, task->k, starts[0] + task->offsets[0],
            starts[1] + task->offsets[1], starts[2] + task->offsets[2]);
  for (int array = 0; array < 3; ++array) starts[array] += sample->elements[array];
  ++written.samples;
}

c_acc_status trace_end(void) {
  if (!file) return C_ACC_SUCCESS;
  fprintf(file, "version %d\n", TRACE_VERSION);
  const c_acc_status status = write_flops();
  for (int i = 0; i < kept_count; ++i) {
    write_sample(&kept[i].row->problem, &kept[i].sample);
    free(kept[i].sample.tasks);
  }
  struct stat found = {0};
  bool has_failed = fflush(file) != 0 || ferror(file) || fstat(fileno(file), &found) != 0;
  written.device = found.st_dev, written.inode = found.st_ino, written.bytes = found.st_size;
  has_failed |= fclose(file) != 0;
  file = NULL;
  kept_count = 0;
  return has_failed ? cannot_write() : status;
}
