#include "translate.h"

#include "backends/plugin.h"
#include "emit.h"
#include "parse.h"
#include "plan.h"

#include <stdlib.h>

extern const char embedded_compiled_h[], embedded_loops_h[], embedded_mathematics_h[];

struct translator {
  struct arena arena;
  struct scope scope;
  struct output output;
  bool needs_fibers;
};

/* Writes the enumerators, and the struct of what is too large for the stack. */
static void put_workspace(struct output *output, const struct kernel_tree *kernel,
                          const char *name) {
  for (const struct variable *at = kernel->variables; at; at = at->next) {
    if (at->storage != ENUMERATOR) continue;
    put(output, at->continues_enumeration ? "," : "enum {");
    put_name(output, at);
    put(output, is_empty(at->value) ? "" : " =");
    put_expression(output, at->value);
    if (!at->next || !at->next->continues_enumeration) put(output, " };\n");
  }
  put(output, "struct c_acc_work_%s {\nint c_acc_sits_out_until[%s];\n", name,
      kernel->has_masks ? "C_ACC_SLOTS" : "1");
  for (const struct variable *at = kernel->variables; at; at = at->next) {
    if (at->storage != SHARED && at->storage != PER_THREAD) continue;
    put_definition(output, at, at->storage == SHARED ? "" : "[C_ACC_SLOTS]");
    put(output, " C_ACC_ALIGNED;\n");
  }
  put(output, "};\n");
}

/* An index that fits an int can be vectorised, so the code for wider grids is a second copy. */
static void put_groups_function(struct output *output, const struct kernel_tree *kernel,
                                const char *name, bool is_wide) {
  const unsigned uses = kernel->function->uses;
  put(output, "static __attribute__((noinline%s)) void c_acc_groups_%d_%s(\n",
      is_wide ? ", cold" : "", is_wide, name);
  put(output, "C_ACC_GROUPS_PARAMETERS(struct c_acc_work_%s)", name);
  const struct variable *parameter = kernel->variables;
  for (int i = 0; i < kernel->parameter_count; ++i, parameter = parameter->next) {
    put(output, ",");
    put_definition(output, parameter, "");
  }
  put(output, ") {\nC_ACC_BEGIN_GROUPS(%d, %d, %d, %d)\n", is_wide, !!(uses & USES_BARRIER),
      !(uses & (USES_BARRIER | USES_GROUP)), kernel->has_masks);
  emit_body(output, kernel);
  put(output, "C_ACC_END_GROUPS()\n}\n");
}

/* Declares the arguments as variables, and returns their number. */
static int put_argument_variables(struct output *output, const struct function *kernel) {
  int count = 0;
  for (struct range rest = kernel->parameters; !is_empty(rest); ++count) {
    const struct declaration parameter = parameter_of(take_until(&rest, ","));
    char name[32];
    snprintf(name, sizeof name, "c_acc_argument_%d", count);
    put_declaration(output, &parameter, name, false);
    put(output, ";\n");
  }
  return count;
}

/* Writes a call's arguments after `first`, which may be "", and ends the call. */
static void put_arguments(struct output *output, const char *first, int count) {
  put(output, "(%s", first);
  for (int i = 0; i < count; ++i) put(output, "%sc_acc_argument_%d", i || *first ? ", " : "", i);
  put(output, ");\n");
}

static void put_entry_point(struct output *output, const struct function *kernel, const char *name,
                            bool is_translated) {
  put(output, "static void c_acc_run_%s(C_ACC_RUN_PARAMETERS) {\n", name);
  const int count = put_argument_variables(output, kernel);
  for (int i = 0; i < count; ++i) put(output, "C_ACC_LOAD_ARGUMENT(%d);\n", i);
  if (is_translated) {
    if (kernel->uses & USES_GLOBAL_INDEX) {
      put(output, "if (c_acc_start->is_wide) c_acc_groups_1_%s", name);
      put_arguments(output, "C_ACC_GROUPS_ARGUMENTS", count);
      put(output, "else ");
    }
    put(output, "c_acc_groups_0_%s", name);
    put_arguments(output, "C_ACC_GROUPS_ARGUMENTS", count);
  } else {
    put(output, "%s %s", kernel->uses & USES_BARRIER ? "C_ACC_AS_FIBER" : "C_ACC_ONE_BY_ONE", name);
    put_arguments(output, kernel->uses & USES_PLACE ? "C_ACC_PLACE" : "", count);
  }
  put(output, "}\n");
}

static void put_description(struct output *output, const struct function *kernel, const char *name,
                            bool is_translated) {
  put(output, "C_ACC_EXPORTED void c_acc_describe_%s(struct c_acc_compiled *c_acc_kernel) {\n",
      name);
  const int count = put_argument_variables(output, kernel);
  put(output, "*c_acc_kernel = (struct c_acc_compiled){c_acc_run_%s, %s, ", name,
      !(kernel->uses & USES_BARRIER) ? "C_ACC_RUNS_ROWS"
      : is_translated                ? "C_ACC_RUNS_GROUPS"
                                     : "C_ACC_RUNS_FIBER");
  if (is_translated)
    put(output, "sizeof(struct c_acc_work_%s)", name);
  else
    put(output, "0");
  put(output, ", %d, {", count);
  for (int i = 0; i < count && i < C_ACC_MAX_ARGUMENTS; ++i)
    put(output, "sizeof c_acc_argument_%d, ", i);
  put(output, "}};\n}\n");
}

/* Returns false, and writes nothing, if it gives up. */
static bool put_translation(struct translator *translator, const struct function *function,
                            const char *name) {
  if (setjmp(translator->arena.way_out)) return false;
  struct kernel_tree kernel = parse_kernel(&translator->scope, function);
  plan_kernel(&translator->arena, &kernel);
  put_workspace(&translator->output, &kernel, name);
  put_groups_function(&translator->output, &kernel, name, false);
  if (function->uses & USES_GLOBAL_INDEX)
    put_groups_function(&translator->output, &kernel, name, true);
  return true;
}

/* The original text comes first, so that the compiler finds its errors, at its own lines. */
static c_acc_status put_all(struct translator *translator, const char *source,
                            enum translation wanted) {
  struct output *output = &translator->output;
  if (setjmp(translator->arena.way_out)) return FAIL_NO_HOST_MEMORY();
  const struct range tokens = tokens_read(&translator->arena, source);
  const struct function *functions = functions_find(&translator->arena, tokens);

  put(output, "%s%s%s", embedded_compiled_h, embedded_loops_h, embedded_mathematics_h);
  for (const struct function *at = functions; at; at = at->next)
    put(output, "#undef %s\n", at->result.name->name->text);
  put_source(output, source, tokens);
  put(output, "\n#line 1 \"translation\"\n");
  for (const struct function *at = functions; at; at = at->next) {
    if (!at->is_kernel || !at->is_defined) continue;
    const char *name = at->result.name->name->text;
    const bool is_translated = wanted != TRANSLATE_NONE && put_translation(translator, at, name);
    scope_end(&translator->scope, NULL);
    if (!is_translated && wanted != TRANSLATE_NONE && !translator->arena.obstacle)
      return FAIL_NO_HOST_MEMORY();
    if (!is_translated && wanted == TRANSLATE_ALL)
      return FAIL(C_ACC_ERROR_COMPILE, "%s cannot become loops: it has %s", name,
                  translator->arena.obstacle);
    translator->needs_fibers |= !is_translated && at->uses & USES_BARRIER;
    put_entry_point(output, at, name, is_translated);
    put_description(output, at, name, is_translated);
  }
  return C_ACC_SUCCESS;
}

c_acc_status translate(const char *source, enum translation wanted, char **result) {
  char *text = NULL;
  size_t bytes = 0;
  struct translator translator = {.output = {.file = open_memstream(&text, &bytes)}};
  if (!translator.output.file) return FAIL_NO_HOST_MEMORY();
  translator.scope.arena = &translator.arena;
  c_acc_status status = put_all(&translator, source, wanted);
  arena_free(&translator.arena);
  const bool is_whole =
      fclose(translator.output.file) == 0 && !translator.output.has_failed && text;
  /* Fibers find their group's shared memory in the storage of the thread that runs them all. */
  if (status == C_ACC_SUCCESS &&
      (!is_whole || asprintf(result, "#define c_acc_is_shared %s\n%s",
                             translator.needs_fibers ? "static _Thread_local" : "", text) < 0))
    status = FAIL_NO_HOST_MEMORY();
  free(text);
  return status;
}
