#include "settings.h"

#include "common/arithmetic.h"
#include "common/environment.h"
#include "common/hash.h"
#include "common/status.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

struct settings settings;

static c_acc_status read_backend(void) {
  TRY(environment_copy("C_ACC_BACKEND", settings.backend, sizeof settings.backend));
  /* Not by tolower: in a Turkish locale the lower case of HIP is not hip. */
  for (char *letter = settings.backend; *letter; ++letter)
    if (*letter >= 'A' && *letter <= 'Z') *letter = (char)(*letter - 'A' + 'a');
  if (strcmp(settings.backend, "auto") == 0) *settings.backend = '\0';
  return C_ACC_SUCCESS;
}

/* Relative folders are refused here and for the cache: code is loaded from both, and what gets
 * loaded must not depend on the working directory. */
static c_acc_status read_plugin_path(void) {
  char *const path = settings.plugin_path;
  TRY(environment_copy("C_ACC_PLUGIN_PATH", path, sizeof settings.plugin_path));
  for (const char *at = path + strspn(path, ":"); *at; at += strspn(at, ":")) {
    const int length = (int)strcspn(at, ":");
    if (*at != '/')
      return FAIL(C_ACC_ERROR_ARGUMENT,
                  "C_ACC_PLUGIN_PATH holds \"%.*s\"; use absolute folders, separated by colons",
                  length, at);
    at += length;
  }
  return C_ACC_SUCCESS;
}

static c_acc_status read_cache_dir(void) {
  char *const folder = settings.cache_dir;
  const size_t capacity = sizeof settings.cache_dir;
  TRY(environment_copy("C_ACC_CACHE_DIR", folder, capacity));
  if (strcasecmp(folder, "none") == 0) {
    *folder = '\0';
  } else if (!*folder) {
    const char *xdg = environment_text("XDG_CACHE_HOME"), *home = environment_text("HOME");
    if (*xdg == '/')
      snprintf(folder, capacity, "%s/c_acc", xdg);
    else if (*home == '/')
      snprintf(folder, capacity, "%s/.cache/c_acc", home);
  } else if (*folder != '/') {
    return FAIL(C_ACC_ERROR_ARGUMENT, "C_ACC_CACHE_DIR is \"%s\"; use an absolute path, or none",
                folder);
  }
  return C_ACC_SUCCESS;
}

static int local_rank(void) {
  /* From the innermost launcher outwards: under mpirun or Flux inside a Slurm job, all ranks of a
   * node inherit the same SLURM_LOCALID. */
  static const char *const names[] = {"OMPI_COMM_WORLD_LOCAL_RANK",
                                      "MV2_COMM_WORLD_LOCAL_RANK",
                                      "MPI_LOCALRANKID",
                                      "MPT_LRANK",
                                      "PALS_LOCAL_RANKID",
                                      "JSM_NAMESPACE_LOCAL_RANK",
                                      "FLUX_TASK_LOCAL_ID",
                                      "PMI_LOCAL_RANK",
                                      "SLURM_LOCALID"};
  int rank = 0;
  for (size_t i = 0; i < COUNT_OF(names); ++i)
    if (environment_has_number(names[i], INT_MAX, &rank)) break;
  return rank;
}

/* Of hipRTC, the OpenCL drivers of AMD, Intel, PoCL and Oclgrind, and of gcc and clang. */
static uint64_t hash_compiler_variables(void) {
  static const char *const starts[] = {"HIPRTC_",
                                       "AMD_COMGR_",
                                       "AMD_OCL_",
                                       "IGC_",
                                       "CL_CONFIG_",
                                       "POCL_EXTRA_BUILD_FLAGS=",
                                       "POCL_KERNELLIB_NAME=",
                                       "POCL_LLVM_CPU_NAME=",
                                       "OCLGRIND_BUILD_OPTIONS=",
                                       "GCC_EXEC_PREFIX=",
                                       "COMPILER_PATH=",
                                       "CCC_OVERRIDE_OPTIONS="};
  uint64_t sum = 0; /* so that their order does not count */
  for (char **variable = environ; variable && *variable; ++variable)
    for (size_t i = 0; i < COUNT_OF(starts); ++i)
      if (strncmp(*variable, starts[i], strlen(starts[i])) == 0)
        sum += hash_of(0, *variable, strlen(*variable));
  return sum;
}

c_acc_status settings_read(void) {
  settings = (struct settings){
      .device = -1, .local_rank = local_rank(), .compiler_variables = hash_compiler_variables()};
  TRY(environment_number("C_ACC_VERBOSE", 2, "0, 1 or 2", &settings.verbosity));
  TRY(environment_number("C_ACC_CHECK_MEMORY", CHECK_CONTENTS, "0, 1 or 2", &settings.checks));
  TRY(environment_number("C_ACC_DEVICE", INT_MAX, "a device's index, from 0", &settings.device));
  TRY(read_backend());
  TRY(read_plugin_path());
  return read_cache_dir();
}
