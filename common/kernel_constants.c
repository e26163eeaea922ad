#include "kernel_constants.h"

#include "arithmetic.h"

#include <stdarg.h>
#include <stdio.h>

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

void define_element(struct constants *constants, c_smm_type type) {
  define_word(constants, "REAL", type_is_single(type) ? "float" : "double");
  define(constants, "REAL_BYTES", type_real_bytes(type));
  define(constants, "PARTS", type_parts(type));
}

c_acc_status constants_include(struct constants *constants, const char *folder, const char *file,
                               const struct kernel_file *files, const char **text) {
  append(constants, "#include \"%s/%s\"\n", folder, file);
  char *resolved = NULL;
  const c_acc_status status = kernel_text_resolve(constants->text, files, &resolved);
  *text = resolved;
  return status;
}
