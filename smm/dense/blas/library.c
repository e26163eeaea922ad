#include "library.h"

#include "common/status.h"
#include "smm/base/settings.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

struct search {
  const char *neighbour;
  char path[PATH_MAX];
  size_t folder_length; /* with its slash; 0 until the neighbour is found */
};

static int note_folder(struct dl_phdr_info *loaded, size_t size, void *opaque) {
  (void)size;
  struct search *search = opaque;
  const char *slash = strrchr(loaded->dlpi_name, '/');
  if (!slash || strncmp(slash + 1, search->neighbour, strlen(search->neighbour)) != 0) return 0;
  snprintf(search->path, sizeof search->path, "%s", loaded->dlpi_name);
  search->folder_length = (size_t)(slash + 1 - loaded->dlpi_name);
  return 1;
}

static void *open_first(const char *const *names, struct search *folder, int flags) {
  void *library = NULL;
  for (; *names && !library; ++names) {
    snprintf(folder->path + folder->folder_length, sizeof folder->path - folder->folder_length,
             "%s", *names);
    library = dlopen(folder->path, RTLD_LAZY | RTLD_LOCAL | flags);
  }
  return library;
}

c_acc_status library_open(const char *const *names, const char *neighbour, void **library) {
  if (*settings.blas_path) {
    *library = dlopen(settings.blas_path, RTLD_LAZY | RTLD_LOCAL);
    return *library ? C_ACC_SUCCESS : FAIL(C_ACC_ERROR_UNAVAILABLE, "%s", dlerror());
  }
  struct search search = {.neighbour = neighbour};
  *library = open_first(names, &search, RTLD_NOLOAD);
  if (!*library && neighbour && dl_iterate_phdr(note_folder, &search))
    *library = open_first(names, &search, 0);
  search.folder_length = 0;
  if (!*library) *library = open_first(names, &search, 0);
  if (*library) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_UNAVAILABLE, "neither %s nor an alternative can be loaded", *names);
}

c_acc_status library_function(void *library, const char *name, void *function) {
  void *address = dlsym(library, name);
  memcpy(function, &address, sizeof address);
  return address ? C_ACC_SUCCESS : FAIL(C_ACC_ERROR_UNAVAILABLE, "the library has no %s", name);
}
