#include "kernel_source.h"

extern const struct kernel_file smm_kernel_files[];

void constants_start(struct constants *constants, c_smm_type type, bool has_wide_offsets,
                     int threads) {
  constants->length = 0;
  define_element(constants, type);
  define_word(constants, "OFFSET", has_wide_offsets ? "c_acc_int64" : "int");
  define(constants, "THREADS", threads);
}

c_acc_status kernel_source_text(struct constants *constants, const char *file, const char **text) {
  return constants_include(constants, "smm/kernels", file, smm_kernel_files, text);
}
