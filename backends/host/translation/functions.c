#include "functions.h"

#include <string.h>

struct function *function_at(const struct token *token) {
  return token->name->function && is(token + 1, "(") ? token->name->function : NULL;
}

unsigned uses_of_call(const struct token *token) {
  if (function_at(token)) return token->name->function->uses;
  /* Of what no source declares, only these have effects. The rest are keywords, or mathematics. */
  const char *text = token->name->text;
  const bool is_atomic = strncmp(text, "__atomic_", strlen("__atomic_")) == 0 ||
                         strncmp(text, "__sync_", strlen("__sync_")) == 0;
  return is_atomic || is(token, "asm __asm __asm__ printf") ? USES_MEMORY : 0;
}

/* By a cast to a pointer, even a function that takes only numbers can reach memory. */
static bool may_cast_to_pointer(const struct token *token) {
  return token->name->traits & TYPE_POINTER ||
         (is(token, "*") && (is(token + 1, ")") || starts_type(token + 1)));
}

/* The index functions and the barrier are the prelude's, as are the hidden parameters. */
static unsigned uses_of_token(const struct token *token) {
  if (may_cast_to_pointer(token)) return USES_MEMORY;
  if (!is_identifier(token)) return 0;
  return uses_of_call(token) | (is(token, "c_acc_place") ? USES_PLACE : 0) |
         (is(token, "c_acc_is_shared") ? USES_GROUP : 0) |
         (is(token, "static extern") ? USES_MEMORY : 0);
}

static unsigned uses_by_name(const struct token *name) {
  return is(name, "c_acc_thread_index")   ? USES_THREAD | USES_GROUP
         : is(name, "c_acc_global_index") ? USES_THREAD | USES_GLOBAL_INDEX
         : is(name, "c_acc_group_index")  ? USES_GROUP
         : is(name, "c_acc_barrier")      ? USES_BARRIER
                                          : 0;
}

static bool takes_only_numbers(const struct function *function) {
  for (struct range rest = function->parameters; !is_empty(rest);)
    if (!(parameter_of(take_until(&rest, ",")).traits & (TYPE_INTEGER | TYPE_FLOATING)))
      return false;
  return true;
}

static void follow_calls(struct function *first) {
  for (struct function *function = first; function; function = function->next)
    function->uses = uses_by_name(function->result.name) |
                     (function->is_defined && takes_only_numbers(function) ? 0 : USES_MEMORY);
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (struct function *function = first; function; function = function->next) {
      const unsigned before = function->uses;
      for (const struct token *at = function->body.first; at < function->body.end; ++at)
        function->uses |= uses_of_token(at);
      has_changed |= function->uses != before;
    }
  }
}

/* A member that is an array can be written through a pointer, without an & to show it. */
static void note_array_members(struct range specifiers) {
  bool has_array_type = false;
  for (const struct token *at = find(specifiers, "{"); at < specifiers.end; ++at) {
    has_array_type = (has_array_type || at->name->traits & TYPE_ARRAY) && !is(at, ";");
    if (has_array_type || is(at + 1, "[")) at->name->is_array_member = true;
  }
}

struct finder {
  struct arena *arena;
  struct function **end_of_list;
};

static struct function *note_function(struct finder *finder, struct declaration declaration) {
  struct name *name = declaration.name->name;
  if (!name->function) {
    *finder->end_of_list = name->function = NEW(finder->arena, struct function);
    finder->end_of_list = &name->function->next;
  }
  struct function *function = name->function;
  function->is_kernel |= mentions(declaration.specifiers, "c_acc_is_kernel");
  if (function->is_defined) return function;
  function->parameters = parameters_in(declaration.name + 1);
  function->result = declaration;
  function->result.declarator.end = declaration.name + 1;
  return function;
}

/* Takes one declaration or definition from the start of *rest. */
static void take_declaration(struct finder *finder, struct range *rest) {
  const struct declaration specified = take_specifiers(rest);
  note_array_members(specified.specifiers);
  for (bool has_more = true; has_more && !is_empty(*rest);) {
    const struct range declarator = {rest->first, find(*rest, ", ; = {")};
    const struct declaration declaration = with_declarator(specified, declarator);
    const bool is_named = declaration.name < declarator.end;
    struct function *function = NULL;
    if (is_named && mentions(specified.specifiers, "typedef"))
      declaration.name->name->traits = declaration.traits | TYPE_NAMED;
    else if (is_named && is(declaration.name + 1, "("))
      function = note_function(finder, declaration);

    rest->first = declarator.end;
    if (is(rest->first, "{")) {
      if (function) function->body = inside(rest->first), function->is_defined = true;
      rest->first = skip(rest->first);
      return;
    }
    has_more = is(take_until(rest, ", ;").end, ",");
  }
}

struct function *functions_find(struct arena *arena, struct range source) {
  struct function *first = NULL;
  struct finder finder = {arena, &first};
  while (!is_empty(source)) take_declaration(&finder, &source);
  follow_calls(first);
  return first;
}
