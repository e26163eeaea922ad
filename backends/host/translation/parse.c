/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it. */
#include "parse.h"

#include <string.h>

enum { MAX_DEPTH = 500, MAX_NUMBERS = 1 << 20 };

/* What a function's statements refer to. */
struct parser {
  struct scope *scope;
  struct range rest;
  struct statement *body, *to_break, *to_continue;
  struct variable *result; /* NULL for void */
  int depth;
};

static _Noreturn void refuse(const struct parser *parser, const char *obstacle) {
  give_up(parser->scope->arena, obstacle);
}

static struct statement *append(const struct parser *parser, struct statement *parent,
                                enum kind kind) {
  struct statement *statement = NEW(parser->scope->arena, struct statement);
  *statement = (struct statement){kind, ++parser->scope->numbers, .parent = parent,
                                  .depth = parent ? parent->depth + 1 : 0};
  if (statement->depth > MAX_DEPTH) refuse(parser, "too deep a nesting");
  if (statement->number > MAX_NUMBERS) refuse(parser, "too many statements");
  if (parent) {
    *(parent->last ? &parent->last->next : &parent->first) = statement;
    parent->last = statement;
  }
  return statement;
}

static void append_leave(const struct parser *parser, struct statement *block,
                         struct statement *target) {
  if (!target) refuse(parser, "a break or continue outside a loop");
  append(parser, block, LEAVE)->target = target;
  target->is_target = true;
}

static void append_barrier(const struct parser *parser, struct statement *block) {
  for (struct statement *at = append(parser, block, BARRIER); at; at = at->parent) {
    if (at->kind == SWITCH) refuse(parser, "a barrier inside a switch");
    at->has_barrier = true;
  }
}

static struct variable *append_variable(const struct parser *parser, struct statement *block,
                                        struct declaration declaration) {
  struct variable *variable = scope_add(parser->scope, declaration);
  variable->scope = block;
  append(parser, block, DECLARATION)->variable = variable;
  return variable;
}

static struct token token_for(struct variable *variable) {
  static struct name any = {.text = "variable"};
  return (struct token){&any, .variable = variable};
}

static struct range alone(const struct parser *parser, struct variable *variable) {
  struct token *token = tokens_allocate(parser->scope->arena, 1);
  *token = token_for(variable);
  return (struct range){token, token + 1};
}

static struct range resolved(const struct parser *parser, struct range tokens) {
  const struct token *first = scope_resolve(parser->scope, tokens);
  return (struct range){first, first + length_of(tokens)};
}

static struct statement *parse_statement(struct parser *parser, struct statement *block);

static void parse_statements(struct parser parser, struct statement *block, struct range tokens) {
  const struct variable *newest = parser.scope->newest;
  for (parser.rest = tokens; !is_empty(parser.rest);) block = parse_statement(&parser, block);
  scope_end(parser.scope, newest);
}

/* The function's parameters become variables of `body`, whose initial values are `arguments`. */
static void parse_function(const struct parser *caller, const struct function *function,
                           struct statement *body, const struct range *arguments,
                           struct variable *result) {
  struct scope *scope = caller->scope;
  const struct variable *newest = scope->newest;
  const int callers_frame = scope->frame;
  scope->frame = ++scope->numbers;
  for (struct range rest = function->parameters; !is_empty(rest);) {
    struct variable *parameter =
        append_variable(caller, body, parameter_of(take_until(&rest, ",")));
    parameter->value = *arguments++;
    scope_bind(scope, parameter);
  }
  parse_statements((struct parser){scope, .body = body, .result = result, .depth = caller->depth},
                   body, function->body);
  scope_end(scope, newest);
  scope->frame = callers_frame;
}

static size_t count_items(struct range list) {
  size_t count = 0;
  for (; !is_empty(list); take_until(&list, ",")) ++count;
  return count;
}

static struct range without_barriers(const struct parser *parser, struct statement *block,
                                     struct range tokens);

/* Appends the body of the function that `call` calls. Returns its result, or NULL for void. */
static struct variable *inline_call(const struct parser *parser, struct statement *block,
                                    const struct token *call) {
  const struct function *function = function_at(call);
  if (is(call, "c_acc_barrier")) {
    append_barrier(parser, block);
    return NULL;
  }
  struct range list = inside(call + 1);
  const size_t count = count_items(list);
  if (count != count_items(function->parameters)) refuse(parser, "a call with wrong arguments");
  struct range *arguments = arena_allocate(parser->scope->arena, count, sizeof *arguments);
  for (size_t i = 0; i < count; ++i)
    arguments[i] = without_barriers(parser, block, take_until(&list, ","));

  struct variable *result = NULL;
  if (function->result.traits & TYPE_POINTER || !mentions(function->result.specifiers, "void")) {
    result = append_variable(parser, block, function->result);
    result->is_written = true;
  }
  parse_function(parser, function, append(parser, block, BLOCK), arguments, result);
  return result;
}

/* Whether an operator before `call` decides if, or when, the call is made. */
static bool is_sequenced(struct range expression, const struct token *call) {
  bool has_comma = false;
  for (const struct token *at = call - 1; at >= expression.first; --at) {
    if (is(at, ") ] }"))
      at = opening_of(at);
    else if (is(at, "? && || sizeof"))
      return true;
    else if (is(at, ","))
      has_comma = true;
    else if (is(at, "( [ {")) {
      if (has_comma && !is(at, "{") && !(is(at, "(") && is_identifier(at - 1))) return true;
      has_comma = false;
    }
  }
  return has_comma;
}

/* Appends the calls with barriers that a resolved expression has. Returns the expression with their
 * results in their places. */
static struct range without_barriers(const struct parser *parser, struct statement *block,
                                     struct range tokens) {
  struct token *const first = tokens_allocate(parser->scope->arena, length_of(tokens)),
                      *end = first;
  for (const struct token *at = tokens.first; at < tokens.end;) {
    if (is(at, "asm __asm __asm__")) refuse(parser, "an asm statement");
    if (is(at, "(") && is(at + 1, "{")) refuse(parser, "a statement inside an expression");
    if (!(uses_of_call(at) & USES_BARRIER)) {
      *end++ = *at++;
      continue;
    }
    if (is_sequenced(tokens, at))
      refuse(parser, "a call with a barrier after ?, &&, || or a comma");
    struct variable *result = inline_call(parser, block, at);
    if (result) *end++ = token_for(result);
    at = skip(at + 1);
  }
  scope_note_writes(parser->scope, first, end);
  return (struct range){first, end};
}

static struct range parse_expression(const struct parser *parser, struct statement *block,
                                     struct range tokens) {
  return without_barriers(parser, block, resolved(parser, tokens));
}

/* Each operand of a comma becomes a statement. */
static void parse_expressions(const struct parser *parser, struct statement *block,
                              struct range tokens) {
  tokens = unwrapped(tokens);
  while (!is_empty(tokens)) {
    const struct range part = take_until(&tokens, mentions(tokens, "?") ? "" : ",");
    const struct range expression = unwrapped(parse_expression(parser, block, part));
    if (length_of(expression) > 1) append(parser, block, EXPRESSION)->expression = expression;
  }
}

static void parse_enumerators(const struct parser *parser, struct statement *block,
                              struct range list) {
  while (!is_empty(list)) {
    struct range item = take_until(&list, ",");
    const struct range name = take_until(&item, "=");
    struct variable *enumerator = append_variable(
        parser, block, with_declarator((struct declaration){.traits = TYPE_INTEGER}, name));
    enumerator->storage = ENUMERATOR;
    enumerator->value = resolved(parser, item);
    enumerator->continues_enumeration = is(name.first - 1, ",");
    scope_bind(parser->scope, enumerator);
  }
}

static void parse_declaration(const struct parser *parser, struct statement *block,
                              struct range tokens) {
  if (is(tokens.first, "enum") && is(tokens.first + 1, "{") &&
      skip(tokens.first + 1) == tokens.end) {
    parse_enumerators(parser, block, inside(tokens.first + 1));
    return;
  }
  struct declaration specified = take_specifiers(&tokens);
  if (mentions(specified.specifiers, "{ typedef")) refuse(parser, "a type of its own");
  if (mentions(specified.specifiers, "static extern")) refuse(parser, "a static variable");
  specified.specifiers = resolved(parser, specified.specifiers);
  while (!is_empty(tokens)) {
    struct range item = take_until(&tokens, ",");
    const struct range declarator = resolved(parser, take_until(&item, "="));
    struct variable *variable = scope_add(parser->scope, with_declarator(specified, declarator));
    if (mentions(specified.specifiers, "c_acc_is_shared")) variable->storage = SHARED;
    variable->scope = block;
    scope_bind(parser->scope, variable);
    variable->value = parse_expression(parser, block, item);
    append(parser, block, DECLARATION)->variable = variable;
  }
}

static struct range take_brackets(struct parser *parser) {
  const struct token *bracket = parser->rest.first;
  if (is_empty(parser->rest) || !is(bracket, "( {")) refuse(parser, "a syntax error");
  parser->rest.first = skip(bracket);
  return inside(bracket);
}

static bool take(struct parser *parser, const char *word) {
  const bool is_next = !is_empty(parser->rest) && is(parser->rest.first, word);
  parser->rest.first += is_next;
  return is_next;
}

/* Reads the statement that an if, a loop or a switch controls, as all of `block`. */
static void parse_controlled(struct parser *parser, struct statement *block) {
  if (is(parser->rest.first, "{"))
    parse_statements(*parser, block, inside(parser->rest.first)), take_brackets(parser);
  else
    parse_statement(parser, block);
}

/* Appends an IF for each operand of the condition's &&, or of its || if it is negated, one inside
 * the other. Returns the innermost block. */
static struct statement *append_tests(const struct parser *parser, struct statement *block,
                                      struct range condition, bool is_negated) {
  condition = unwrapped(condition);
  const char *joint = is_negated ? "||" : "&&";
  const struct token *split = find(condition, joint);
  if (split < condition.end && find(condition, "? , " ASSIGNMENTS) == condition.end &&
      (is_negated || find(condition, "||") == condition.end)) {
    while (!is_empty(condition))
      block = append_tests(parser, block, take_until(&condition, joint), is_negated);
    return block;
  }
  struct statement *test = append(parser, block, IF);
  test->expression = condition;
  test->is_negated = is_negated;
  return append(parser, test, BLOCK);
}

/* If the next statement only goes to the end of `block`, and no else follows, takes it. */
static bool take_way_out_of(struct parser *parser, const struct statement *block) {
  while (block->holds_rest) block = block->parent->parent;
  struct parser ahead = *parser;
  const bool has_braces = take(&ahead, "{");
  const bool is_way_out = (block == parser->body && take(&ahead, "return")) ||
                          (block == parser->to_continue && take(&ahead, "continue"));
  if (!is_way_out || !take(&ahead, ";") || (has_braces && !take(&ahead, "}")) ||
      take(&ahead, "else"))
    return false;
  *parser = ahead;
  return true;
}

/* The end of the statement at `at`, without reading it. */
static const struct token *end_of_statement(const struct parser *parser, const struct token *at,
                                            int depth) {
  if (depth > MAX_DEPTH) refuse(parser, "too deep a nesting");
  const struct range rest = {at, parser->rest.end};
  if (is_empty(rest) || is(at, "{")) return is_empty(rest) ? rest.end : skip(at);
  if (is(at, "do"))
    at = end_of_statement(parser, at + 1, depth + 1);
  else if (is(at, "if for while switch")) {
    const struct token *end = end_of_statement(parser, skip(at + 1), depth + 1);
    return is(at, "if") && is(end, "else") ? end_of_statement(parser, end + 1, depth + 1) : end;
  }
  struct range after = {at, rest.end};
  take_until(&after, ";");
  return after.first;
}

/* "if (a) return; rest" becomes "if (!a) { rest }", so this returns the block for the rest. */
static struct statement *parse_if(struct parser *parser, struct statement *block) {
  const struct range condition = parse_expression(parser, block, take_brackets(parser));
  if (take_way_out_of(parser, block)) {
    struct statement *rest = append_tests(parser, block, condition, true);
    for (struct statement *at = rest; at != block; at = at->parent->parent) at->holds_rest = true;
    return rest;
  }
  if (!is(end_of_statement(parser, parser->rest.first, 0), "else")) {
    parse_controlled(parser, append_tests(parser, block, condition, false));
    return block;
  }
  struct statement *test = append(parser, block, IF);
  test->expression = condition;
  parse_controlled(parser, append(parser, test, BLOCK));
  take(parser, "else");
  parse_controlled(parser, append(parser, test, BLOCK));
  return block;
}

static void append_exit_test(const struct parser *parser, struct statement *block,
                             struct range condition, struct statement *loop) {
  if (length_of(condition) != 1 || !is(condition.first, "0")) {
    condition = parse_expression(parser, block, condition);
    struct statement *test = append(parser, block, IF);
    test->expression = condition;
    test->is_negated = true;
    block = append(parser, test, BLOCK);
  }
  append_leave(parser, block, loop);
}

static bool calls_barrier(struct range tokens) {
  for (const struct token *at = tokens.first; at < tokens.end; ++at)
    if (uses_of_call(at) & USES_BARRIER) return true;
  return false;
}

/* Returns the block that follows each pass. */
static struct statement *parse_loop(struct parser *parser, struct statement *loop,
                                    struct range condition) {
  struct statement *body = append(parser, loop, BLOCK);
  if (calls_barrier(condition))
    append_exit_test(parser, body, condition, loop);
  else
    loop->expression = parse_expression(parser, loop, condition);
  struct parser inner = *parser;
  inner.to_break = loop;
  inner.to_continue = body;
  parse_controlled(&inner, body);
  parser->rest = inner.rest;
  return append(parser, loop, BLOCK);
}

static void parse_simple(const struct parser *parser, struct statement *block,
                         struct range tokens) {
  if (is_empty(tokens) || is(tokens.first, "_Static_assert")) return;
  (starts_type(tokens.first) ? parse_declaration : parse_expressions)(parser, block, tokens);
}

static void parse_for(struct parser *parser, struct statement *outer) {
  struct scope *scope = parser->scope;
  const struct variable *newest = scope->newest;
  struct range clauses = take_brackets(parser);
  struct statement *block = append(parser, outer, BLOCK);
  parse_simple(parser, block, take_until(&clauses, ";"));
  struct statement *loop = append(parser, block, LOOP);
  for (struct variable *at = scope->newest; at != newest; at = at->older_in_scope) at->scope = loop;
  if (scope->newest != newest && scope->newest->older_in_scope == newest)
    loop->variable = scope->newest;

  struct statement *step = parse_loop(parser, loop, take_until(&clauses, ";"));
  struct statement *outer_stepping = scope->stepping;
  scope->stepping = loop;
  parse_expressions(parser, step, clauses);
  scope->stepping = outer_stepping;
  scope_end(scope, newest);
}

static void parse_do(struct parser *parser, struct statement *block) {
  struct statement *loop = append(parser, block, LOOP);
  struct statement *after =
      parse_loop(parser, loop, (struct range){parser->rest.end, parser->rest.end});
  take(parser, "while");
  append_exit_test(parser, after, take_brackets(parser), loop);
  take(parser, ";");
}

static void parse_switch(struct parser *parser, struct statement *block) {
  const struct range value = parse_expression(parser, block, take_brackets(parser));
  struct parser inner = *parser;
  inner.to_break = append(parser, block, SWITCH);
  inner.to_break->expression = value;
  parse_controlled(&inner, append(parser, inner.to_break, BLOCK));
  parser->rest = inner.rest;
}

static struct range assignment_of(const struct parser *parser, struct variable *variable,
                                  struct range value) {
  static struct name sign = {.text = "="};
  struct token *tokens = tokens_allocate(parser->scope->arena, length_of(value) + 2);
  if (find(value, ",") < value.end) refuse(parser, "a comma in a return statement");
  tokens[0] = token_for(variable);
  tokens[0].is_write = true;
  tokens[1].name = &sign;
  memcpy(tokens + 2, value.first, length_of(value) * sizeof *tokens);
  return (struct range){tokens, tokens + 2 + length_of(value)};
}

static void parse_return(struct parser *parser, struct statement *block) {
  const struct range tokens = take_until(&parser->rest, ";");
  if (parser->result) {
    const struct range value = parse_expression(parser, block, tokens);
    append(parser, block, EXPRESSION)->expression = assignment_of(parser, parser->result, value);
  } else {
    parse_expressions(parser, block, tokens);
  }
  if (block != parser->body || !is_empty(parser->rest)) append_leave(parser, block, parser->body);
}

/* Returns the block that the next statement belongs to. */
static struct statement *parse_statement(struct parser *parser, struct statement *block) {
  if (++parser->depth > MAX_DEPTH) refuse(parser, "too deep a nesting");
  const struct token *first = parser->rest.first;
  if (is_empty(parser->rest)) refuse(parser, "a syntax error");
  if (take(parser, "if")) {
    block = parse_if(parser, block);
  } else if (take(parser, "for")) {
    parse_for(parser, block);
  } else if (take(parser, "while")) {
    parse_loop(parser, append(parser, block, LOOP), take_brackets(parser));
  } else if (take(parser, "do")) {
    parse_do(parser, block);
  } else if (take(parser, "switch")) {
    parse_switch(parser, block);
  } else if (take(parser, "return")) {
    parse_return(parser, block);
  } else if (take(parser, "break continue")) {
    append_leave(parser, block, is(first, "break") ? parser->to_break : parser->to_continue);
    take(parser, ";");
  } else if (is(first, "case default")) {
    append(parser, block, LABEL)->expression = resolved(parser, take_until(&parser->rest, ":"));
    block = is_empty(parser->rest) ? block : parse_statement(parser, block);
  } else if (is(first, "goto") || is(first + 1, ":")) {
    refuse(parser, "a goto or a label");
  } else if (is(first, "{")) {
    parse_controlled(parser, append(parser, block, BLOCK));
  } else {
    parse_simple(parser, block, take_until(&parser->rest, ";"));
  }
  --parser->depth;
  return block;
}

struct kernel_tree parse_kernel(struct scope *scope, const struct function *kernel) {
  const struct parser parser = {.scope = scope};
  struct variable **variables = NEW(scope->arena, struct variable *);
  scope->end_of_list = variables;
  scope->stepping = NULL;

  const size_t count = count_items(kernel->parameters);
  struct range *arguments = arena_allocate(scope->arena, count, sizeof *arguments);
  struct range rest = kernel->parameters;
  for (size_t i = 0; i < count; ++i) {
    struct variable *parameter = scope_add(scope, parameter_of(take_until(&rest, ",")));
    parameter->storage = IN_GROUP;
    arguments[i] = alone(&parser, parameter);
  }
  struct statement *body = append(&parser, NULL, BLOCK);
  parse_function(&parser, kernel, body, arguments, NULL);
  return (struct kernel_tree){kernel, body, *variables, .parameter_count = (int)count};
}
/* NOLINTEND(misc-no-recursion) */
