/* A private folder in which the compiler runs, and which is gone afterwards. */
#ifndef HOST_WORKSHOP_H
#define HOST_WORKSHOP_H

#include "c_acc.h"

struct workshop {
  char *folder;
  char *input, *output, *log; /* the paths of its files */
};

c_acc_status workshop_open(struct workshop *workshop, const char *parent_folder);

/* Runs `command`, a program's path and its arguments, with no shell. It reads `text` as its
 * standard input, and must write workshop->output. The result is that file's content, with a zero
 * byte after it; the caller frees it. If the program fails, its messages are those of a
 * C_ACC_ERROR_COMPILE. */
c_acc_status workshop_run(const struct workshop *workshop, const char *const *command,
                          const char *text, char **result, size_t *bytes);

void workshop_close(struct workshop *workshop);

#endif
