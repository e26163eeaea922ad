#include "kernel_source.h"

#include "common/arithmetic.h"
#include "common/kernel_text.h"

#include <stdarg.h>
#include <stdio.h>

extern const struct kernel_file smm_kernel_files[];

C_ACC_PRINTF(2, 3) static void append(struct constants *constants, const char *format, ...) {
  const size_t room = sizeof constants->text - constants->length;
  va_list values;
  va_start(values, format);
  const int length = vsnprintf(constants->text + constants->length, room, format, values);
  va_end(values);
  constants->length += MIN((size_t)length, room - 1);
}

void define(struct constants *constants, const char *name, int value) {
  append(constants, "#define %s %d\n", name, value);
}

void define_word(struct constants *constants, const char *name, const char *word) {
  append(constants, "#define %s %s\n", name, word);
}

void constants_start(struct constants *constants, c_smm_type type, bool has_wide_offsets,
                     int threads) {
  constants->length = 0;
  define_word(constants, "REAL", type_is_single(type) ? "float" : "double");
  define(constants, "REAL_BYTES", type_real_bytes(type));
  define(constants, "PARTS", type_parts(type));
  define_word(constants, "OFFSET", has_wide_offsets ? "c_acc_int64" : "int");
  define(constants, "THREADS", threads);
}

c_acc_status kernel_source_text(struct constants *constants, const char *file, const char **text) {
  append(constants, "#include \"smm/kernels/%s\"\n", file);
  char *resolved = NULL;
  const c_acc_status status = kernel_text_resolve(constants->text, smm_kernel_files, &resolved);
  *text = resolved;
  return status;
}
