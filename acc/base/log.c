#include "c_acc.h"
#include "settings.h"

#include <stdarg.h>
#include <stdio.h>

void c_acc_log(int level, const char *format, ...) {
  if (!format || settings.verbosity < level) return;
  va_list values;
  va_start(values, format);
  flockfile(stderr);
  fputs("c_acc: ", stderr);
  vfprintf(stderr, format, values);
  fputc('\n', stderr);
  funlockfile(stderr);
  va_end(values);
}
