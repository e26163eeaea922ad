#include "launcher.h"

#include "common/status.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Each kernel has a list of its variants, which only ever grows at the front. Two threads may add
 * the same variant; the core compiles it once. */
static struct compiled {
  struct compiled *next;
  int device;
  struct kernel_variant variant;
  c_acc_kernel kernel;
} * _Atomic compiled[KERNEL_COUNT];

static bool find(struct launcher *launcher, enum kernel kernel) {
  const struct kernel_variant variant = variant_for(kernel, &launcher->variant);
  for (const struct compiled *at = compiled[kernel]; at && !launcher->kernels[kernel];
       at = at->next)
    if (at->device == launcher->call->device && memcmp(&at->variant, &variant, sizeof variant) == 0)
      launcher->kernels[kernel] = at->kernel;
  return launcher->kernels[kernel];
}

static c_acc_status compile(struct launcher *launcher, enum kernel kernel) {
  struct compiled *made = malloc(sizeof *made);
  if (!made) return FAIL_NO_HOST_MEMORY();
  *made = (struct compiled){.device = launcher->call->device,
                            .variant = variant_for(kernel, &launcher->variant)};
  c_acc_kernel_source source = {0};
  c_acc_status status = kernel_source_of(kernel, &made->variant, &source);
  if (status == C_ACC_SUCCESS) status = c_acc_kernel_create(made->device, &source, &made->kernel);
  free((char *)source.text);
  if (status != C_ACC_SUCCESS) {
    free(made);
    return status;
  }
  launcher->kernels[kernel] = made->kernel;
  made->next = compiled[kernel];
  while (!atomic_compare_exchange_weak(&compiled[kernel], &made->next, made)) continue;
  return C_ACC_SUCCESS;
}

static c_acc_status get(struct launcher *launcher, enum kernel kernel) {
  return launcher->kernels[kernel] || find(launcher, kernel) ? C_ACC_SUCCESS
                                                             : compile(launcher, kernel);
}

struct compilation {
  struct launcher *launcher;
  enum kernel kernel;
  pthread_t thread;
};

static void *run_compilation(void *context) {
  const struct compilation *compilation = context;
  compile(compilation->launcher, compilation->kernel);
  return NULL;
}

/* A kernel that fails here, or gets no thread, stays missing. The caller then compiles it itself,
 * and so gets the error message, which belongs to a thread. */
static void compile_at_once(struct launcher *launcher, kernel_set missing) {
  struct compilation compilations[KERNEL_COUNT];
  int count = 0;
  sigset_t all, callers; /* the client's signals are not for these threads */
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &callers);
  for (enum kernel kernel = 0; kernel < KERNEL_COUNT; ++kernel) {
    if (!(missing >> kernel & 1)) continue;
    struct compilation *next = &compilations[count];
    *next = (struct compilation){.launcher = launcher, .kernel = kernel};
    count += pthread_create(&next->thread, NULL, run_compilation, next) == 0;
  }
  pthread_sigmask(SIG_SETMASK, &callers, NULL);
  while (count--) pthread_join(compilations[count].thread, NULL);
}

c_acc_status launcher_prepare(struct launcher *launcher, kernel_set wanted) {
  kernel_set missing = 0;
  for (enum kernel kernel = 0; kernel < KERNEL_COUNT; ++kernel)
    if ((wanted >> kernel & 1) && !find(launcher, kernel)) missing |= (kernel_set)1 << kernel;
  if (missing & (missing - 1)) compile_at_once(launcher, missing);
  for (enum kernel kernel = 0; missing >> kernel; ++kernel)
    if (missing >> kernel & 1) TRY(get(launcher, kernel));
  return C_ACC_SUCCESS;
}

c_acc_status launchers_clear(void) {
  c_acc_status result = C_ACC_SUCCESS;
  for (enum kernel kernel = 0; kernel < KERNEL_COUNT; ++kernel) {
    for (struct compiled *at = atomic_exchange(&compiled[kernel], NULL), *next; at; at = next) {
      next = at->next;
      const c_acc_status status = c_acc_kernel_destroy(at->kernel);
      if (status != C_ACC_SUCCESS) result = status;
      free(at);
    }
  }
  return result;
}

c_acc_status launcher_begin(struct call *call, c_smm_type type, struct launcher *launcher) {
  const int wide_threads = call->info.kind == C_ACC_DEVICE_GPU ? 1024 : GROUP_THREADS;
  *launcher =
      (struct launcher){.call = call,
                        .variant.type = type,
                        .variant.wide_threads = MIN(wide_threads, call->info.group_threads)};
  if (call->info.group_threads < GROUP_THREADS)
    return FAIL(C_ACC_ERROR_UNSUPPORTED, "%s allows %d threads in a group, and c_bsm needs %d",
                call->info.name, call->info.group_threads, GROUP_THREADS);
  TRY(ALLOCATE(call, launcher->totals, MAX_TOTALS));
  return ALLOCATE_ON_HOST(call, launcher->pinned_totals, MAX_TOTALS);
}

c_acc_status launch(struct launcher *launcher, enum kernel kernel, c_acc_grid grid,
                    const c_acc_argument *arguments, int count) {
  if (!grid.groups[0]) return C_ACC_SUCCESS;
  TRY(get(launcher, kernel));
  return c_acc_kernel_launch(launcher->kernels[kernel], &grid, arguments, count,
                             launcher->call->stream);
}

c_acc_status allocate_magnitudes(struct launcher *launcher, int64_t count, void **pointer) {
  return call_allocate(launcher->call, C_ACC_MEMORY_DEVICE,
                       (size_t)count * magnitude_bytes(launcher), pointer);
}

c_acc_status read_totals(struct launcher *launcher, int count, const int64_t **totals) {
  *totals = launcher->pinned_totals;
  TRY(c_acc_copy_to_host(launcher->pinned_totals, launcher->totals,
                         (size_t)count * sizeof *launcher->totals, launcher->call->stream));
  return c_acc_stream_synchronize(launcher->call->stream);
}
