#include "replace.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

/* Only root may give a file away, but anyone may pass it to another of their own groups. */
static void copy_owner(int file, const struct stat *model) {
  const bool is_copied = fchown(file, model->st_uid, model->st_gid) == 0 ||
                         fchown(file, (uid_t)-1, model->st_gid) == 0;
  (void)is_copied;
}

static bool copy_access_list(int file, const char *model_path) {
  static const char name[] = "system.posix_acl_access";
  char *entries = malloc(XATTR_SIZE_MAX);
  if (!entries) return false;
  const ssize_t bytes = getxattr(model_path, name, entries, XATTR_SIZE_MAX);
  const bool is_copied = bytes <= 0 || fsetxattr(file, name, entries, (size_t)bytes, 0) == 0;
  free(entries);
  return is_copied;
}

bool copy_permissions(int file, const char *model_path, mode_t added) {
  struct stat model, own;
  if (stat(model_path, &model) != 0) return false;
  copy_owner(file, &model);
  if (!copy_access_list(file, model_path)) return false;
  /* A file system without modes refuses fchmod, but shows the same mode for all its files. */
  return fchmod(file, (model.st_mode & ALLPERMS) | added) == 0 ||
         (fstat(file, &own) == 0 && own.st_mode == model.st_mode);
}

/* Gives the path of `name` as seen from the folder of `path`. `result` may be `path`. */
static bool beside(const char *path, const char *name, char result[PATH_MAX]) {
  const char *slash = strrchr(path, '/');
  const size_t kept = slash && *name != '/' ? (size_t)(slash + 1 - path) : 0;
  const size_t added = strlen(name) + 1;
  if (kept + added > PATH_MAX) {
    errno = ENAMETOOLONG;
    return false;
  }
  memmove(result, path, kept);
  memcpy(result + kept, name, added);
  return true;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static bool follow_links(const char *path, char target[PATH_MAX]) {
  if (!beside("", path, target)) return false;
  for (int links = 0; links < MAX_LINKS; ++links) {
    char name[PATH_MAX];
    const ssize_t length = readlink(target, name, sizeof name - 1);
    if (length < 0) return errno == EINVAL || errno == ENOENT;
    name[length] = '\0';
    if (!beside(target, name, target)) return false;
  }
  errno = ELOOP;
  return false;
}

/* The new content, in the folder of the file that it replaces. Where the file system allows, it has
 * no name until it is complete, so that a process that is killed leaves nothing behind. */
struct draft {
  char path[PATH_MAX];
  bool is_named;
  int descriptor;
};

static bool open_draft(const char *target, mode_t mode, struct draft *draft) {
  char folder[PATH_MAX], name[32];
  uint64_t random = 0;
  if (getrandom(&random, sizeof random, 0) < 0) return false;
  snprintf(name, sizeof name, ".c_acc-%016" PRIx64, random);
  if (!beside(target, name, draft->path) || !beside(target, ".", folder)) return false;
  const bool can_be_named = access("/proc/self/fd", X_OK) == 0;
  draft->descriptor = can_be_named ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode) : -1;
  draft->is_named = draft->descriptor < 0;
  if (draft->is_named)
    draft->descriptor = open(draft->path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
  return draft->descriptor >= 0;
}

static bool name_draft(struct draft *draft) {
  if (draft->is_named) return true;
  char link[32];
  snprintf(link, sizeof link, "/proc/self/fd/%d", draft->descriptor);
  draft->is_named = linkat(AT_FDCWD, link, AT_FDCWD, draft->path, AT_SYMLINK_FOLLOW) == 0;
  return draft->is_named;
}

bool replace_file(const char *path, content_writer *write_content, const void *context) {
  char target[PATH_MAX];
  struct draft draft;
  if (!follow_links(path, target)) return false;
  const bool exists = access(target, F_OK) == 0;
  if (!open_draft(target, exists ? 0600 : 0666, &draft)) return false;

  FILE *file = fdopen(draft.descriptor, "w");
  const bool is_written = file && write_content(file, context) && fflush(file) == 0 &&
                          (!exists || copy_permissions(draft.descriptor, target, 0)) &&
                          fsync(draft.descriptor) == 0 && name_draft(&draft);
  int cause = errno;
  const bool is_closed = (file ? fclose(file) : close(draft.descriptor)) == 0;
  if (is_written && is_closed && rename(draft.path, target) == 0) return true;
  if (is_written) cause = errno;
  if (draft.is_named) unlink(draft.path);
  errno = cause;
  return false;
}
