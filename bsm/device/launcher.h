/* A call's access to the kernels, which are compiled on first use and kept until finalize. */
#ifndef BSM_LAUNCHER_H
#define BSM_LAUNCHER_H

#include "bsm/base/call.h"
#include "common/arithmetic.h"
#include "kernel_list.h"

enum { MAX_TOTALS = 8 };

struct launcher {
  struct call *call;
  struct kernel_variant variant;
  c_acc_kernel kernels[KERNEL_COUNT];
  int64_t *totals, *pinned_totals; /* MAX_TOTALS each, by which results reach the host */
};

c_acc_status launcher_begin(struct call *call, c_smm_type type, struct launcher *launcher);

/* Makes the kernels in the set ready, compiling several at once. Without this, a kernel is compiled
 * when it is first launched. */
c_acc_status launcher_prepare(struct launcher *launcher, kernel_set wanted);

/* Destroys the kernels of all calls. */
c_acc_status launchers_clear(void);

c_acc_status launch(struct launcher *launcher, enum kernel kernel, c_acc_grid grid,
                    const c_acc_argument *arguments, int count);

#define LAUNCH(launcher, kernel, grid, ...)                                                        \
  launch((launcher), (kernel), (grid), (c_acc_argument[]){__VA_ARGS__},                            \
         COUNT_OF(((c_acc_argument[]){__VA_ARGS__})))

/* The pointer is not const, since the kernel may write through it. */
static inline c_acc_argument array_argument(void *pointer) { return (c_acc_argument){pointer, 0}; }

/* The arguments of LAUNCH. */
#define ARRAY(pointer) array_argument((void *)(pointer))
#define VALUE(variable) ((c_acc_argument){&(variable), sizeof(variable)})
#define INT(number) VALUE((int){(int)(number)})
#define INT64(number) VALUE((int64_t){(number)})
#define ELEMENT(launcher, scalar)                                                                  \
  ((c_acc_argument){&(scalar), (size_t)type_bytes((launcher)->variant.type)})
#define MAGNITUDE(launcher, number)                                                                \
  (launcher_has_double(launcher) ? VALUE((double){(number)}) : VALUE((float){(float)(number)}))

static inline bool launcher_has_double(const struct launcher *launcher) {
  return launcher->call->info.features & C_ACC_FEATURE_DOUBLE;
}

static inline size_t magnitude_bytes(const struct launcher *launcher) {
  return launcher_has_double(launcher) ? sizeof(double) : sizeof(float);
}

/* Points `pointer` at device memory for so many of the kernels' `magnitude`. */
c_acc_status allocate_magnitudes(struct launcher *launcher, int64_t count, void **pointer);

static inline c_acc_grid group_each(int64_t items, int threads) {
  return (c_acc_grid){{(uint32_t)items}, {(uint32_t)threads}};
}

static inline c_acc_grid thread_each(int64_t items) {
  return group_each(DIVIDE_UP(items, GROUP_THREADS), GROUP_THREADS);
}

/* Blocks until the stream is done, and gives the first `count` of launcher->totals. */
c_acc_status read_totals(struct launcher *launcher, int count, const int64_t **totals);

#endif
