#include "workshop.h"

#include "../plugin.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define FOLDER_VARIABLE "TMPDIR="

static c_acc_status fail_to(const char *action, const char *path) {
  if (errno == ENOMEM) return FAIL_NO_HOST_MEMORY();
  return FAIL(C_ACC_ERROR_BACKEND, "cannot %s %s: %s", action, path, strerror(errno));
}

static char *joined(const char *start, const char *end) {
  char *text = NULL;
  return asprintf(&text, "%s%s", start, end) < 0 ? NULL : text;
}

c_acc_status workshop_open(struct workshop *workshop, const char *parent_folder) {
  char *folder = joined(parent_folder, "/c_acc-XXXXXX");
  if (!folder) return FAIL_NO_HOST_MEMORY();
  if (!mkdtemp(folder)) {
    const c_acc_status status = fail_to("make a folder for the compiler in TMPDIR,", parent_folder);
    free(folder);
    return status;
  }
  *workshop = (struct workshop){folder, joined(folder, "/input"), joined(folder, "/output"),
                                joined(folder, "/log")};
  if (workshop->input && workshop->output && workshop->log) return C_ACC_SUCCESS;
  workshop_close(workshop);
  return FAIL_NO_HOST_MEMORY();
}

static int remove_entry(const char *path, const struct stat *file, int type, struct FTW *place) {
  (void)file, (void)type, (void)place;
  remove(path);
  return 0;
}

void workshop_close(struct workshop *workshop) {
  char *const files[] = {workshop->input, workshop->output, workshop->log};
  for (size_t i = 0; i < sizeof files / sizeof *files; ++i) {
    if (files[i]) unlink(files[i]);
    free(files[i]);
  }
  /* A compiler that was killed has left files of its own. */
  if (rmdir(workshop->folder) != 0) nftw(workshop->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
  free(workshop->folder);
}

static c_acc_status write_file(const char *path, const char *text) {
  FILE *file = fopen(path, "we");
  if (!file) return fail_to("create", path);
  const bool is_written = fputs(text, file) >= 0;
  return fclose(file) == 0 && is_written ? C_ACC_SUCCESS : fail_to("write", path);
}

static c_acc_status read_file(const char *path, char **content, size_t *bytes) {
  struct stat status;
  FILE *file = stat(path, &status) == 0 ? fopen(path, "re") : NULL;
  if (!file) return fail_to("read", path);
  *content = calloc((size_t)status.st_size + 1, 1);
  if (*content) *bytes = fread(*content, 1, (size_t)status.st_size, file);
  fclose(file);
  return *content ? C_ACC_SUCCESS : FAIL_NO_HOST_MEMORY();
}

/* The process's environment, but for the folder of temporary files, and for preloaded libraries,
 * which are meant for the client. The caller frees the array. */
static char **environment_with(char *folder_setting) {
  size_t count = 0, kept = 0;
  while (environ && environ[count]) ++count;
  char **variables = calloc(count + 2, sizeof *variables);
  if (!variables) return NULL;
  variables[kept++] = folder_setting;
  for (size_t i = 0; i < count; ++i)
    if (strncmp(environ[i], FOLDER_VARIABLE, strlen(FOLDER_VARIABLE)) != 0 &&
        strncmp(environ[i], "LD_PRELOAD=", strlen("LD_PRELOAD=")) != 0)
      variables[kept++] = environ[i];
  return variables;
}

/* The child gets none of the client's descriptors, blocked signals or ignored ones. Returns an
 * error number. */
static int spawn(const struct workshop *workshop, const char *const *command, char **environment,
                 pid_t *child) {
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  sigset_t all, none;
  sigfillset(&all);
  sigemptyset(&none);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_init(&files);
  int error = posix_spawn_file_actions_addopen(&files, STDIN_FILENO, workshop->input, O_RDONLY, 0);
  if (!error)
    error = posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, workshop->log,
                                             O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
  if (!error) error = posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
#if __GLIBC_PREREQ(2, 34)
  if (!error) error = posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
#endif
  if (!error)
    error = posix_spawn(child, *command, &files, &attributes, (char *const *)command, environment);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  return error;
}

static c_acc_status run_and_wait(const struct workshop *workshop, const char *const *command,
                                 int *outcome) {
  char *setting = joined(FOLDER_VARIABLE, workshop->folder);
  char **environment = setting ? environment_with(setting) : NULL;
  pid_t child = 0;
  const int error = environment ? spawn(workshop, command, environment, &child) : ENOMEM;
  free(environment);
  free(setting);
  errno = error;
  if (error) return fail_to("start", *command);
  while (waitpid(child, outcome, 0) < 0 && errno == EINTR) continue;
  return C_ACC_SUCCESS;
}

c_acc_status workshop_run(const struct workshop *workshop, const char *const *command,
                          const char *text, char **result, size_t *bytes) {
  /* If the client ignores SIGCHLD, or reaps all children, the outcome is lost and stays 0. Then the
   * output tells, since a compiler that fails leaves none. */
  int outcome = 0;
  unlink(workshop->output);
  TRY(write_file(workshop->input, text));
  TRY(run_and_wait(workshop, command, &outcome));
  if (outcome == 0 && access(workshop->output, F_OK) == 0)
    return read_file(workshop->output, result, bytes);

  char *log = NULL;
  TRY(read_file(workshop->log, &log, bytes));
  if (WIFSIGNALED(outcome))
    core->fail(C_ACC_ERROR_COMPILE, "signal %d ended the compiler\n%s", WTERMSIG(outcome), log);
  else
    core->fail(C_ACC_ERROR_COMPILE, "%s",
               *log ? log : "the compiler gave no output, and no reason");
  free(log);
  return C_ACC_ERROR_COMPILE;
}
