#include "declaration.h"

#define INTEGER_WORDS "char short int long signed unsigned _Bool __int128 enum"
#define FLOATING_WORDS "float double _Complex"
#define OTHER_TYPE_WORDS "void struct union typeof __typeof__"
#define WORDS_WITH_BRACKETS "__attribute__ _Alignas typeof __typeof__"
#define VECTOR_WORDS "vector_size __vector_size__ ext_vector_type"
#define QUALIFIERS                                                                                 \
  "const volatile restrict __restrict __restrict__ typedef static extern register inline "         \
  "__inline __inline__ __attribute__ _Alignas c_acc_is_kernel c_acc_is_shared"

static bool is_typedef_name(const struct token *token) {
  return token->name->traits && !token->variable && !token->name->variable;
}

static bool names_type(const struct token *token) {
  return is(token, INTEGER_WORDS " " FLOATING_WORDS " " OTHER_TYPE_WORDS);
}

bool starts_type(const struct token *token) {
  return is(token, QUALIFIERS) || names_type(token) || is_typedef_name(token);
}

bool ends_operand(const struct token *token) {
  if (!is(token, ")")) return is_identifier(token) || is_number(token) || is(token, "]");
  const struct token *opening = opening_of(token);
  return !starts_type(opening + 1) || is(opening - 1, "sizeof");
}

static const struct token *skip_word(const struct token *token) {
  return is(token, WORDS_WITH_BRACKETS) ? skip(token + 1) : token + 1;
}

/* Skips what follows "struct", "union" or "enum". */
static const struct token *skip_tag_and_members(const struct token *at) {
  while (is(at, "__attribute__")) at = skip_word(at);
  if (is_identifier(at)) ++at;
  return is(at, "{") ? skip(at) : at;
}

struct declaration take_specifiers(struct range *rest) {
  const struct token *at = rest->first;
  unsigned traits = 0;
  for (bool has_type = false; at < rest->end && starts_type(at);) {
    if (is_typedef_name(at) && has_type) break;
    has_type |= !is(at, QUALIFIERS);
    traits |= is_typedef_name(at)      ? at->name->traits & ~TYPE_NAMED
              : is(at, INTEGER_WORDS)  ? TYPE_INTEGER
              : is(at, FLOATING_WORDS) ? TYPE_FLOATING
              : is(at, "const")        ? TYPE_CONSTANT
                                       : 0;
    at = is(at, "struct union enum") ? skip_tag_and_members(at + 1) : skip_word(at);
  }
  if (traits & TYPE_FLOATING) traits &= ~TYPE_INTEGER; /* long double */
  const struct range specifiers = {rest->first, at < rest->end ? at : rest->end};
  rest->first = specifiers.end;
  return (struct declaration){specifiers, .traits = traits};
}

struct declaration with_declarator(struct declaration specified, struct range declarator) {
  struct declaration whole = specified;
  const struct token *at = declarator.first;
  for (; at < declarator.end && is(at, "* ( " QUALIFIERS); at = skip_word(at))
    if (is(at, "*")) whole.traits = TYPE_POINTER;
  whole.declarator = declarator;
  whole.name = at < declarator.end && is_identifier(at) ? at : declarator.end;
  if (whole.name < declarator.end && is(whole.name + 1, "["))
    whole.traits = TYPE_ARRAY | (whole.traits & TYPE_CONSTANT);
  /* A vector of GCC's is no number, and its elements can be written like those of an array. */
  if (mentions(whole.specifiers, VECTOR_WORDS) || mentions(declarator, VECTOR_WORDS))
    whole.traits = TYPE_ARRAY;
  return whole;
}

struct declaration parameter_of(struct range tokens) {
  const struct declaration specified = take_specifiers(&tokens);
  struct declaration parameter = with_declarator(specified, tokens);
  parameter.is_array_parameter = parameter.name < tokens.end && is(parameter.name + 1, "[");
  if (parameter.is_array_parameter) parameter.traits = TYPE_POINTER;
  return parameter;
}

struct range parameters_in(const struct token *bracket) {
  struct range parameters = inside(bracket);
  if (length_of(parameters) == 1 && is(parameters.first, "void")) ++parameters.first;
  return parameters;
}
