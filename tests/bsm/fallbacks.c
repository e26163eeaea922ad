#include "fallbacks.h"

#include "tests/support.h"

#include <stdatomic.h>
#include <stdio.h>

static atomic_int fallbacks;

/* The libraries call this in place of the core's. A fallback is printed at any verbosity. */
C_ACC_API void c_acc_log(int level, const char *format, ...) {
  const char *verbosity = getenv("C_ACC_VERBOSE");
  const bool is_fallback = strstr(format, "a product falls back");
  fallbacks += is_fallback;
  if (!is_fallback && (!verbosity || strtol(verbosity, NULL, 10) < level)) return;
  char line[4096];
  va_list values;
  va_start(values, format);
  vsnprintf(line, sizeof line, format, values);
  va_end(values);
  fprintf(stderr, "c_acc: %s\n", line);
}

int take_fallbacks(void) { return atomic_exchange(&fallbacks, 0); }
