/* The part of `c_acc bench` for whole products. It has options of its own. */
#ifndef TUNE_PRODUCTS_H
#define TUNE_PRODUCTS_H

#include "tune/base/world.h"

#define PRODUCTS_HELP                                                                              \
  "usage: c_acc bench [OPTIONS] {--liquid SPEC | --product FILE}...\n\n"                           \
  "Checks and times whole products of block-sparse matrices, with c_bsm.\n\n"                      \
  "  --liquid SPEC   the square of a model matrix, SIZES:L:R[:s], such as 23:11:4\n"               \
  "  --product FILE  a recorded product (.xz too; - is standard input)\n"                          \
  "  --symmetric     square the upper triangle of each liquid, into a symmetric C\n"               \
  "  --algebra       time sums, norms and copies of each liquid instead\n"                         \
  "  --alone         " ALONE_HELP                                                                  \
  "  --type TYPE     double (default), float, complex-double or complex-float\n"                   \
  "  --runs N        warm ones, of which the best counts (default 3)\n"                            \
  "  --resident      leave out the time from host to host\n"                                       \
  "  --csv           print CSV\n"

bool asks_for_products(int argc, char **argv);
int products_command(int argc, char **argv);

#endif
