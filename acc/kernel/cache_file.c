#include "cache_file.h"

#include "acc/base/settings.h"
#include "common/arithmetic.h"
#include "common/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "c_acc kernel v1"
enum { FILE_PATH_BYTES = PATH_MAX + 32, MAX_BINARY_BYTES = 1 << 30 };

/* The whole key follows, so that two keys with one hash are told apart, and then the binary. */
struct header {
  char magic[sizeof MAGIC];
  uint64_t key_bytes, binary_bytes, binary_hash;
};

static void name_file(char path[FILE_PATH_BYTES], const char *key, const char *suffix) {
  snprintf(path, FILE_PATH_BYTES, "%s/%016" PRIx64 "%s", settings.cache_dir,
           hash_of(0, key, strlen(key)), suffix);
}

/* What another user can write could hold any code. */
static bool is_private(const struct stat *file) {
  return file->st_uid == geteuid() && !(file->st_mode & (S_IWGRP | S_IWOTH));
}

static bool holds_key(FILE *file, const char *key, size_t bytes) {
  char piece[4096];
  for (size_t at = 0; at < bytes; at += sizeof piece) {
    const size_t length = MIN(bytes - at, sizeof piece);
    if (fread(piece, 1, length, file) != length || memcmp(piece, key + at, length) != 0)
      return false;
  }
  return true;
}

/* Returns NULL, or what is wrong with the file. */
static const char *read_entry(FILE *file, const char *key, struct binary *binary) {
  struct stat status;
  struct header header;
  if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode)) return "it is not a file";
  if (!is_private(&status)) return "another user can write it";
  if (fread(&header, sizeof header, 1, file) != 1 || memcmp(header.magic, MAGIC, sizeof MAGIC) != 0)
    return "it has another format";
  if (header.key_bytes != strlen(key) || !holds_key(file, key, header.key_bytes))
    return "it holds another kernel";
  if (header.binary_bytes == 0 || header.binary_bytes > MAX_BINARY_BYTES ||
      sizeof header + header.key_bytes + header.binary_bytes != (uint64_t)status.st_size)
    return "it has the wrong length";

  void *data = malloc(header.binary_bytes);
  if (!data) return "out of host memory";
  if (fread(data, header.binary_bytes, 1, file) != 1 ||
      hash_of(0, data, header.binary_bytes) != header.binary_hash) {
    free(data);
    return "it is damaged";
  }
  *binary = (struct binary){data, header.binary_bytes};
  return NULL;
}

bool cache_file_read(const char *key, struct binary *binary) {
  if (!*settings.cache_dir) return false;
  char path[FILE_PATH_BYTES];
  name_file(path, key, ".kernel");
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (descriptor < 0) return false;
  FILE *file = fdopen(descriptor, "rb");
  if (!file) {
    close(descriptor);
    return false;
  }
  const char *fault = read_entry(file, key, binary);
  fclose(file);
  if (fault) c_acc_log(1, "ignoring %s: %s", path, fault);
  return !fault;
}

static void make_folders(void) {
  char path[sizeof settings.cache_dir];
  memcpy(path, settings.cache_dir, sizeof path);
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path, S_IRWXU);
    *slash = '/';
  }
  mkdir(path, S_IRWXU);
}

/* Closes the descriptor. */
static bool write_entry(int descriptor, const char *key, const struct binary *binary) {
  FILE *file = fdopen(descriptor, "wb");
  if (!file) {
    close(descriptor);
    return false;
  }
  const struct header header = {MAGIC, strlen(key), binary->bytes,
                                hash_of(0, binary->data, binary->bytes)};
  const bool is_written = fwrite(&header, sizeof header, 1, file) == 1 && fputs(key, file) >= 0 &&
                          fwrite(binary->data, binary->bytes, 1, file) == 1;
  return fclose(file) == 0 && is_written;
}

void cache_file_write(const char *key, const struct binary *binary) {
  if (!*settings.cache_dir) return;
  char draft[FILE_PATH_BYTES], path[FILE_PATH_BYTES];
  name_file(draft, key, ".XXXXXX");
  name_file(path, key, ".kernel");
  make_folders();
  /* Published by rename, so that a reader sees all of it or nothing. */
  const int descriptor = mkostemp(draft, O_CLOEXEC);
  if (descriptor >= 0 && write_entry(descriptor, key, binary) && rename(draft, path) == 0) return;
  c_acc_log(1, "cannot write %s: %s", path, strerror(errno));
  if (descriptor >= 0) unlink(draft);
}
