/* c_acc merge */
#include "tune/tables/merge.h"

#include "arguments.h"
#include "commands.h"
#include "smm/base/settings.h"
#include "tune/base/program.h"

#include <stdlib.h>

static const char usage[] =
    "usage: c_acc merge [--table FILE] TABLE...\n\n"
    "Adds the rows of each TABLE (- is standard input) to the tuning table FILE, which by default\n"
    "is the one that c_smm reads. Of two rows with one key, the later counts. All other lines of\n"
    "FILE stay as they are.";

static const char *default_table(void) {
  must(settings_read());
  if (!*settings.table_path)
    die("HOME is not set, so there is no default tuning table; use --table");
  return settings.table_path;
}

int merge_command(int argc, char **argv) {
  static const struct option known[] = {
      {"table", required_argument, NULL, 't'}, {"help", no_argument, NULL, 'h'}, {0}};
  const char *path = NULL;
  for (int letter = 0; (letter = next_option(argc, argv, ":h", known, argv[0])) != -1;) {
    if (letter == 'h') {
      puts(usage);
      return EXIT_SUCCESS;
    }
    path = optarg;
  }
  const int count = argc - optind;
  if (!count) die("merge needs a table to add; see c_acc merge --help");
  if (!path) path = default_table();
  struct table_file *sources = allocate_zeroed((size_t)count, sizeof *sources);
  for (int i = 0; i < count; ++i) sources[i] = table_file_read(argv[optind + i]);
  printf("merged %zu rows into %s\n", table_merge(path, sources, count), path);
  for (int i = 0; i < count; ++i) table_file_free(&sources[i]);
  free(sources);
  return EXIT_SUCCESS;
}
