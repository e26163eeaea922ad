/* The file of a trace, which earlier runs and other processes may share. It is only ever added to,
 * under a lock. If it cannot take an addition, that goes to FILE-2, or FILE-3, and so on. */
#ifndef SMM_TRACE_FILE_H
#define SMM_TRACE_FILE_H

#include "c_acc.h"

#include <stdbool.h>
#include <stdio.h>

#define TRACE_HEADING "version 1\n"

struct addition {
  int64_t elements[3]; /* that its blocks take up in A, B and C */
  /* Prints it with its blocks from `starts` on, where they overlap none that the file has. */
  c_acc_status (*print)(FILE *text, const int64_t starts[3]);
};

/* Creates the file if there is none. *is_new is false if the process has added to it before. */
c_acc_status trace_file_open(const char *path, bool *is_new);

/* Adds all of the addition or nothing, and closes the file. */
c_acc_status trace_file_close(const struct addition *addition);

#endif
