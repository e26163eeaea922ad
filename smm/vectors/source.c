#include "source.h"

#include "smm/base/kernel_source.h"

int vector_threads(const struct target *target) {
  int threads = 256;
  while (threads > target->group_threads) threads /= 2;
  return threads;
}

c_acc_status vector_source(enum vector_kernel kernel, c_smm_type type, const struct target *target,
                           c_acc_kernel_source *source) {
  const bool reduces = kernel == KERNEL_REDUCE;
  *source = (c_acc_kernel_source){.size = sizeof *source,
                                  .entry = reduces ? "smm_reduce" : "smm_change",
                                  .flags = C_ACC_KERNEL_EARLY_START};
  struct constants constants;
  constants_start(&constants, type, true, vector_threads(target));
  return kernel_source_text(&constants, reduces ? "reduce.cl" : "change.cl", &source->text);
}
