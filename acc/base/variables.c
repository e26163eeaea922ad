/* The C library frees no string that has been in the environment, so the pointers are enough. */
#include "variables.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static size_t count_of(char *const *list) {
  size_t count = 0;
  while (list && list[count]) ++count;
  return count;
}

static bool holds(char *const *list, const char *assignment) {
  for (; list && *list; ++list)
    if (*list == assignment) return true;
  return false;
}

char **variables_save(void) {
  const size_t count = count_of(environ);
  char **saved = calloc(count + 1, sizeof *saved);
  if (saved && count) memcpy(saved, environ, count * sizeof *saved);
  return saved;
}

static bool is_unchanged(char *const *saved) {
  const size_t count = count_of(saved);
  return count == count_of(environ) &&
         (!count || memcmp(saved, environ, count * sizeof *saved) == 0);
}

static bool unset(const char *assignment) {
  char *name = strndup(assignment, strcspn(assignment, "="));
  const bool is_unset = name && strchr(assignment, '=') && unsetenv(name) == 0;
  free(name);
  return is_unset;
}

void variables_restore(char **saved) {
  if (!is_unchanged(saved)) {
    for (char **assignment = saved; *assignment; ++assignment)
      if (!holds(environ, *assignment)) putenv(*assignment);
    for (size_t at = 0; environ && environ[at];)
      if (holds(saved, environ[at]) || !unset(environ[at])) ++at;
  }
  free(saved);
}
