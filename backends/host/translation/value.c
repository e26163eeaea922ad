#include "value.h"

#include <string.h>

#define LOOSER_THAN_RELATION "& ^ | && || ? , " ASSIGNMENTS
#define RELATIONS "< <= > >= == !="

enum { MAX_DEPTH = 32 }; /* of the brackets in which a consecutive value is looked for */

static bool is_index_along(const struct token *call, const char *axes) {
  return is(call, "c_acc_thread_index c_acc_global_index") && is(call + 1, "(") &&
         is(call + 2, axes) && is(call + 3, ")");
}

static bool is_stable(const struct variable *variable) {
  switch (variable->storage) {
  case IN_LOOP:
  case PER_THREAD: return false;
  case SHARED: return variable->declaration.traits & TYPE_ARRAY; /* it is only an address */
  default: return !variable->is_written;
  }
}

/* This never finds a value consecutive. */
static struct value scan(const struct kernel_tree *kernel, struct range expression) {
  struct value value = {UNIFORM, true, length_of(expression)};
  for (const struct token *at = expression.first; at < expression.end; ++at) {
    const struct variable *variable = at->variable;
    const unsigned uses = variable ? 0 : uses_of_call(at);
    const bool is_row = !kernel->body->has_barrier && is_index_along(at, "1 2");
    const bool has_effects = uses & USES_MEMORY || is(at, "++ -- " ASSIGNMENTS);
    const bool reads_memory = is(at, "[ ->") || (is(at, "*") && !ends_operand(at - 1));
    if (has_effects || (uses & USES_THREAD && !is_row) || (variable && variable->spread != UNIFORM))
      value.spread = VARYING;
    if (has_effects || reads_memory || is(at, "{") || (variable && !is_stable(variable)))
      value.is_stable = false;
    if (variable && variable->storage == RECOMPUTED) value.size += variable->expanded_size;
  }
  return value;
}

static bool is_integer(struct range expression) {
  for (const struct token *at = expression.first; at < expression.end; ++at) {
    const char *text = at->name->text;
    if (at->variable) {
      /* What an element of an array or a member of a struct is, nobody here knows. */
      struct range specifiers = at->variable->declaration.specifiers;
      const unsigned traits =
          is(at + 1, "[") ? take_specifiers(&specifiers).traits : at->variable->declaration.traits;
      if (!(traits & TYPE_INTEGER) || (is(at + 1, "[") && is(skip(at + 1), "."))) return false;
    } else if (function_at(at)) {
      if (!(function_at(at)->result.traits & TYPE_INTEGER)) return false;
    } else if (is_number(at)) {
      if (strpbrk(text, strpbrk(text, "xX") ? ".pP" : ".eE")) return false;
    } else if (is_identifier(at) && !(at->name->traits & TYPE_INTEGER) &&
               !is(at, "int long short signed unsigned const sizeof min max")) {
      return false;
    }
  }
  return true;
}

/* Takes the first term of a sum. */
static struct range take_term(struct range *rest) {
  const struct token *end = skip(rest->first);
  while (end < rest->end && !(is(end, "+ -") && ends_operand(end - 1))) end = skip(end);
  const struct range term = {rest->first, end};
  rest->first = end;
  return term;
}

/* With `is_guess`, it is enough that one term of a sum is consecutive. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool is_consecutive(const struct kernel_tree *kernel, struct range value, bool is_guess,
                           int depth) {
  value = unwrapped(value);
  if (is_empty(value) || depth > MAX_DEPTH ||
      find(value, "<< >> " RELATIONS " " LOOSER_THAN_RELATION) < value.end)
    return false;
  const struct token *first = value.first;
  if (length_of(value) == 1) return first->variable && first->variable->spread == CONSECUTIVE;
  if (length_of(value) == 4 && is_index_along(first, "0")) return true;

  struct range rest = value;
  if (take_term(&rest).end == value.end) {
    const bool is_cast = is(first, "(") && starts_type(first + 1) &&
                         parameter_of(inside(first)).traits & TYPE_INTEGER;
    return (is_cast || is(first, "+")) &&
           is_consecutive(kernel, (struct range){skip(first), value.end}, is_guess, depth + 1);
  }
  int consecutive_terms = 0;
  for (rest = value; !is_empty(rest);) {
    const struct range term = take_term(&rest);
    if (is_consecutive(kernel, term, is_guess, depth + 1))
      ++consecutive_terms;
    else if (!is_guess && (scan(kernel, term).spread != UNIFORM || !is_integer(term)))
      return false;
  }
  return consecutive_terms == 1;
}

struct value value_of(const struct kernel_tree *kernel, struct range expression) {
  struct value value = scan(kernel, expression);
  if (value.spread == VARYING && is_consecutive(kernel, expression, false, 0))
    value.spread = CONSECUTIVE;
  return value;
}

bool find_bound(const struct kernel_tree *kernel, const struct statement *statement,
                struct bound *bound) {
  /* In this order, the relation i ^ 1 has the operands swapped, and i ^ 2 is the negation. */
  static const char *const relations[] = {"<", ">", ">=", "<=", "==", "==", "!=", "!="};
  const struct range condition = unwrapped(statement->expression);
  const struct token *sign = find(condition, RELATIONS);
  if (sign == condition.end || find(condition, LOOSER_THAN_RELATION) < condition.end) return false;
  const struct range left = {condition.first, sign}, right = {sign + 1, condition.end};
  if (find(right, RELATIONS) < right.end) return false;

  const bool is_swapped = value_of(kernel, left).spread == UNIFORM;
  int relation = 0;
  while (!is(sign, relations[relation])) ++relation;
  relation ^= is_swapped | statement->is_negated << 1;
  *bound =
      (struct bound){is_swapped ? right : left, is_swapped ? left : right, relations[relation]};
  return *bound->relation != '!' && value_of(kernel, bound->consecutive).spread == CONSECUTIVE &&
         value_of(kernel, bound->uniform).spread == UNIFORM;
}

bool has_consecutive_subscript(const struct kernel_tree *kernel, struct range expression) {
  for (const struct token *at = expression.first; at < expression.end; ++at)
    if (is(at, "[") && !is(skip(at), "[") && is_consecutive(kernel, inside(at), true, 0))
      return true;
  return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): the size of a recomputed value is bounded */
static bool may_divide(struct range expression) {
  for (const struct token *at = expression.first; at < expression.end; ++at)
    if (at->variable ? at->variable->storage == RECOMPUTED && may_divide(at->variable->value)
                     : is(at, "/ %") || (function_at(at) &&
                                         strncmp(at->name->text, "c_acc_", strlen("c_acc_")) != 0))
      return true;
  return false;
}

const struct token *end_of_prefetchable_element(const struct kernel_tree *kernel,
                                                const struct token *at) {
  if (!at->variable || !(at->variable->declaration.traits & TYPE_POINTER) || !is(at + 1, "["))
    return NULL;
  const struct range element = {at, skip(at + 1)};
  const struct value array = scan(kernel, (struct range){at, at + 1});
  const struct value index = value_of(kernel, inside(at + 1));
  if (array.spread != UNIFORM || index.spread != CONSECUTIVE) return NULL;
  return array.is_stable && index.is_stable && !may_divide(element) ? element.end : NULL;
}
