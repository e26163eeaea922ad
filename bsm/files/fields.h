/* The numbers on a line. Each function takes the field at `*at`, and moves on to the next one.
 * `name` is what an error calls the field. */
#ifndef BSM_FILES_FIELDS_H
#define BSM_FILES_FIELDS_H

#include "source.h"

#include <string.h>

static inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

static inline bool begins_comment(char letter) { return letter == '%' || letter == '#'; }

static inline bool is_line_end(const char *at) { return !*at || begins_comment(*at); }

/* What may stand between two fields. */
#define SEPARATORS " \t,;"

/* Whether the line has only separators, as a spreadsheet's empty row does. */
static inline bool is_empty_row(const char *line) { return !line[strspn(line, SEPARATORS)]; }

/* Sets source->separator from the file's first line of numbers, and puts blanks in its place. That
 * line begins with two whole numbers, so a comma between those is no decimal comma. */
void choose_separator(struct source *source, char *line);

/* Like source_next_line, but passes over comments and empty rows, and puts blanks in the place of
 * source->separator. */
c_acc_status next_line_of_fields(struct source *source, char **line);

/* Refuses a field with a character that is not ASCII, which a message may not show. */
c_acc_status check_ascii(const struct source *source, const char *field, const char *name);

c_acc_status field_whole(const struct source *source, char **at, const char *name, int64_t least,
                         int64_t most, int64_t *number);

/* Rounds correctly, and takes Fortran's exponents too. The thread must be in the C locale. */
c_acc_status field_real(const struct source *source, char **at, const char *name, double *number);

/* Refuses another field. */
c_acc_status fields_end(const struct source *source, const char *at);

#endif
