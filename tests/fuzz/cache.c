/* A file in the kernel cache is a miss, or else it is just what the cache would have written. */
#include "acc/base/settings.h"
#include "acc/kernel/cache_file.h"
#include "fuzzer.h"

#include <glob.h>
#include <string.h>

static const char key[] = "backend\ncompiler\nsource";
static char path[PATH_MAX];

struct settings settings;

void c_acc_log(int level, const char *format, ...) { (void)level, (void)format; }

static void write_sound_file(const char *folder) {
  snprintf(settings.cache_dir, sizeof settings.cache_dir, "%s", folder);
  cache_file_write(key, &(struct binary){"binary", 6});
}

int LLVMFuzzerInitialize(int *argc, char ***argv) { // NOLINT(readability-non-const-parameter)
  (void)argc, (void)argv;
  glob_t files;
  write_sound_file("corpus");
  write_sound_file("cache");
  HOLDS(glob("cache/*", 0, NULL, &files) == 0);
  snprintf(path, sizeof path, "%s", *files.gl_pathv);
  globfree(&files);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
  struct binary binary = {0};
  write_file(path, data, bytes);
  if (!cache_file_read(key, &binary)) return 0;
  cache_file_write(key, &binary);
  free(binary.data);

  uint8_t *rewritten = malloc(bytes + 1);
  FILE *file = fopen(path, "rb");
  HOLDS(rewritten && file && fread(rewritten, 1, bytes + 1, file) == bytes);
  HOLDS(memcmp(rewritten, data, bytes) == 0);
  fclose(file);
  free(rewritten);
  return 0;
}
