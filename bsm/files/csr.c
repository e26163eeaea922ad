/* Reads the text that CP2K calls CSR: no header, and a line "row column value" for each element of
 * a square matrix. A complex value has two parts. */
#include "common/arithmetic.h"
#include "fields.h"
#include "formats.h"

/* Whether the first entry, if it has no point, may be the line of sizes that Matrix Market has. */
static bool lacks_banner(const struct entries *entries, const int64_t last[AXIS_COUNT]) {
  return entries->count > 1 && entries->places[0][ROWS] + 1 == last[ROWS] &&
         entries->places[0][COLUMNS] + 1 == last[COLUMNS] &&
         entries->values[0] == trunc(entries->values[0]) && entries->values[0] > 0;
}

c_acc_status read_csr(struct source *source, char *line, struct entries *entries) {
  int64_t last[AXIS_COUNT] = {0, 0};
  bool has_upper = false, has_lower = false;
  const bool first_has_point = line[strcspn(line, ".%#")] == '.';
  choose_separator(source, line);
  while (line) {
    int64_t row = 0, column = 0;
    double value[2] = {0, 0};
    TRY(field_whole(source, &line, "the row", 1, MAX_ROWS, &row));
    TRY(field_whole(source, &line, "the column", 1, MAX_ROWS, &column));
    TRY(field_real(source, &line, "the value", &value[0]));
    if (!entries->count) entries->type = is_line_end(line) ? C_SMM_DOUBLE : C_SMM_COMPLEX_DOUBLE;
    if (entries->type == C_SMM_COMPLEX_DOUBLE && source->separator == ',' && !first_has_point)
      return FAIL_AT(source, "%s",
                     "the value may be complex or have a decimal comma; write it with a point");
    if (entries->type == C_SMM_COMPLEX_DOUBLE)
      TRY(field_real(source, &line, "the imaginary part", &value[1]));
    TRY(fields_end(source, line));
    TRY(entries_add(entries, row - 1, column - 1, value));
    last[ROWS] = MAX(last[ROWS], row);
    last[COLUMNS] = MAX(last[COLUMNS], column);
    has_upper |= row < column;
    has_lower |= row > column;
    TRY(next_line_of_fields(source, &line));
  }
  if (!first_has_point && lacks_banner(entries, last))
    return FAIL_IN(source, "%s",
                   "this looks like Matrix Market without its first line, such as "
                   "\"%%MatrixMarket matrix coordinate real general\"");
  entries->extent[ROWS] = entries->extent[COLUMNS] = (int32_t)MAX(last[ROWS], last[COLUMNS]);
  entries->is_extent_least = true;
  /* That is what CP2K writes with UPPER_TRIANGULAR. */
  if (has_upper && !has_lower) entries->mirror = MIRROR_HERMITIAN;
  return C_ACC_SUCCESS;
}
