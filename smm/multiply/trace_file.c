#include "trace_file.h"

#include "common/arithmetic.h"
#include "common/status.h"
#include "common/write_signals.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file of this size gets no further addition, so that the tuner can still read it. */
enum { FULL_BYTES = 256 << 20, MAX_LINE_BYTES = 1024 };

static char path[PATH_MAX]; /* absolute for a regular file, since the program may change folders */
static int special = -1;    /* the open file, if it is a pipe or a device */

/* The file as our latest addition left it, so that the next one need not read it again. */
static struct stat latest;
static int64_t latest_ends[3];

static c_acc_status cannot_write(const char *name) {
  return FAIL(errno == ENOMEM ? C_ACC_ERROR_OUT_OF_MEMORY : C_ACC_ERROR_ARGUMENT,
              "C_SMM_TRACE: cannot write %s: %s", name, strerror(errno));
}

static bool is_latest(const struct stat *found) {
  return found->st_dev == latest.st_dev && found->st_ino == latest.st_ino &&
         found->st_size == latest.st_size &&
         (!S_ISREG(found->st_mode) ||
          memcmp(&found->st_mtim, &latest.st_mtim, sizeof latest.st_mtim) == 0);
}

c_acc_status trace_file_open(const char *given, bool *is_new) {
  const int file = open(given, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file < 0) return cannot_write(given);
  struct stat found = {0};
  if (fstat(file, &found) == 0 && !S_ISREG(found.st_mode)) {
    special = file;
    snprintf(path, sizeof path, "%s", given);
    *is_new = !is_latest(&found);
    return C_ACC_SUCCESS;
  }
  close(file);
  char absolute[PATH_MAX];
  if (!realpath(given, absolute)) return cannot_write(given);
  *is_new = found.st_size == 0 || strcmp(absolute, path) != 0;
  memcpy(path, absolute, strlen(absolute) + 1);
  return C_ACC_SUCCESS;
}

/* Moves `ends` behind the blocks of an entry. Returns false if the line is none. */
static bool read_entry(char *line, int64_t ends[3]) {
  int64_t numbers[6];
  for (size_t i = 0; i < COUNT_OF(numbers); ++i) {
    const char *start = line;
    numbers[i] = strtoll(start, &line, 10);
    if (line == start || numbers[i] < 0 || numbers[i] > INT32_MAX) return false;
  }
  const int64_t m = numbers[0], n = numbers[1], k = numbers[2], sizes[] = {m * k, n * k, m * n};
  for (int array = 0; array < 3; ++array)
    ends[array] = MAX(ends[array], numbers[3 + array] + sizes[array]);
  return *line == '\n';
}

static bool starts_with(const char *line, const char *words) {
  return strncmp(line, words, strlen(words)) == 0;
}

/* Finds where the blocks end. Returns false unless the file is whole, and as we write one. */
static bool read_ends(FILE *file, int64_t ends[3]) {
  char line[MAX_LINE_BYTES];
  long missing_entries = 0;
  if (fgets(line, sizeof line, file) && strcmp(line, TRACE_HEADING) != 0) return false;
  while (fgets(line, sizeof line, file)) {
    if (!strchr(line, '\n')) return false;
    if (missing_entries > 0) {
      if (!read_entry(line, ends)) return false;
      --missing_entries;
    } else if (starts_with(line, "stack uniform ") || starts_with(line, "stack mixed ")) {
      missing_entries = strtol(strchr(line + strlen("stack "), ' '), NULL, 10);
    } else if (!starts_with(line, "flops ") && strcmp(line, TRACE_HEADING) != 0) {
      return false;
    }
  }
  return missing_entries == 0 && !ferror(file);
}

static bool has_room(FILE *file, const struct addition *addition, int64_t starts[3]) {
  struct stat found;
  if (fstat(fileno(file), &found) != 0 || found.st_size >= FULL_BYTES) return false;
  if (is_latest(&found))
    memcpy(starts, latest_ends, sizeof latest_ends);
  else if (!read_ends(file, starts))
    return false;
  for (int array = 0; array < 3; ++array)
    if (starts[array] + addition->elements[array] >= INT32_MAX) return false;
  return true;
}

static c_acc_status write_or_undo(int file, const char *name, const char *text, size_t bytes) {
  const off_t size_before = lseek(file, 0, SEEK_END);
  while (bytes) {
    const ssize_t written = write(file, text, bytes);
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) {
      const c_acc_status status = cannot_write(name);
      if (ftruncate(file, size_before) != 0) c_acc_log(1, "%s may end in a partial trace", name);
      return status;
    }
    text += written, bytes -= (size_t)written;
  }
  return C_ACC_SUCCESS;
}

/* The text is put together in memory, so that the file is partial for the shortest time. */
static c_acc_status append(int file, const char *name, const struct addition *addition,
                           const int64_t starts[3]) {
  char *text = NULL;
  size_t bytes = 0;
  FILE *memory = open_memstream(&text, &bytes);
  if (!memory) return FAIL_NO_HOST_MEMORY();
  const c_acc_status printed = addition->print(memory, starts);
  const bool is_cut = ferror(memory);
  const struct write_signals blocked = write_signals_block();
  const c_acc_status status = fclose(memory) != 0 || is_cut || !text
                                  ? FAIL_NO_HOST_MEMORY()
                                  : write_or_undo(file, name, text, bytes);
  write_signals_unblock(&blocked);
  free(text);
  TRY(status);
  fstat(file, &latest);
  for (int array = 0; array < 3; ++array)
    latest_ends[array] = starts[array] + addition->elements[array];
  return printed;
}

static c_acc_status append_if_room(const char *name, const struct addition *addition,
                                   bool *is_added) {
  FILE *file = fopen(name, "a+e");
  if (!file) return cannot_write(name);
  /* On a file system without locks, we go on without one. */
  while (flock(fileno(file), LOCK_EX) != 0 && errno == EINTR) continue;
  int64_t starts[3] = {0};
  *is_added = has_room(file, addition, starts);
  const c_acc_status status =
      *is_added ? append(fileno(file), name, addition, starts) : C_ACC_SUCCESS;
  return fclose(file) != 0 && status == C_ACC_SUCCESS ? cannot_write(name) : status;
}

static c_acc_status close_special(const struct addition *addition) {
  struct stat found;
  if (fstat(special, &found) != 0 || !is_latest(&found)) memset(latest_ends, 0, sizeof latest_ends);
  const c_acc_status status = append(special, path, addition, latest_ends);
  close(special);
  special = -1;
  return status;
}

c_acc_status trace_file_close(const struct addition *addition) {
  if (special >= 0) return close_special(addition);
  bool is_added = false;
  TRY(append_if_room(path, addition, &is_added));
  for (int number = 2; !is_added; ++number) {
    char name[PATH_MAX + 16];
    snprintf(name, sizeof name, "%s-%d", path, number);
    TRY(append_if_room(name, addition, &is_added));
    if (is_added) c_acc_log(1, "%s cannot be added to, so the trace is in %s", path, name);
  }
  return C_ACC_SUCCESS;
}
