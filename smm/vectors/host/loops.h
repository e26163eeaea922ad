/* Defines one struct of host.h. The includer defines its name as HOST_LOOPS, and the type as for
 * element.h. What happens to an element is the kernels' own code. */
#include "common/host/threads.h"
#include "host.h"
#include "smm/base/host_prelude.h"
#include "smm/kernels/change.h"
#include "smm/kernels/tally.h"

#include <string.h>

enum {
  SHARE_BYTES = 128 << 10, /* the least that is worth a thread */
  LANES = 16 / PARTS       /* independent tallies, for the compiler to put in vectors */
};

/* Where one of `parts` nearly equal parts begins. They are whole cache lines. */
static int64_t part_start(int64_t n, int parts, int part) {
  const int64_t lines = n / 16;
  return part == parts ? n : 16 * (lines / parts * part + MIN(part, lines % parts));
}

C_ACC_FUNCTION void change_each(int change, element alpha, const void *x, element *y, int64_t first,
                                int64_t end, int64_t incx, int64_t incy) {
  for (int64_t i = first; i < end; ++i) {
    const element value = changed(change, alpha, x, i * incx, &y[i * incy]);
    for (int p = 0; p < PARTS; ++p) y[i * incy].part[p] = value.part[p];
  }
}

static void change_part(const struct change_job *job, element alpha, int64_t first, int64_t end) {
  if (job->incx > 1 || job->incy > 1) {
    change_each(job->change, alpha, job->x, job->y, first, end, job->incx, job->incy);
    return;
  }
#define CHANGE(which)                                                                              \
  if (job->change == (which)) change_each(which, alpha, job->x, job->y, first, end, 1, 1);
  FOR_EACH_CHANGE(CHANGE)
}

static void run_change(void *data) {
  const struct change_job *job = data;
  element alpha;
  memcpy(&alpha, job->alpha_on_device ? job->alpha_on_device : &job->alpha, sizeof alpha);
  const int threads = threads_enter((double)job->n * ELEMENT_BYTES / SHARE_BYTES);
#pragma omp parallel for num_threads(threads) if (threads > 1)
  for (int part = 0; part < threads; ++part)
    change_part(job, alpha, part_start(job->n, threads, part),
                part_start(job->n, threads, part + 1));
  threads_leave();
}

typedef accumulator lanes[TALLY_PARTS][LANES];

C_ACC_FUNCTION tally lane_tally(lanes found, int lane) {
  return (tally){{found[0][lane], found[1][lane], found[2][lane]}};
}

C_ACC_FUNCTION void lane_set(lanes found, int lane, tally value) {
  for (int p = 0; p < TALLY_PARTS; ++p) found[p][lane] = value.part[p];
}

/* Adds `rounds` times `width` elements, each to the lane of its place in the round. */
C_ACC_FUNCTION void add_rounds(int reduction, lanes found, const element *restrict x,
                               const element *restrict y, int64_t rounds, int width, int64_t incx,
                               int64_t incy) {
  for (int64_t first = 0; first < rounds * LANES; first += LANES) {
#pragma GCC unroll 1 /* so that it is still a loop when the compiler looks for vectors */
    for (int lane = 0; lane < width; ++lane) {
      element from_x, from_y;
      for (int p = 0; p < PARTS; ++p) {
        from_x.part[p] = x[(first + lane) * incx].part[p];
        from_y.part[p] = y[(first + lane) * incy].part[p];
      }
      lane_set(found, lane, tally_add(reduction, lane_tally(found, lane), from_x, from_y));
    }
  }
}

static tally reduce_part(const struct reduction_job *job, int64_t first, int64_t end) {
  const int reduction = job->reduction;
  if (first == end) return tally_of_nothing(reduction);
  const int64_t incx = job->incx, incy = job->y ? job->incy : incx, rounds = (end - first) / LANES;
  const element *x = (const element *)job->x + first * incx;
  const element *y = job->y ? (const element *)job->y + first * incy : x;
  lanes found;
  for (int lane = 0; lane < LANES; ++lane) lane_set(found, lane, tally_of_nothing(reduction));
#define REDUCE(which)                                                                              \
  if (reduction == (which) && incx == 1 && incy == 1)                                              \
    add_rounds(which, found, x, y, rounds, LANES, 1, 1);
  FOR_EACH_REDUCTION(REDUCE)
  if (incx > 1 || incy > 1) add_rounds(reduction, found, x, y, rounds, LANES, incx, incy);
  const int64_t done = rounds * LANES;
  if (first + done < end)
    add_rounds(reduction, found, x + done * incx, y + done * incy, 1, (int)(end - first - done),
               incx, incy);

  tally joined = lane_tally(found, 0);
  for (int lane = 1; lane < LANES; ++lane)
    joined = tally_join(reduction, joined, lane_tally(found, lane));
  return joined;
}

static void run_reduction(void *data) {
  const struct reduction_job *job = data;
  tally *tallies = job->tallies;
  const int parts = host_count_tallies(job->n);
  const int threads = threads_enter((double)job->n * ELEMENT_BYTES / SHARE_BYTES);
#pragma omp parallel for schedule(static) num_threads(threads) if (threads > 1)
  for (int part = 0; part < parts; ++part)
    tallies[part] =
        reduce_part(job, part_start(job->n, parts, part), part_start(job->n, parts, part + 1));
  (void)threads;
  threads_leave();
  for (int step = 1; step < parts; step *= 2)
    for (int i = 0; i + step < parts; i += 2 * step)
      tallies[i] = tally_join(job->reduction, tallies[i], tallies[i + step]);
  tally_store_result(job->reduction, tallies[0], job->result);
}

const struct host_loops HOST_LOOPS = {run_change, run_reduction};
