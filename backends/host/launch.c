/* A launch is a list of items, each a group or, if the kernel has no barrier, one row of a group.
 * They are in the order of the global indices, which is that of memory for most kernels. Each
 * worker owns an equal part of the list, the same in each launch, so that it finds its data in its
 * own cache and NUMA node. When it is done, it helps the others. */
#include "launch.h"

#include "../plugin.h"
#include "common/arithmetic.h"
#include "common/host/threads.h"
#include "fibers.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { TURNS = 16 }; /* a part is taken in this many pieces, so that others can help with it */

struct worker {
  alignas(C_ACC_WORK_ALIGNMENT) _Atomic uint64_t next_item;
  uint64_t end_item;
  void *work;
  struct fibers *fibers;
};

struct launch {
  const struct c_acc_compiled *kernel;
  const void *const *arguments;
  struct c_acc_place place;
  int rows[3]; /* the items that one group makes along each axis; 1 unless rows are items */
  uint64_t items_per_turn;
  int worker_count;
  struct worker *workers;
};

/* Returns the item after those that it has run, which lie on one line along x. */
static uint64_t run_line(const struct launch *launch, const struct worker *worker, uint64_t item,
                         uint64_t end) {
  struct c_acc_place place = launch->place;
  const uint64_t line = item / place.groups[0],
                 height = (uint64_t)place.groups[1] * launch->rows[1];
  const int y = (int)(line % height), z = (int)(line / height);
  place.group[0] = (int)(item % place.groups[0]);
  place.group[1] = y / launch->rows[1];
  place.group[2] = z / launch->rows[2];
  place.row = z % launch->rows[2] * launch->rows[1] + y % launch->rows[1];
  const int count = (int)MIN(end - item, (uint64_t)(place.groups[0] - place.group[0]));
  if (worker->fibers)
    fibers_run(worker->fibers, launch->kernel, &place, place.group[0] + count, launch->arguments);
  else
    launch->kernel->run(&place, place.group[0] + count, launch->arguments, worker->work);
  return item + count;
}

static void work(const struct launch *launch, int self) {
  for (int i = 0; i < launch->worker_count; ++i) {
    struct worker *owner = &launch->workers[(self + i) % launch->worker_count];
    while (owner->next_item < owner->end_item) {
      uint64_t item = atomic_fetch_add(&owner->next_item, launch->items_per_turn);
      const uint64_t end = MIN(item + launch->items_per_turn, owner->end_item);
      while (item < end) item = run_line(launch, &launch->workers[self], item, end);
    }
  }
}

static c_acc_status run_all(struct launch *launch, uint64_t items) {
  const struct c_acc_compiled *kernel = launch->kernel;
  const int *threads = launch->place.threads, count = launch->worker_count;
  char *memory =
      malloc(count * (sizeof(struct worker) + kernel->work_bytes + C_ACC_WORK_ALIGNMENT) +
             C_ACC_WORK_ALIGNMENT);
  if (!memory) return FAIL_NO_HOST_MEMORY();
  launch->workers = (struct worker *)(memory + -(uintptr_t)memory % C_ACC_WORK_ALIGNMENT);
  const size_t work_bytes =
      DIVIDE_UP(kernel->work_bytes, C_ACC_WORK_ALIGNMENT) * C_ACC_WORK_ALIGNMENT;
  const uint64_t part = DIVIDE_UP(items, count);
  /* Without barriers, a turn has at least the groups that can be joined into one long row. */
  const uint64_t least = kernel->method == C_ACC_RUNS_ROWS ? C_ACC_MOST_THREADS / threads[0] : 1;
  launch->items_per_turn = DIVIDE_UP(part, TURNS * least) * least;

  bool is_ready = true;
  for (int i = 0; i < count; ++i) {
    struct worker *worker = &launch->workers[i];
    *worker = (struct worker){i * part, MIN((i + 1) * part, items),
                              .work = (char *)(launch->workers + count) + i * work_bytes};
    if (kernel->method != C_ACC_RUNS_FIBER) continue;
    worker->fibers = fibers_create(threads[0] * threads[1] * threads[2]);
    is_ready &= worker->fibers != NULL;
  }
  if (is_ready && count == 1) {
    work(launch, 0);
  } else if (is_ready) {
#pragma omp parallel for num_threads(count) schedule(static, 1)
    for (int i = 0; i < count; ++i) work(launch, i);
  }
  for (int i = 0; i < count; ++i) fibers_destroy(launch->workers[i].fibers);
  free(memory);
  return is_ready ? C_ACC_SUCCESS : FAIL_NO_HOST_MEMORY();
}

c_acc_status launch_on_threads(const struct c_acc_compiled *kernel, const c_acc_grid *grid,
                               const void *const *arguments) {
  struct launch launch = {kernel, .arguments = arguments};
  uint64_t items = 1;
  for (int axis = 0; axis < 3; ++axis) {
    launch.place.groups[axis] = (int)grid->groups[axis];
    launch.place.threads[axis] = (int)grid->threads[axis];
    launch.rows[axis] =
        axis > 0 && kernel->method == C_ACC_RUNS_ROWS ? (int)grid->threads[axis] : 1;
    if (__builtin_mul_overflow(items, (uint64_t)grid->groups[axis] * launch.rows[axis], &items))
      return FAIL(C_ACC_ERROR_ARGUMENT, "the grid has more than 2^64 rows of threads");
  }
  launch.place.is_wide = (uint64_t)grid->groups[0] * grid->threads[0] > INT32_MAX;
  launch.worker_count = threads_enter((double)items);
  const c_acc_status status = run_all(&launch, items);
  threads_leave();
  return status;
}
