#include "cache_key.h"

#include "acc/base/settings.h"
#include "acc/runtime/plugin.h"
#include "common/arithmetic.h"
#include "common/build_identity.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The core has replaced the includes of its own headers already. */
static bool has_include(const char *text) {
  for (const char *line = text; line; line = strchr(line, '\n')) {
    line += strspn(line, " \t\r\n");
    if (*line == '#' &&
        strncmp(line + 1 + strspn(line + 1, " \t"), "include", strlen("include")) == 0)
      return true;
  }
  return false;
}

bool cache_key_misses_files(const char *text, const char *options) {
  static const char *const readers[] = {"-include", "-imacros", "-options-file", "-optf", "@"};
  for (size_t i = 0; i < COUNT_OF(readers); ++i)
    if (strstr(options, readers[i])) return true;
  return has_include(text);
}

char *cache_key_of(const c_acc_device_info *device, const char *text, const char *options) {
  char *key = NULL;
  /* A plugin adds options of its own, and may rewrite the text. */
  const uint64_t plugin = build_identity((uintptr_t)backend.kernel_compile);
  return asprintf(&key, "%s %" PRIx64 " %" PRIx64 "\n%s\n%s\n%zu:%s\n%s", device->backend, plugin,
                  settings.compiler_variables, device->compiler, device->architecture,
                  strlen(options), options, text) < 0
             ? NULL
             : key;
}
