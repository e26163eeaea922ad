/* NOLINTBEGIN(misc-no-recursion): the plan has bounded the size of a recomputed value. */
#include "output.h"

#include <stdarg.h>

#define NAME_FORMAT "c_acc_v%d"
#define LEFT_OUT                                                                                   \
  "const static extern register inline __inline __inline__ c_acc_is_shared c_acc_is_kernel"
#define RESTRICT "restrict __restrict __restrict__"

void put(struct output *output, const char *format, ...) {
  va_list values;
  va_start(values, format);
  /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses track in the recursion */
  output->has_failed |= vfprintf(output->file, format, values) < 0;
  va_end(values);
}

static bool needs_place(const struct token *token) {
  return function_at(token) && !token->variable && uses_of_call(token) & USES_PLACE;
}

void put_source(struct output *output, const char *text, struct range tokens) {
  int depth = 0;
  for (const struct token *at = tokens.first; at < tokens.end; ++at) {
    depth += is(at, "{") - is(at, "}");
    if (!needs_place(at) || at + 2 >= tokens.end) continue;
    const bool is_alone = is_empty(parameters_in(at + 1));
    put(output, "%.*s%s%s", (int)(at[1].start + 1 - text), text,
        depth > 0 ? "C_ACC_PLACE" : "C_ACC_PLACE_PARAMETERS", is_alone ? "" : ", ");
    text = at[1].start + 1;
    if (is_alone && is(at + 2, "void")) text = at[2].start + sizeof "void" - 1;
  }
  put(output, "%s", text);
}

void put_expression(struct output *output, struct range tokens) {
  for (const struct token *at = tokens.first; at < tokens.end; ++at) {
    if (at->variable) {
      put_variable(output, at->variable);
    } else if (needs_place(at)) {
      put(output, " %s(C_ACC_PLACE%s", at->name->text, is(at + 2, ")") ? "" : ",");
      ++at;
    } else {
      put(output, " %s", at->name->text);
    }
  }
}

void put_name(struct output *output, const struct variable *variable) {
  put(output, " " NAME_FORMAT, variable->number);
}

void put_variable(struct output *output, const struct variable *variable) {
  const int number = variable->number;
  if (variable->storage == RECOMPUTED || variable->storage == COUNTER) {
    put(output, " ((");
    put_declaration(output, &variable->declaration, "", false);
    put(output, ")(");
    if (variable->storage == RECOMPUTED)
      put_expression(output, variable->value);
    else
      put(output, NAME_FORMAT " + (c_acc_x - " NAME_FORMAT "_x)", number, number);
    put(output, "))");
  } else if (variable->storage == PER_THREAD || variable->storage == SHARED) {
    put(output, " c_acc_work->" NAME_FORMAT "%s", number,
        variable->storage == SHARED ? "" : "[C_ACC_SLOT]");
  } else {
    put_name(output, variable);
  }
}

static void put_type_tokens(struct output *output, struct range tokens, bool is_restricted) {
  for (const struct token *at = tokens.first; at < tokens.end;) {
    const struct range part = {at, skip(at + is(at, "__attribute__"))};
    if (is(at, "(") && part.end > tokens.end) { /* the name is inside the bracket */
      put(output, "(");
      ++at;
      continue;
    }
    if (!is(at, LEFT_OUT) && (is_restricted || !is(at, RESTRICT)) &&
        !mentions(part, "always_inline"))
      put_expression(output, part);
    at = part.end;
  }
}

void put_declaration(struct output *output, const struct declaration *declaration, const char *name,
                     bool is_restricted) {
  const struct range declarator = declaration->declarator;
  const struct token *after = declaration->name + (declaration->name < declarator.end);
  if (declaration->is_array_parameter) after = skip(after);
  put_type_tokens(output, declaration->specifiers, is_restricted);
  put_type_tokens(output, (struct range){declarator.first, declaration->name}, is_restricted);
  put(output, declaration->is_array_parameter ? " (*%s)" : " %s", name);
  put_expression(output, (struct range){after, declarator.end});
}

void put_definition(struct output *output, const struct variable *variable, const char *suffix) {
  char name[64];
  snprintf(name, sizeof name, NAME_FORMAT "%s", variable->number, suffix);
  put_declaration(output, &variable->declaration, name, !variable->scope);
}
/* NOLINTEND(misc-no-recursion) */
