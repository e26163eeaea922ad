#include "environment.h"

#include "status.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *environment_text(const char *name) {
  const char *value = secure_getenv(name);
  return value ? value : "";
}

c_acc_status environment_copy(const char *name, char *text, size_t capacity) {
  const char *value = environment_text(name);
  if (!*value || (size_t)snprintf(text, capacity, "%s", value) < capacity) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "%s is longer than %zu characters", name, capacity - 1);
}

c_acc_status environment_switch(const char *name, bool *is_on) {
  const char *value = environment_text(name);
  if (!*value) return C_ACC_SUCCESS;
  if (strcmp(value, "0") != 0 && strcmp(value, "1") != 0)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s is \"%s\"; use 0 or 1", name, value);
  *is_on = *value == '1';
  return C_ACC_SUCCESS;
}

bool environment_has_number(const char *name, int most, int *number) {
  const char *text = environment_text(name);
  char *end = NULL;
  const long value = strtol(text, &end, 10);
  if (end == text || *end || value < 0 || value > most) return false;
  *number = (int)value;
  return true;
}

c_acc_status environment_number(const char *name, int most, const char *good_values, int *number) {
  const char *value = environment_text(name);
  if (!*value || environment_has_number(name, most, number)) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "%s is \"%s\"; use %s", name, value, good_values);
}
