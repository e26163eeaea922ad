#include "discovery.h"

#include "acc/base/error.h"
#include "acc/base/settings.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PLUGIN_PREFIX "libc_acc_backend_"
#define PLUGIN_SUFFIX ".so"
#define BUILT_IN_PREFIX "built-in:" /* stands for the folder; no real one is relative */

static char library_folder[PATH_MAX];

/* At load time: the loader's path may be relative, and the program may change directory later. */
__attribute__((constructor)) static void locate_library(void) {
  Dl_info library;
  char path[PATH_MAX];
  if (*built_in_names) return; /* a static library has no folder of its own */
  if (dladdr(library_folder, &library) && realpath(library.dli_fname, path))
    snprintf(library_folder, sizeof library_folder, "%s", dirname(path));
}

static int is_plugin(const struct dirent *file) {
  return fnmatch(PLUGIN_PREFIX "?*" PLUGIN_SUFFIX, file->d_name, 0) == 0;
}

static c_acc_status scan(const char *folder, c_acc_status (*found)(const char *, const char *)) {
  struct dirent **files = NULL;
  const int count = scandir(folder, &files, is_plugin, alphasort);
  if (count < 0 && errno == ENOMEM) return FAIL_NO_HOST_MEMORY();
  if (count < 0 && (errno == EMFILE || errno == ENFILE))
    return FAIL(C_ACC_ERROR_UNAVAILABLE, "cannot look for plugins in %s: %s", folder,
                strerror(errno));
  if (count < 0) c_acc_log(1, "cannot look for plugins in %s: %s", folder, strerror(errno));

  c_acc_status status = C_ACC_SUCCESS;
  for (int i = 0; i < count; ++i) {
    char path[PATH_MAX + NAME_MAX + 1], *name = files[i]->d_name + strlen(PLUGIN_PREFIX);
    snprintf(path, sizeof path, "%s/%s", folder, files[i]->d_name);
    name[strlen(name) - strlen(PLUGIN_SUFFIX)] = '\0';
    if (status == C_ACC_SUCCESS) status = found(name, path);
    free(files[i]);
  }
  free(files);
  return status;
}

c_acc_status discover_plugins(c_acc_status (*found)(const char *name, const char *path)) {
  char path[sizeof settings.plugin_path], *rest = NULL;
  memcpy(path, settings.plugin_path, sizeof path);
  for (char *folder = strtok_r(path, ":", &rest); folder; folder = strtok_r(NULL, ":", &rest))
    TRY(scan(folder, found));
  for (const char *const *name = built_in_names; *name; ++name) {
    snprintf(path, sizeof path, BUILT_IN_PREFIX "%s", *name);
    TRY(found(*name, path));
  }
  return *library_folder ? scan(library_folder, found) : C_ACC_SUCCESS;
}

static c_acc_status refuse_unloadable(const char *cause) {
  const bool is_too_old = strstr(cause, "undefined symbol") || strstr(cause, ": version `");
  return FAIL(C_ACC_ERROR_UNAVAILABLE, "its plugin does not load: %s%s", cause,
              is_too_old ? "; so the driver or runtime here is older than the one that it was "
                           "built for. Update that, or build c_acc with an older toolkit"
                         : "");
}

/* Plugins are never unloaded: vendors' libraries leave threads and exit handlers behind. */
static c_acc_status find_entry(const char *name, const char *path, plugin_entry **entry) {
  if (!*path)
    return FAIL(C_ACC_ERROR_UNAVAILABLE,
                "there is no " PLUGIN_PREFIX "%s" PLUGIN_SUFFIX " %s or on C_ACC_PLUGIN_PATH", name,
                *built_in_names ? "built in" : "beside libc_acc");
  for (size_t i = 0; *path != '/' && built_in_names[i]; ++i) {
    *entry = built_in_entries[i];
    if (strcmp(built_in_names[i], name) == 0) return C_ACC_SUCCESS;
  }
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!library) return refuse_unloadable(dlerror());
  *(void **)entry = dlsym(library, "c_acc_backend_entry");
  if (*entry) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_UNAVAILABLE, "%s has no c_acc_backend_entry", path);
}

c_acc_status discovered_table(const char *name, const char *path, const c_acc_backend **table) {
  plugin_entry *entry = NULL;
  TRY(find_entry(name, path, &entry));
  *table = entry();
  if (*table) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_UNAVAILABLE, "the c_acc_backend_entry of %s gives no table", path);
}
