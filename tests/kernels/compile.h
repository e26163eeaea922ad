/* A vendor's compiler with the plugin's own prelude, for a device that need not be there. */
#ifndef TESTS_KERNELS_COMPILE_H
#define TESTS_KERNELS_COMPILE_H

#include "common/target.h"
#include "tests/support.h"

/* A typical device of that architecture, such as sm_90 or gfx90a. */
c_acc_device_info device_of(const char *architecture);
struct target target_for(const char *architecture);

/* The source may have one option. */
c_acc_status compile_source(const char *architecture, const c_acc_kernel_source *source);

static inline c_acc_status compile_text(const char *architecture, const char *text) {
  return compile_source(architecture, &(c_acc_kernel_source){.text = text});
}

/* Compiles the kernels of libc_bsm, and returns the count of failed tests. */
int test_matrix_kernels(char *architecture);

#endif
