/* What `c_acc multiply` and `c_acc density` share: their command line, and their matrices' files.
 */
#ifndef TUNE_MATRIX_FILES_H
#define TUNE_MATRIX_FILES_H

#include "tune/base/world.h"

#define MATRIX_FILES_HELP                                                                          \
  "A matrix is read from Matrix Market, DBCSR's binary format or CP2K's .csr text, plain or xz.\n" \
  "The output is Matrix Market, compressed if its name ends in .xz.\n\n"                           \
  "  --blocks FILE  the block sizes of rows and columns, one a line (default: those of the\n"      \
  "                 first matrix's file, or else a choice of ours)\n"                              \
  "  --alone        " ALONE_HELP

struct matrix_files {
  char **inputs;
  int input_count;
  const char *output, *blocks, *electrons; /* NULL if not given */
  double eps;
  bool is_alone;
};

/* With --help, it prints `usage` and exits. */
struct matrix_files matrix_files_parse(int argc, char **argv, const char *usage,
                                       double default_eps);

/* Starts the world, and reads one or two inputs, so that they have one type, and the rows of the
 * second have the sizes of the first one's columns. It first refuses an output that could not be
 * written. */
void matrix_files_read(const struct matrix_files *files, c_bsm_matrix *matrices);

/* Writes the output, if there is one, and ends the progress reports. */
void matrix_files_write(const struct matrix_files *files, c_bsm_matrix matrix);

#endif
