#include "scene.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

enum { MAX_VARIABLES = 1024 };

static char folder[] = P_tmpdir "/c_acc-scene-XXXXXX";
static char *variables[MAX_VARIABLES];

int enter_scene(void **state) {
  (void)state;
  for (size_t i = 0; i == 0 || environ[i - 1]; ++i) {
    assert_true(i < MAX_VARIABLES);
    variables[i] = environ[i];
  }
  memset(strrchr(folder, '-') + 1, 'X', 6);
  assert_non_null(mkdtemp(folder));
  char cache[PATH_MAX];
  snprintf(cache, sizeof cache, "%s/cache", folder);
  setenv("C_ACC_CACHE_DIR", cache, 1);
  setenv("C_ACC_BACKEND", "test", 1);
  return chdir(folder);
}

int leave_scene(void **state) {
  (void)state;
  while (c_smm_finalize() == C_ACC_SUCCESS || c_acc_finalize() == C_ACC_SUCCESS) continue;
  clearenv();
  for (char **variable = variables; *variable; ++variable) putenv(*variable);
  const int result = chdir("/");
  remove_tree(folder);
  return result;
}

const char *scene_folder(void) { return folder; }

int count_files(const char *pattern) {
  glob_t files = {0};
  glob(pattern, 0, NULL, &files);
  const int count = (int)files.gl_pathc;
  globfree(&files);
  return count;
}

static void probe_backend(void) { _exit(choose_backend(chosen_backend())); }

int choose_backend_in_child(const char *name) {
  setenv("C_ACC_BACKEND", name, 1);
  return await_child(start_child(probe_backend));
}

void pose_as(const char *architecture) { setenv("C_ACC_TEST_ARCHITECTURE", architecture, 1); }

struct controls *plugin_controls(void) {
  void *native = NULL;
  OK(c_acc_device_native(C_ACC_SELECTED, &native));
  return native;
}
