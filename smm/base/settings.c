#include "settings.h"

#include "common/arithmetic.h"
#include "common/environment.h"
#include "common/status.h"
#include "launchers.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

struct settings settings;

static c_acc_status read_path(const char *name, const char *ending, char path[PATH_MAX]) {
  if (snprintf(path, PATH_MAX, "%s%s", environment_text(name), ending) < PATH_MAX)
    return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "%s is too long for a path", name);
}

static c_acc_status read_table_path(void) {
  settings.uses_tables = strcasecmp(environment_text("C_SMM_PARAMS"), "none") != 0;
  settings.table_is_named = settings.uses_tables && *environment_text("C_SMM_PARAMS");
  if (settings.table_is_named) return read_path("C_SMM_PARAMS", "", settings.table_path);
  if (*environment_text("XDG_DATA_HOME") == '/')
    return read_path("XDG_DATA_HOME", "/c_acc/params.csv", settings.table_path);
  if (*environment_text("HOME") == '/')
    return read_path("HOME", "/.local/share/c_acc/params.csv", settings.table_path);
  return C_ACC_SUCCESS;
}

static c_acc_status read_trace_path(void) {
  if (!*environment_text("C_SMM_TRACE")) return C_ACC_SUCCESS;
  char ending[32] = "";
  for (size_t i = 0; i < COUNT_OF(launchers) && !*ending; ++i)
    if (*environment_text(launchers[i].rank))
      snprintf(ending, sizeof ending, ".%ld",
               strtol(environment_text(launchers[i].rank), NULL, 10));
  return read_path("C_SMM_TRACE", ending, settings.trace_path);
}

static c_acc_status read_blas(void) {
  static const char *const inexact[] = {"NVIDIA_TF32_OVERRIDE", "CUBLAS_EMULATE_SINGLE_PRECISION",
                                        "CUBLAS_EMULATE_DOUBLE_PRECISION"};
  for (size_t i = 0; i < COUNT_OF(inexact); ++i)
    if (strtol(environment_text(inexact[i]), NULL, 10)) settings.cublas_is_inexact = true;
  settings.uses_blas = strcasecmp(environment_text("C_SMM_BLAS"), "none") != 0;
  return read_path("C_SMM_BLAS", "", settings.blas_path);
}

c_acc_status settings_read(void) {
  settings = (struct settings){0};
  TRY(environment_switch("C_SMM_DETERMINISTIC", &settings.is_deterministic));
  TRY(environment_switch("C_SMM_VERIFY", &settings.verifies));
  TRY(read_table_path());
  TRY(read_blas());
  return read_trace_path();
}
