#include "rewrite.h"

#include "common/replace.h"
#include "tune/base/program.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

_Noreturn static void cannot(const char *action, const char *path) {
  die("cannot %s %s: %s", action, path, strerror(errno));
}

static char *joined(const char *path, const char *ending) {
  char *text = NULL;
  if (asprintf(&text, "%s%s", path, ending) < 0) die("out of host memory");
  return text;
}

static void create_with_folders(const char *path) {
  char *folder = joined(path, "");
  for (char *slash = folder; (slash = strchr(slash, '/')); *slash++ = '/') {
    *slash = '\0';
    if (*folder && mkdir(folder, 0777) != 0 && errno != EEXIST) cannot("create", folder);
  }
  free(folder);
  const int file = open(path, O_WRONLY | O_CREAT, 0666);
  if (file < 0) cannot("create", path);
  close(file);
}

struct rewrite rewrite_begin(const char *path) {
  if (access(path, F_OK) != 0) create_with_folders(path);
  struct rewrite rewrite = {.path = realpath(path, NULL)};
  struct stat status;
  if (!rewrite.path || stat(rewrite.path, &status) != 0) cannot("find", path);
  if (!S_ISREG(status.st_mode)) die("%s is not a regular file", path);

  /* The file cannot carry the lock itself, since it is about to be replaced. */
  char *lock_path = joined(rewrite.path, ".lock");
  rewrite.lock = open(lock_path, O_WRONLY | O_CREAT | O_EXCL, 0666);
  if (rewrite.lock >= 0) /* Whoever may write to the file must be able to take its lock. */
    copy_permissions(rewrite.lock, rewrite.path, S_IWUSR);
  else if (errno == EEXIST)
    rewrite.lock = open(lock_path, O_WRONLY);
  if (rewrite.lock < 0 || lockf(rewrite.lock, F_LOCK, 0) != 0) cannot("lock", lock_path);
  free(lock_path);
  return rewrite;
}

struct text {
  const char *letters;
  size_t bytes;
};

static bool write_text(FILE *file, const void *context) {
  const struct text *text = context;
  return fwrite(text->letters, 1, text->bytes, file) == text->bytes;
}

void rewrite_finish(const struct rewrite *rewrite, const char *text, size_t bytes) {
  /* Signals wait until the draft has been renamed or removed, so that none is left behind. */
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  if (!replace_file(rewrite->path, write_text, &(struct text){text, bytes}))
    cannot("write", rewrite->path);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  close(rewrite->lock);
  free(rewrite->path);
}
