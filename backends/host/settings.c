#include "settings.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#if defined __x86_64__
#  define DEFAULT_OPTIONS "-O3 -march=native"
#elif defined __aarch64__ || defined __powerpc64__
#  define DEFAULT_OPTIONS "-O3 -mcpu=native"
#else
#  define DEFAULT_OPTIONS "-O3"
#endif

struct host_settings host_settings;

static const char *variable_or(const char *name, const char *otherwise) {
  const char *value = secure_getenv(name);
  return value && *value ? value : otherwise;
}

static bool is_program(const char *path) {
  struct stat file;
  return *path == '/' && stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0;
}

/* Only in absolute folders: what runs must not depend on the working directory. */
static bool find_program(const char *name, char path[PATH_MAX]) {
  if (strchr(name, '/')) return snprintf(path, PATH_MAX, "%s", name) < PATH_MAX && is_program(path);
  for (const char *at = variable_or("PATH", "/usr/bin:/bin"); *at; at += strspn(at, ":")) {
    const int length = (int)strcspn(at, ":");
    if (snprintf(path, PATH_MAX, "%.*s/%s", length, at, name) < PATH_MAX && length &&
        is_program(path))
      return true;
    at += length;
  }
  return false;
}

static bool copy(char *text, size_t capacity, const char *name, const char *otherwise) {
  return (size_t)snprintf(text, capacity, "%s", variable_or(name, otherwise)) < capacity;
}

const char *host_settings_read(void) {
  struct host_settings *const s = &host_settings;
  if (!copy(s->wanted, sizeof s->wanted, "C_ACC_HOST_COMPILER", "")) return "C_ACC_HOST_COMPILER";
  if (!copy(s->options, sizeof s->options, "C_ACC_HOST_OPTIONS", DEFAULT_OPTIONS))
    return "C_ACC_HOST_OPTIONS";
  if (!copy(s->temporary_folder, sizeof s->temporary_folder, "TMPDIR", P_tmpdir)) return "TMPDIR";
  /* cc is last, because on a cluster it is often a wrapper that links MPI and more. */
  const bool is_found = *s->wanted ? find_program(s->wanted, s->compiler)
                                   : find_program("gcc", s->compiler) ||
                                         find_program("clang", s->compiler) ||
                                         find_program("cc", s->compiler);
  if (!is_found) *s->compiler = '\0';
  return NULL;
}
