/* Helpers for the commands' arguments. argv[0] is the command's name. */
#ifndef TUNE_ARGUMENTS_H
#define TUNE_ARGUMENTS_H

#include "c_smm.h"

#include <getopt.h>

/* Like getopt_long, but dies at a bad option. `letters` must begin with a colon. The message
 * says that the option is not for `scope`. */
int next_option(int argc, char **argv, const char *letters, const struct option *known,
                const char *scope);

/* With --help, it prints `usage` and exits. It dies at any other argument. */
void expect_no_arguments(int argc, char **argv, const char *usage);

/* Parses the value of --type, or dies. */
c_smm_type parse_type(const char *text);

#endif
