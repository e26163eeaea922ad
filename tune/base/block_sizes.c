#include "block_sizes.h"

#include "c_bsm.h"
#include "input.h"
#include "reader.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* All sizes may stand on one line, which is then too long for read_fields. */
static char *read_text(const char *path) {
  FILE *file = input_open(path);
  char *text = NULL;
  size_t room = 0;
  const ssize_t length = getdelim(&text, &room, '\0', file);
  if (ferror(file)) die("cannot read %s: %s", path, strerror(errno));
  if (length < 0) die("%s is empty; it should list the block sizes, one a line", path);
  if (!text[length - 1]) die("%s is not ASCII or UTF-8 text", path);
  fclose(file);
  return text;
}

static const char separators[] = " \t,;|\"'[]()";

static bool has_word(const char *line) {
  while (*(line += strspn(line, separators))) {
    char *end = NULL;
    if (!isfinite(strtod(line, &end)) || end == line) return true;
    line += strcspn(line, separators);
  }
  return false;
}

/* NumPy and spreadsheets save whole numbers as 13.0 or 1.3e+01 too. Before the first size, a line
 * with a word is a title. */
static void add_line(struct block_sizes *sizes, char *line, const char *path, long line_number) {
  char *rest = NULL;
  line[strcspn(line, "#%!")] = '\0';
  if (!sizes->count && has_word(line)) return;
  for (char *field = strtok_r(line, separators, &rest); field;
       field = strtok_r(NULL, separators, &rest)) {
    char *end = NULL;
    const double size = strtod(field, &end);
    if (*end || !(size >= 0 && size <= C_SMM_MAX_EDGE) || size != floor(size))
      die("%s:%ld: a block size is \"%.40s\"; use a whole number from 0 to %d", path, line_number,
          field, C_SMM_MAX_EDGE);
    if (sizes->count == C_BSM_MAX_BLOCK_ROWS)
      die("%s lists more than %d block sizes", path, C_BSM_MAX_BLOCK_ROWS);
    sizes->of = with_room(sizes->of, sizes->count, sizeof *sizes->of);
    sizes->of[sizes->count++] = (int32_t)size;
  }
}

struct block_sizes block_sizes_read(const char *path) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  struct block_sizes sizes = {0};
  char *text = read_text(path), *line = text;
  if (strncmp(line, byte_order_mark, 3) == 0) line += 3;
  for (long line_number = 1; *line; ++line_number) {
    char *end = line + strcspn(line, "\r\n");
    char *next = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
    *end = '\0';
    add_line(&sizes, line, path, line_number);
    line = next;
  }
  free(text);
  if (!sizes.count) die("%s lists no block sizes; give one number a line, and nothing else", path);
  return sizes;
}
