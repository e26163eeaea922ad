#include "tour.h"

#include "c_bsm.h"
#include "tests/sample.h"
#include "tour_parts.h"

#include <time.h>
#ifdef _OPENMP
#  include <omp.h>
#endif

static void init(void) { OK(c_bsm_init()); }

static void finalize(void) { OK(c_bsm_finalize()); }

static void multiply(void) { check_recipe((struct recipe){23, 23, 23, .count = 400}); }

/* OpenCL says that a division by zero must not end the program. */
static void compile(void) {
  static const char text[] =
      "C_ACC_KERNEL void divide(C_ACC_GLOBAL int *x, int y) { *x = NUMBER / y; }";
  const c_acc_device_info device = selected_device();
  if (!*device.compiler) return;
  char options[64];
  snprintf(options, sizeof options, "-DNUMBER=%d", (int)(time(NULL) ^ clock()));
  const c_acc_kernel_source source = {sizeof source, text, "divide", .options = options};
  const int divisor = strcmp(device.backend, "opencl") != 0;
  void *number = new_memory(C_ACC_MEMORY_DEVICE, sizeof(int));
  c_acc_kernel kernel = NULL;
  OK(c_acc_kernel_create(C_ACC_SELECTED, &source, &kernel));
  OK(c_acc_kernel_launch(kernel, &(c_acc_grid){.groups = {1}},
                         (c_acc_argument[]){{number, 0}, {&divisor, sizeof divisor}}, 2, NULL));
  OK(c_acc_kernel_destroy(kernel));
  OK(c_acc_memory_free(number, NULL));
}

static void visit_all(void) {
  visit_core();
  visit_stacks();
  visit_matrices();
}

static void describe_openmp(FILE *output) {
#ifdef _OPENMP
  omp_sched_t schedule;
  int threads = 0, chunk = 0;
#  pragma omp parallel reduction(+ : threads)
  ++threads;
  omp_get_schedule(&schedule, &chunk);
  fprintf(output, "OpenMP: %d threads, dynamic %d, %d levels, schedule %d %d, binding %d\n",
          threads, omp_get_dynamic(), omp_get_max_active_levels(), schedule, chunk,
          omp_get_proc_bind());
#endif
  (void)output;
}

C_ACC_API const struct tour guest_tour = {choose_backend, init,      finalize,       multiply,
                                          compile,        visit_all, describe_openmp};
