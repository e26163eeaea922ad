/* Replaces a user's file in one step, so that a reader sees either the old content or the new. The
 * file keeps its permissions, and its owner and group as far as the system allows. A symbolic link
 * to it stays a link. After a failure, errno has the cause. */
#ifndef COMMON_REPLACE_H
#define COMMON_REPLACE_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

typedef bool content_writer(FILE *file, const void *context);

/* The file need not exist. If the call fails, the file is as it was, and no other is left. */
bool replace_file(const char *path, content_writer *write_content, const void *context);

/* Gives an open file the owner and permissions of another, and the `added` ones. */
bool copy_permissions(int file, const char *model_path, mode_t added);

#endif
