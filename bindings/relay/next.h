#ifndef RELAY_NEXT_H
#define RELAY_NEXT_H

#include <dlfcn.h>

/* The definition of a function that this library's own hides, or NULL. `caller` is an address in
 * the code that has called it. If a program has loaded that code privately, as Python does, its
 * names are first made visible to this library. */
static inline void *next_definition(const char *name, const void *caller) {
  Dl_info info;
  if (!dlsym(RTLD_NEXT, name) && dladdr(caller, &info))
    dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
  return dlsym(RTLD_NEXT, name);
}

#endif
