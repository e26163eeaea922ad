/* Merges rows into a tuning table, and leaves the rest of its text as the user wrote it. */
#ifndef TUNE_MERGE_H
#define TUNE_MERGE_H

#include "table_file.h"

/* Adds the sources' rows to the table at `path`, which is created if need be. Of several rows with
 * one key, the last counts. Returns the number of distinct keys in the sources. */
size_t table_merge(const char *path, const struct table_file *sources, int source_count);

#endif
