#include "cache_key.h"

#include "acc/base/settings.h"
#include "acc/runtime/plugin.h"
#include "common/arithmetic.h"
#include "common/build_identity.h"
#include "common/kernel_text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool cache_key_misses_files(const char *text, const char *options) {
  static const char *const readers[] = {"-include", "-imacros", "-options-file", "-optf", "@"};
  for (size_t i = 0; i < COUNT_OF(readers); ++i)
    if (strstr(options, readers[i])) return true;
  return kernel_text_has_include(text); /* the core has replaced those of its own headers */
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
