/* Rewrites a user's file safely. Writers take turns, and a reader sees either the old text or the
 * new. The file keeps its permissions, and its owner and group as far as the system allows. A
 * symbolic link to it stays a link. */
#ifndef TUNE_REWRITE_H
#define TUNE_REWRITE_H

#include <stddef.h>

struct rewrite {
  char *path; /* of the file itself, with all links resolved */
  int lock;
};

/* Waits until no other process is rewriting the file. A missing file is created empty, with its
 * folders. The lock is a file beside it, whose name ends in ".lock". */
struct rewrite rewrite_begin(const char *path);

/* Replaces the file's text, and releases the lock. */
void rewrite_finish(const struct rewrite *rewrite, const char *text, size_t bytes);

#endif
