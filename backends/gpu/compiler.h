/* The vendor's run-time compiler. It needs neither a driver nor a device. */
#ifndef GPU_COMPILER_H
#define GPU_COMPILER_H

#include "c_acc.h"

#include <stdbool.h>

struct compiler_target {
  char option[288];         /* the compiler's option that selects the architecture */
  const char *extra_option; /* or NULL */
  bool is_virtual;          /* the driver must still translate the result */
};

/* Each vendor defines these two. */
void compiler_name(char *name, size_t capacity);
c_acc_status compiler_target_of(const char *architecture, struct compiler_target *target);

/* Fails with a message that names the compiler, the architecture, and what to build c_acc with. */
c_acc_status compiler_refuse(const char *architecture, const char *remedy);

/* Changes with each build of the compiler, which its version may not. */
uint64_t compiler_identity(void);

/* As kernel_compile in c_acc_backend.h. */
c_acc_status compiler_run(const char *architecture, const char *text, const char *const *options,
                          void **binary, size_t *bytes);

#endif
