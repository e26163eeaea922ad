#include "fields.h"

#include "common/arithmetic.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_QUOTED_BYTES = 40 };

/* A comment needs a blank before it, or else 1.#INF and 5% would pass for numbers. */
static bool ends_field(const char *at) { return is_blank(*at) || !*at; }

static int quoted_length(const char *field) {
  return (int)MIN(strcspn(field, " \t"), MAX_QUOTED_BYTES);
}

c_acc_status check_ascii(const struct source *source, const char *field, const char *name) {
  for (; !ends_field(field); ++field)
    if ((unsigned char)*field > 127)
      return FAIL_AT(source, "%s has a character that is not ASCII, such as a no-break space",
                     name);
  return C_ACC_SUCCESS;
}

static c_acc_status refuse(const struct source *source, const char *field, const char *name,
                           const char *advice) {
  if (is_line_end(field) || *field == source->separator)
    return FAIL_AT(source, "%s is missing", name);
  TRY(check_ascii(source, field, name));
  const int length = quoted_length(field);
  if (strcspn(field, ",;") < (size_t)length)
    advice = "put a point before decimals, and one kind of separator between all numbers";
  if (*field == '"') advice = "leave out the quotes";
  return FAIL_AT(source, "%s is \"%.*s\"; %s", name, length, field, advice);
}

/* A separator stays where it ends an empty field that other fields follow, so that it is refused.
 */
static void blank_separators(char separator, char *line) {
  char *end = line + strlen(line);
  while (end > line && (is_blank(end[-1]) || end[-1] == separator)) *--end = '\0';
  for (bool follows_field = false; line < end; ++line) {
    if (is_blank(*line)) continue;
    const bool is_separator = *line == separator;
    if (is_separator && follows_field) *line = ' ';
    follows_field = !is_separator;
  }
}

void choose_separator(struct source *source, char *line) {
  char first = 0, second = 0;
  const int found = sscanf(line, "%*[+.0-9eE] %c %*[+.0-9eE] %c", &first, &second);
  if ((first != ',' && first != ';') || (found == 2 && second != first)) return;
  source->separator = first;
  blank_separators(first, line);
}

c_acc_status next_line_of_fields(struct source *source, char **line) {
  do TRY(source_next_line(source, line));
  while (*line && !is_digit(**line) && (begins_comment(**line) || is_empty_row(*line)));
  if (*line && source->separator) blank_separators(source->separator, *line);
  return C_ACC_SUCCESS;
}

c_acc_status field_whole(const struct source *source, char **at, const char *name, int64_t least,
                         int64_t most, int64_t *number) {
  char *first = *at + (**at == '+'), *end = first;
  int64_t value = 0;
  for (; is_digit(*end) && value < INT64_MAX / 10; ++end) value = 10 * value + (*end - '0');
  if (end == first || !ends_field(end) || value < least || value > most) {
    char advice[80];
    snprintf(advice, sizeof advice, "use a whole number from %" PRId64 " to %" PRId64, least, most);
    return refuse(source, *at, name, advice);
  }
  *number = value;
  *at = after_blanks(end);
  return C_ACC_SUCCESS;
}

/* A number without its sign: digits * 10^exponent, unless it has too many digits to be held. */
struct decimal {
  uint64_t digits;
  int exponent;
  bool has_all_digits;
  char *mark, *end; /* where its exponent begins, and where that ends */
};

static char *scan_digits(char *at, struct decimal *decimal) {
  for (; is_digit(*at); ++at)
    if (decimal->digits < UINT64_MAX / 10)
      decimal->digits = 10 * decimal->digits + (uint64_t)(*at - '0');
    else
      decimal->has_all_digits = false;
  return at;
}

/* Fortran writes D for E, and leaves the letter out before an exponent of three digits. */
static bool scan_decimal(char *start, struct decimal *decimal) {
  *decimal = (struct decimal){.has_all_digits = true};
  char *point = scan_digits(start, decimal);
  const bool has_point = *point == '.';
  char *at = decimal->mark = decimal->end = has_point ? scan_digits(point + 1, decimal) : point;
  if (at - start == has_point) return false;
  decimal->exponent = -(int)(at - point - has_point);
  if (ends_field(at)) return true;

  const bool has_letter = *at == 'e' || *at == 'E' || *at == 'd' || *at == 'D';
  at += has_letter;
  const bool is_negative = *at == '-';
  const char *first = at += is_negative || *at == '+';
  int exponent = 0;
  for (; is_digit(*at); ++at) exponent = MIN(10 * exponent + (*at - '0'), 2 * MAX_LINE_BYTES);
  decimal->exponent += is_negative ? -exponent : exponent;
  decimal->end = at;
  return ends_field(at) && (has_letter ? at > first : has_point && at - first == 3);
}

static const double exact_powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                      1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                      1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* If the digits and the power of ten are both exact doubles, one operation rounds correctly. */
static bool convert_exactly(const struct decimal *decimal, double *number) {
  const size_t power = (size_t)abs(decimal->exponent);
  if (FLT_EVAL_METHOD != 0 || !decimal->has_all_digits || decimal->digits >> DBL_MANT_DIG ||
      power >= COUNT_OF(exact_powers))
    return false;
  const double digits = (double)decimal->digits;
  *number = decimal->exponent < 0 ? digits / exact_powers[power] : digits * exact_powers[power];
  return true;
}

/* For the 17 digits that programs usually print. Three roundings in long double leave the exact
 * value well inside an interval of 4 epsilons to either side. If both of its ends round to the same
 * double, so does the value. */
static bool convert_closely(const struct decimal *decimal, double *number) {
  static const long double large_powers[] = {1e0L,  1e16L, 1e32L, 1e48L,
                                             1e64L, 1e80L, 1e96L, 1e112L};
  const size_t power = (size_t)abs(decimal->exponent);
  if (!decimal->has_all_digits || power / 16 >= COUNT_OF(large_powers)) return false;
  const long double scale = large_powers[power / 16] * exact_powers[power % 16];
  const long double digits = (long double)decimal->digits;
  const long double value = decimal->exponent < 0 ? digits / scale : digits * scale;
  const long double margin = 4 * LDBL_EPSILON * value, low = value - margin;
  *number = (double)low;
  /* The first test fails where long double has less than its precision, as under Valgrind. */
  return low < value && *number == (double)(value + margin);
}

/* The C library knows no other exponent than one with an E. */
static c_acc_status convert_by_library(const char *start, const struct decimal *decimal,
                                       double *number) {
  const char *mark = decimal->mark;
  if (mark == decimal->end || *mark == 'e' || *mark == 'E') {
    *number = strtod(start, NULL);
    return C_ACC_SUCCESS;
  }
  const char *exponent = mark + (*mark == 'd' || *mark == 'D');
  const size_t head = (size_t)(mark - start), tail = (size_t)(decimal->end - exponent);
  char *copy = malloc(head + tail + 2);
  if (!copy) return FAIL_NO_HOST_MEMORY();
  memcpy(copy, start, head);
  copy[head] = 'E';
  memcpy(copy + head + 1, exponent, tail);
  copy[head + 1 + tail] = '\0';
  *number = strtod(copy, NULL);
  free(copy);
  return C_ACC_SUCCESS;
}

c_acc_status field_real(const struct source *source, char **at, const char *name, double *number) {
  char *start = *at + (**at == '-' || **at == '+');
  struct decimal decimal;
  if (scan_decimal(start, &decimal)) {
    if (!convert_exactly(&decimal, number) && !convert_closely(&decimal, number))
      TRY(convert_by_library(start, &decimal, number));
    if (isinf(*number)) return refuse(source, *at, name, "that is too large for double precision");
  } else {
    const bool is_word = *start && strchr("iInN", *start); /* inf or nan */
    if (is_word) *number = strtod(start, &decimal.end);
    if (!is_word || !ends_field(decimal.end)) return refuse(source, *at, name, "use a number");
  }
  if (**at == '-') *number = -*number;
  *at = after_blanks(decimal.end);
  return C_ACC_SUCCESS;
}

c_acc_status fields_end(const struct source *source, const char *at) {
  if (is_line_end(at)) return C_ACC_SUCCESS;
  return FAIL_AT(source, "\"%.*s\" is one field too many", quoted_length(at), at);
}
