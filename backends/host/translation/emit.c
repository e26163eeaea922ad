/* NOLINTBEGIN(misc-no-recursion, clang-analyzer-core.NullDereference): the parser has bounded the
 * depth of the tree, and has given each statement the children of its kind. */
#include "emit.h"

#include "plan.h"
#include "value.h"

struct emitter {
  struct output *output;
  const struct kernel_tree *kernel;
  bool is_masked;  /* some threads of the range may be sitting out */
  int *prefetches; /* the number of arrays that have been noted for prefetching */
  int loop;        /* the number of the first statement in the current loop over threads */
};

static void put_between(struct emitter emitter, const char *before, struct range expression,
                        const char *after) {
  put(emitter.output, "%s", before);
  put_expression(emitter.output, expression);
  put(emitter.output, "%s", after);
}

/* Writes it in brackets. An empty condition holds. */
static void put_condition(struct emitter emitter, const struct statement *statement) {
  if (is_empty(statement->expression))
    put(emitter.output, "(1)");
  else
    put_between(emitter, statement->is_negated ? "(!(" : "((", statement->expression, "))");
}

static void put_end_label(struct emitter emitter, const struct statement *statement) {
  if (statement->is_target) put(emitter.output, "c_acc_end_%d:;\n", statement->number);
}

static void emit_declaration(struct emitter emitter, const struct variable *variable) {
  struct output *output = emitter.output;
  const struct range value = variable->value;
  if (variable->storage != PER_THREAD) {
    put_definition(output, variable, "");
    put_between(emitter, is_empty(value) ? "" : " =", value, ";\n");
  } else if (!is_empty(value) &&
             (is(value.first, "{") || variable->declaration.traits & TYPE_ARRAY)) {
    put(output, "{");
    put_declaration(output, &variable->declaration, "c_acc_initial", false);
    put_between(emitter, " =", value, "; __builtin_memcpy(&");
    put_variable(output, variable);
    put(output, ", &c_acc_initial, sizeof c_acc_initial); }\n");
  } else if (!is_empty(value)) {
    put_variable(output, variable);
    put_between(emitter, " =", value, ";\n");
  }
}

/* Whether a thread ends with this statement, so that it cannot look at what that has done. */
static bool ends_thread(const struct statement *statement) {
  for (const struct statement *at = statement; at->parent; at = at->parent)
    if (at->parent->kind == BLOCK ? at->next != NULL : at->parent->kind != IF) return false;
  return true;
}

static void emit_expression(struct emitter emitter, const struct statement *statement) {
  const struct range all = statement->expression;
  if (is(all.first, "c_acc_atomic_add_float c_acc_atomic_add_double") &&
      skip(all.first + 1) == all.end && ends_thread(statement)) {
    put(emitter.output, "C_ACC_ADD_LATER(%s,", all.first->name->text);
    put_between(emitter, "", inside(all.first + 1), ");\n");
  } else {
    put_between(emitter, "", all, ";\n");
  }
}

static void emit_leave(struct emitter emitter, const struct statement *leave) {
  const int target = leave->target->number;
  if (leave->level == BY_GROUP || leave->target->level == BY_THREAD)
    put(emitter.output, "goto c_acc_end_%d;\n", target);
  else if (leave->is_final)
    put(emitter.output, "goto c_acc_next_%d;\n", emitter.loop);
  else
    put(emitter.output, "{ C_ACC_SIT_OUT(%d); goto c_acc_next_%d; }\n", target, emitter.loop);
}

static void emit(struct emitter emitter, const struct statement *statement);

static bool is_repeated(const struct statement *statement) {
  for (const struct statement *at = statement->parent; at; at = at->parent)
    if (at->kind == LOOP) return true;
  return false;
}

/* A group with barriers reads its part of an array in one burst, and then leaves memory idle. So
 * the arrays of the loop over threads that begins with `first` are noted, for the barriers to
 * prefetch. */
static void note_prefetches(struct emitter emitter, const struct statement *first) {
  if (!emitter.kernel->body->has_barrier || is_repeated(first)) return;
  for (const struct statement *root = first; root && !is_collective(root); root = root->next)
    for (const struct statement *at = root; at; at = walk(root, at)) {
      const struct range expression = expression_of(at);
      for (const struct token *token = expression.first; token < expression.end; ++token) {
        const struct token *end = end_of_prefetchable_element(emitter.kernel, token);
        if (!end) continue;
        put(emitter.output, "C_ACC_NOTE_PREFETCH(%d, ", (*emitter.prefetches)++);
        put_between(emitter, "&", (struct range){token, end}, ");\n");
      }
    }
}

/* Writes one loop over threads. Returns the statement after those that it runs. */
static const struct statement *emit_thread_loop(struct emitter emitter, const struct statement *at,
                                                bool *loses_threads) {
  emitter.loop = at->number;
  note_prefetches(emitter, at);
  put(emitter.output, "C_ACC_EACH_THREAD %s{{\n",
      emitter.is_masked ? "if (C_ACC_TAKES_PART) " : "");
  for (; at && !is_collective(at); at = at->next) {
    emit(emitter, at);
    *loses_threads |= at->loses_threads;
  }
  put(emitter.output, "} c_acc_next_%d:; }\n", emitter.loop);
  return at;
}

/* The group must not compute what no thread would, such as a load through a pointer that is NULL.
 * So once threads are lost, the rest of the block runs only if one is left. */
static void emit_block(struct emitter emitter, const struct statement *block) {
  int braces = 1;
  put(emitter.output, "{\n");
  for (const struct statement *at = block->first; at;) {
    bool loses_threads = false;
    if (block->level == BY_GROUP && at->level == BY_THREAD) {
      at = emit_thread_loop(emitter, at, &loses_threads);
    } else {
      emit(emitter, at);
      loses_threads = block->level == BY_GROUP && at->loses_threads;
      at = at->next;
    }
    if (!loses_threads || !at) continue;
    emitter.is_masked = true;
    put(emitter.output, "if (C_ACC_ANY_TAKES_PART) {\n");
    ++braces;
  }
  while (braces--) put(emitter.output, "}\n");
}

/* Those threads for which the condition fails sit out until the statement's end. */
static void emit_mask(struct emitter emitter, const struct statement *statement) {
  put(emitter.output, "C_ACC_EACH_THREAD if (C_ACC_TAKES_PART && !");
  put_condition(emitter, statement);
  put(emitter.output, ") C_ACC_SIT_OUT(%d);\n", statement->number);
}

static void put_narrowing(struct emitter emitter, const struct statement *statement,
                          struct bound bound) {
  put(emitter.output, "C_ACC_NARROW(");
  put_condition(emitter, statement);
  put_between(emitter, ", (", bound.consecutive, "), ");
  put(emitter.output, "%s", bound.relation);
  put_between(emitter, ", (", bound.uniform,
              emitter.is_masked ? ")) && C_ACC_ANY_TAKES_PART" : "))");
}

static void emit_if(struct emitter emitter, const struct statement *test) {
  struct output *output = emitter.output;
  const struct statement *then = test->first, *otherwise = then->next;
  if (test->level == NARROWED) {
    struct bound bound;
    find_bound(emitter.kernel, test, &bound);
    put_between(emitter, "C_ACC_EACH_RANGE((", bound.consecutive, "), ");
    put_between(emitter, "(", bound.uniform, "))\nif (");
    put_narrowing(emitter, test, bound);
    put(output, ")\n");
  } else if (test->level == MASKED) {
    emitter.is_masked = true;
    emit_mask(emitter, test);
    put(output, "if (C_ACC_ANY_TAKES_PART)\n");
  } else {
    put(output, "if ");
    put_condition(emitter, test);
  }
  emit(emitter, then);
  if (!otherwise) return;
  if (test->level == MASKED)
    put(output, "C_ACC_SWAP_SIDES(%d); if (C_ACC_ANY_TAKES_PART)\n", test->number);
  else
    put(output, "else\n");
  emit(emitter, otherwise);
}

static void emit_strided_loop(struct emitter emitter, const struct statement *loop) {
  struct output *output = emitter.output;
  const struct variable *counter = loop->variable;
  const struct range step = loop->last->first->expression;
  struct bound bound;
  find_bound(emitter.kernel, loop, &bound);

  struct variable at_start = *counter;
  at_start.storage = RECOMPUTED;
  put(output, "C_ACC_EACH_RANGE(");
  put_variable(output, &at_start);
  put_between(emitter, ", (", bound.uniform, ")) {\nC_ACC_START_COUNTER(");
  put_name(output, counter);
  put(output, ",");
  put_variable(output, &at_start);
  put_between(emitter, ", (", bound.uniform, ")");
  put_between(emitter, ", (", (struct range){step.first + 2, step.end}, "));\nfor (; ");
  put_narrowing(emitter, loop, bound);
  put(output, ";");
  put_name(output, counter);
  put_between(emitter, "", (struct range){step.first + 1, step.end}, ",");
  put_between(emitter, "C_ACC_DROP_WRAPPED((", bound.consecutive, "), ");
  put_between(emitter, "(", bound.uniform, ")))\n");
  emit(emitter, loop->first);
  put(output, "}\n");
}

static void emit_loop(struct emitter emitter, const struct statement *loop) {
  struct output *output = emitter.output;
  const struct statement *body = loop->first, *after = loop->last;
  emitter.is_masked |= loop->level == MASKED || body->loses_threads || after->loses_threads;
  if (loop->level == NARROWED) {
    emit_strided_loop(emitter, loop);
    return;
  }
  const char *check =
      emitter.is_masked && loop->level != BY_THREAD ? "if (!C_ACC_ANY_TAKES_PART) break;\n" : "";
  if (loop->level == MASKED) {
    put(output, "for (;;) {\n");
    emit_mask(emitter, loop);
    put(output, "%s", check);
  } else {
    put(output, "while ");
    put_condition(emitter, loop);
    put(output, " {\n");
  }
  emit(emitter, body);
  put(output, "%s", check);
  emit(emitter, after);
  put(output, "%s}\n", after->loses_threads ? check : "");
}

static void emit_kind(struct emitter emitter, const struct statement *statement) {
  switch (statement->kind) {
  case BLOCK: emit_block(emitter, statement); break;
  case DECLARATION: emit_declaration(emitter, statement->variable); break;
  case EXPRESSION: emit_expression(emitter, statement); break;
  case IF: emit_if(emitter, statement); break;
  case LOOP: emit_loop(emitter, statement); break;
  case SWITCH:
    put_between(emitter, "switch (", statement->expression, ")\n");
    emit(emitter, statement->first);
    break;
  case LABEL: put_between(emitter, "", statement->expression, ":;\n"); break;
  case LEAVE: emit_leave(emitter, statement); break;
  case BARRIER: put(emitter.output, "C_ACC_BARRIER();\n"); break;
  }
}

static void emit(struct emitter emitter, const struct statement *statement) {
  if (statement->level == BY_NOBODY) return;
  const bool has_braces = statement->first || statement->kind == BLOCK;
  if (has_braces) put(emitter.output, "{");
  emit_kind(emitter, statement);
  put_end_label(emitter, statement);
  if (is_collective(statement) && (statement->is_left_early || statement->level == MASKED))
    put(emitter.output, "C_ACC_REJOIN(%d);\n", statement->number);
  if (has_braces) put(emitter.output, "}\n");
}

void emit_body(struct output *output, const struct kernel_tree *kernel) {
  emit((struct emitter){output, kernel, .prefetches = &(int){0}}, kernel->body);
}
/* NOLINTEND(misc-no-recursion, clang-analyzer-core.NullDereference) */
