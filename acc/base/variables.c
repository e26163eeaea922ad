/* The C library frees no string that has been in the environment, so a list of pointers can restore
 * it. The strings' content is saved behind the list, since Khronos's OpenCL loader cuts a variable
 * short in place. */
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
  size_t bytes = (count + 1) * sizeof(char *);
  for (size_t i = 0; i < count; ++i) bytes += strlen(environ[i]) + 1;
  char **saved = calloc(1, bytes);
  if (!saved) return NULL;
  char *content = (char *)(saved + count + 1);
  for (size_t i = 0; i < count; ++i) content = stpcpy(content, saved[i] = environ[i]) + 1;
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

static void restore_contents(char **saved) {
  const char *content = (char *)(saved + count_of(saved) + 1);
  for (; *saved; content += strlen(content) + 1, ++saved)
    if (strcmp(*saved, content) != 0) memcpy(*saved, content, strlen(content) + 1);
}

void variables_restore(char **saved) {
  restore_contents(saved);
  if (!is_unchanged(saved)) {
    for (char **assignment = saved; *assignment; ++assignment)
      if (!holds(environ, *assignment)) putenv(*assignment);
    for (size_t at = 0; environ && environ[at];)
      if (holds(saved, environ[at]) || !unset(environ[at])) ++at;
  }
  free(saved);
}
