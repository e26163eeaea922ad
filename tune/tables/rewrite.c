#include "rewrite.h"

#include "tune/base/program.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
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

/* Only root may give a file away, but anyone may pass it to another of their own groups. */
static void copy_owner(int file, const struct stat *model) {
  const bool is_copied = fchown(file, model->st_uid, model->st_gid) == 0 ||
                         fchown(file, (uid_t)-1, model->st_gid) == 0;
  (void)is_copied;
}

static bool copy_permissions(int file, const char *model_path, mode_t added) {
  static const char access_list[] = "system.posix_acl_access";
  static char entries[XATTR_SIZE_MAX];
  struct stat model, own;
  if (stat(model_path, &model) != 0) return false;
  copy_owner(file, &model);
  const ssize_t bytes = getxattr(model_path, access_list, entries, sizeof entries);
  if (bytes > 0 && fsetxattr(file, access_list, entries, (size_t)bytes, 0) != 0) return false;
  /* A file system without modes refuses fchmod, but shows the same mode for all its files. */
  return fchmod(file, (model.st_mode & ALLPERMS) | added) == 0 ||
         (fstat(file, &own) == 0 && own.st_mode == model.st_mode);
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

void rewrite_finish(const struct rewrite *rewrite, const char *text, size_t bytes) {
  /* Signals wait until the draft has been renamed or removed, so that none is left behind. */
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  char *draft = joined(rewrite->path, ".XXXXXX");
  const int descriptor = mkstemp(draft);
  if (descriptor < 0) cannot("create a file beside", rewrite->path);
  FILE *file = fdopen(descriptor, "w");
  if (!file || fwrite(text, 1, bytes, file) != bytes || fflush(file) != 0 ||
      !copy_permissions(descriptor, rewrite->path, 0) || fsync(descriptor) != 0 ||
      fclose(file) != 0 || rename(draft, rewrite->path) != 0) {
    const int cause = errno;
    unlink(draft);
    errno = cause;
    cannot("write", rewrite->path);
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  close(rewrite->lock);
  free(draft);
  free(rewrite->path);
}
