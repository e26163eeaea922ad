/* Defines one function of launch.h. The includer defines its name as HOST_LAUNCH, and the type as
 * for element.h. */
#include "launch.h"

#include "common/arithmetic.h"

#include <math.h>

/* The prelude that a plugin would give the kernels. */
#define C_ACC_KERNEL static inline
#define C_ACC_FUNCTION static inline __attribute__((always_inline))
#define C_ACC_GLOBAL
#define C_ACC_LOCAL
#define C_ACC_SHARED
#define C_ACC_BOUNDS(threads, groups)
#define C_ACC_HAS_DOUBLE 1
#define C_ACC_HAS_ATOMIC_DOUBLE 0
#define C_ACC_PTX 0
#define IS_ON_HOST 1

typedef int64_t c_acc_int64;
typedef uint64_t c_acc_uint64;

static _Thread_local struct { int index[2], count[2]; } running;

#define c_acc_thread_index(axis) 0
#define c_acc_thread_count(axis) 1
#define c_acc_group_index(axis) running.index[axis]
#define c_acc_group_count(axis) running.count[axis]
#define c_acc_global_index(axis) ((c_acc_int64)running.index[axis])
#define c_acc_barrier() ((void)0)
#define c_acc_atomic_add_float(sum, value) (*(sum) += (value))

#include "bsm/kernels/combine.cl"
#include "bsm/kernels/gather.cl"
#include "bsm/kernels/links.cl"
#include "bsm/kernels/reduce.cl"
#include "bsm/kernels/routes.cl"

/* An argument that is an array, or a value. */
#define A(place) ((void *)arguments[place].value)
#define V(type, place) (*(const type *)arguments[place].value)
#define FIRST_FIVE A(0), A(1), A(2), A(3), A(4)
#define FIRST_EIGHT FIRST_FIVE, A(5), A(6), A(7)

/* The kernels get `team_threads` as the constant 1, so that the compiler can simplify them. */
static void run_group(enum kernel kernel, const c_acc_argument *arguments) {
  switch (kernel) {
  case KERNEL_LINK_BLOCKS:
    bsm_link_blocks(FIRST_EIGHT, A(8), A(9), V(int, 10), V(int, 11), V(int, 12), V(int, 13),
                    V(int, 14));
    break;
  case KERNEL_LIST_OVERLAPS:
    bsm_list_overlaps(FIRST_EIGHT, A(8), A(9), V(int, 10), V(int, 11), V(int, 12));
    break;
  case KERNEL_SCREEN:
    bsm_screen(FIRST_EIGHT, V(element, 8), V(element, 9), V(double, 10), V(double, 11), V(int, 12),
               1);
    break;
  case KERNEL_COMBINE:
    bsm_combine(FIRST_EIGHT, A(8), A(9), A(10), V(element, 11), V(element, 12), V(int, 13), 1);
    break;
  case KERNEL_SCALE: bsm_scale(A(0), V(element, 1), V(int64_t, 2)); break;
  case KERNEL_CONVERT: bsm_convert(A(0), A(1), V(int64_t, 2), V(int, 3), V(int, 4)); break;
  case KERNEL_CHANGE_DIAGONAL:
    bsm_change_diagonal(FIRST_FIVE, V(element, 5), V(int, 6), V(int, 7), 1);
    break;
  case KERNEL_MOVE_OVERLAPS:
    bsm_move_overlaps(FIRST_EIGHT, A(8), A(9), A(10), A(11), A(12), A(13), V(int, 14), 1);
    break;
  case KERNEL_REDUCE:
    bsm_reduce(FIRST_EIGHT, A(8), V(double, 9), V(int, 10), V(int, 11), V(int, 12), V(int, 13), 1);
    break;
  case KERNEL_SUM_DIAGONAL: bsm_sum_diagonal(FIRST_FIVE, A(5), V(int, 6), 1); break;
  case KERNEL_BLOCK_NORMS: bsm_block_norms(FIRST_FIVE, A(5), A(6), V(int, 7), 1); break;
  case KERNEL_SUM_ROWS:
    bsm_sum_rows(FIRST_EIGHT, A(8), A(9), A(10), A(11), V(element, 12), V(element, 13),
                 V(int64_t, 14), V(int64_t, 15), V(int64_t, 16), V(int, 17), V(int, 18), V(int, 19),
                 1);
    break;
  case KERNEL_ROUTE: bsm_route(FIRST_FIVE, A(5), A(6), V(routing, 7), V(int, 8)); break;
  case KERNEL_LINE_UP: bsm_line_up(FIRST_EIGHT, A(8), A(9), V(int, 10)); break;
  case KERNEL_PICK: bsm_pick(A(0), A(1), V(int, 2)); break;
  case KERNEL_MARK: bsm_mark(FIRST_FIVE, V(double, 5), V(int, 6)); break;
  case KERNEL_SELECT:
    bsm_select(FIRST_EIGHT, A(8), A(9), A(10), V(routing, 11), V(double, 12), V(int, 13),
               V(int, 14), 1);
    break;
  case KERNEL_RENUMBER: bsm_renumber(A(0), A(1), A(2), V(int, 3), V(int, 4), V(int, 5)); break;
  case KERNEL_PLACE_OFFSETS: bsm_place_offsets(A(0), A(1), A(2), A(3), V(int, 4)); break;
  case KERNEL_GATHER: bsm_gather(FIRST_EIGHT, A(8), V(int64_t, 9), V(int, 10), 1); break;
  default: break; /* the other kernels need groups of many threads */
  }
}

void HOST_LAUNCH(enum kernel kernel, c_acc_grid grid, const c_acc_argument *arguments,
                 int threads) {
  const int64_t width = grid.groups[0], height = MAX(1, grid.groups[1]);
  const int64_t chunk = 1 + width / (32 * (int64_t)threads), chunks = DIVIDE_UP(width, chunk);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (int64_t at = 0; at < chunks * height; ++at) {
    const int64_t first = at % chunks * chunk, end = MIN(first + chunk, width);
    running.count[0] = (int)width;
    running.count[1] = (int)height;
    running.index[1] = (int)(at / chunks);
    for (running.index[0] = (int)first; running.index[0] < end; ++running.index[0])
      run_group(kernel, arguments);
  }
}
