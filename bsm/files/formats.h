/* The reader of each format. The caller destroys the entries, even after an error. */
#ifndef BSM_FILES_FORMATS_H
#define BSM_FILES_FORMATS_H

#include "entries.h"
#include "source.h"

/* Comments with which we keep the block sizes in a Matrix Market file. Each may be repeated.
 * Without a version, they are of the first. */
enum { COMMENTS_VERSION = 1 };
#define VERSION_COMMENT "% c_acc version:"
#define ROW_SIZES_COMMENT "% c_acc row sizes:"
#define COLUMN_SIZES_COMMENT "% c_acc column sizes:"

/* The readers of text take the first line that is theirs. */
bool is_matrix_market_banner(char *line);
c_acc_status read_matrix_market(struct source *source, char *banner, struct entries *entries);
c_acc_status read_csr(struct source *source, char *line, struct entries *entries);

#define DBCSR_SIGNATURE "DBCSRv_"
c_acc_status read_dbcsr(struct source *source, struct entries *entries);

#endif
