#include "arguments.h"

#include "tune/workloads/recording.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int next_option(int argc, char **argv, const char *letters, const struct option *known,
                const char *scope) {
  /* The word is found first, since after an error in one like -csv, optind has not passed it. */
  int at = optind;
  while (at < argc && (argv[at][0] != '-' || !argv[at][1])) ++at;
  const char *word = at < argc ? argv[at] : "";
  const int letter = getopt_long(argc, argv, letters, known, NULL);
  if (letter == ':') die("%s needs a value", word);
  if (letter == '?') die("there is no option %s for %s; see c_acc %s --help", word, scope, argv[0]);
  return letter;
}

void expect_no_arguments(int argc, char **argv, const char *usage) {
  if (argc == 1) return;
  if (strcmp(argv[1], "--help") != 0) die("%s takes no argument, but got \"%s\"", argv[0], argv[1]);
  puts(usage);
  exit(EXIT_SUCCESS);
}

c_smm_type parse_type(const char *text) {
  c_smm_type type = C_SMM_DOUBLE;
  if (!type_named(text, &type))
    die("--type is \"%s\"; use double, float, complex-double or complex-float", text);
  return type;
}
