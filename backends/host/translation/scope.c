#include "scope.h"

struct variable *scope_add(struct scope *scope, struct declaration declaration) {
  struct variable *variable = NEW(scope->arena, struct variable);
  *variable = (struct variable){declaration, .number = ++scope->numbers};
  *scope->end_of_list = variable;
  scope->end_of_list = &variable->next;
  return variable;
}

void scope_bind(struct scope *scope, struct variable *variable) {
  if (variable->declaration.name == variable->declaration.declarator.end) return;
  struct name *name = variable->declaration.name->name;
  variable->frame = scope->frame;
  variable->shadowed = name->variable;
  variable->older_in_scope = scope->newest;
  name->variable = scope->newest = variable;
}

void scope_end(struct scope *scope, const struct variable *newest) {
  for (; scope->newest != newest; scope->newest = scope->newest->older_in_scope)
    scope->newest->declaration.name->name->variable = scope->newest->shadowed;
}

struct token *scope_resolve(const struct scope *scope, struct range tokens) {
  struct token *const first = tokens_allocate(scope->arena, length_of(tokens)), *copy = first;
  for (const struct token *at = tokens.first; at < tokens.end; ++at, ++copy) {
    struct variable *variable = at->name->variable;
    *copy = *at;
    if (variable && variable->frame == scope->frame && !is(at - 1, ". -> struct union enum"))
      copy->variable = variable;
  }
  return first;
}

static void note_use(const struct scope *scope, struct token *token) {
  struct variable *variable = token->variable;
  const struct token *before = token - 1, *after = token + 1;
  bool is_array = variable->declaration.traits & TYPE_ARRAY;
  /* Widens the use to all of "(s.a).b". */
  for (;;) {
    if (is(after, ".") && is_identifier(after + 1))
      is_array |= after[1].name->is_array_member, after += 2;
    else if (is(before, "(") && is(after, ")") && !is_identifier(before - 1))
      --before, ++after;
    else
      break;
  }
  /* Then what is written, or whose address is taken, is not the variable but what it points to. */
  const bool is_followed = is(after, "[ ->");
  token->is_write = is(after, "++ --") || (is(before, "++ --") && !is_followed) ||
                    (is(after, ASSIGNMENTS) && !is(before, "*"));
  const bool is_addressed = is(before, "&") && !ends_operand(before - 1) && !is_followed;
  const bool is_constant = variable->declaration.traits & TYPE_CONSTANT;
  variable->is_exposed |= (is_addressed || is_array) && !is_constant;
  variable->is_pointed_to |= is_addressed || is_array;
  const bool is_step = scope->stepping && variable->scope == scope->stepping;
  variable->is_written |= token->is_write && !is_step;
}

void scope_note_writes(const struct scope *scope, struct token *first, const struct token *end) {
  for (struct token *at = first; at < end; ++at)
    if (at->variable) note_use(scope, at);
}
