#include "architectures.h"

#include <dlfcn.h>
#include <hip/hip_version.h>
#include <pthread.h>
#include <string.h>

/* The code object manager is the compiler behind hipRTC. Its functions return 0 on success. */
#if HIP_VERSION_MAJOR > 6 || (HIP_VERSION_MAJOR == 6 && HIP_VERSION_MINOR >= 4)
#  define MANAGER "libamd_comgr.so.3"
#else
#  define MANAGER "libamd_comgr.so.2"
#endif

static int (*count_targets)(size_t *count);
static int (*name_target)(size_t index, const char **name);

static void load_manager(void) {
  void *manager = dlopen(MANAGER, RTLD_LAZY | RTLD_LOCAL);
  if (!manager) return;
  *(void **)&count_targets = dlsym(manager, "amd_comgr_get_isa_count");
  *(void **)&name_target = dlsym(manager, "amd_comgr_get_isa_name");
}

bool architecture_is_known(const char *architecture) {
  static const char triple[] = "amdgcn-amd-amdhsa--";
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load_manager);
  size_t count = 0;
  if (!count_targets || !name_target || count_targets(&count) != 0)
    return true; /* only hipRTC can tell */
  const size_t length = strcspn(architecture, ":");
  for (size_t i = 0; i < count; ++i) {
    const char *name = NULL;
    if (name_target(i, &name) == 0 && strlen(name) == strlen(triple) + length &&
        strncmp(name + strlen(triple), architecture, length) == 0)
      return true;
  }
  return false;
}
