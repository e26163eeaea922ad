#ifndef TUNE_INPUT_H
#define TUNE_INPUT_H

#include <stdio.h>

/* Opens a file to read: decompressed if its name ends in .xz, and standard input if it is "-". */
FILE *input_open(const char *path);

#endif
