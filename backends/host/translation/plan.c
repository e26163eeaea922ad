/* A round assumes the best of all that is not yet known to be otherwise. Whatever it finds against
 * an assumption stays found, and the rounds go on until one finds nothing. */
/* NOLINTBEGIN(misc-no-recursion): the parser has bounded the depth of the tree. */
#include "plan.h"

#include "value.h"

#include <stdlib.h>

enum {
  MAX_ROUNDS = 100,
  MAX_RECOMPUTED_TOKENS = 200,
  MAX_UNROLLED_PASSES = 16 /* of a loop with constant bounds, by GCC's default */
};

struct planner {
  struct kernel_tree *kernel;
  bool has_found;
  int loops; /* over threads, that have been numbered */
};

static void find_true(struct planner *planner, bool *fact) {
  planner->has_found |= !*fact;
  *fact = true;
}

static bool is_uniform(const struct planner *planner, struct range expression) {
  return value_of(planner->kernel, expression).spread == UNIFORM;
}

static bool splits_threads(const struct statement *statement) {
  return statement->is_left_early || statement->level == NARROWED || statement->level == MASKED;
}

/* Whether all threads that are in `outer` run the statement, or none. */
static bool is_reached_by_all(const struct statement *statement, const struct statement *outer) {
  for (const struct statement *at = statement->parent; at && at != outer; at = at->parent)
    if (splits_threads(at)) return false;
  return true;
}

static void note_varying_writes(struct planner *planner, struct range expression) {
  for (const struct token *at = expression.first; at < expression.end; ++at)
    if (at->is_write && at->variable->storage == IN_GROUP)
      find_true(planner, &at->variable->varies);
}

static void confine(struct planner *planner, struct statement *root) {
  for (struct statement *at = root; at; at = walk(root, at)) {
    struct variable *variable = at->kind == DECLARATION ? at->variable : NULL;
    at->level = BY_THREAD;
    if (variable && (variable->storage == SHARED || variable->storage == ENUMERATOR))
      at->level = BY_NOBODY;
    else if (variable)
      variable->storage = IN_LOOP, variable->spread = VARYING;
    note_varying_writes(planner, expression_of(at));
  }
}

/* Whether the loop is "for (int i = consecutive; i < uniform; i += uniform)". */
static bool is_strided(const struct planner *planner, const struct statement *loop) {
  const struct variable *counter = loop->variable;
  const struct statement *step = loop->last->first;
  struct bound bound;
  if (loop->has_barrier || !step || step->next || step->kind != EXPRESSION ||
      !find_bound(planner->kernel, loop, &bound))
    return false;
  const struct range compared = unwrapped(bound.consecutive), change = step->expression;
  return *bound.relation == '<' && length_of(compared) == 1 &&
         compared.first->variable == counter && change.first->variable == counter &&
         is(change.first + 1, "+=") &&
         is_uniform(planner, (struct range){change.first + 2, change.end});
}

static void place_variable(const struct planner *planner, struct variable *variable) {
  const struct value value = value_of(planner->kernel, variable->value);
  const unsigned traits = variable->declaration.traits;
  const bool is_fixed = !variable->is_written && !variable->is_pointed_to;
  const bool is_consecutive = value.spread == CONSECUTIVE && traits & TYPE_INTEGER;
  const struct statement *scope = variable->scope;
  if (is_fixed && is_consecutive && scope->variable == variable) {
    variable->storage = COUNTER, variable->spread = CONSECUTIVE;
    if (is_strided(planner, scope)) return;
  }
  variable->spread = value.spread == UNIFORM ? UNIFORM : is_consecutive ? CONSECUTIVE : VARYING;
  variable->expanded_size = value.size;
  if (is_fixed && scope->kind != LOOP && traits & (TYPE_INTEGER | TYPE_POINTER) &&
      value.is_stable && value.size > 0 && value.size <= MAX_RECOMPUTED_TOKENS)
    variable->storage = RECOMPUTED;
  else if (value.spread == UNIFORM && !variable->varies && !variable->is_exposed)
    variable->storage = IN_GROUP;
  else
    variable->storage = IN_LOOP, variable->spread = VARYING;
}

static enum level level_of_declaration(const struct planner *planner, struct variable *variable) {
  if (variable->storage != SHARED && variable->storage != ENUMERATOR)
    place_variable(planner, variable);
  return variable->storage == IN_GROUP  ? BY_GROUP
         : variable->storage == IN_LOOP ? BY_THREAD
                                        : BY_NOBODY;
}

/* Whether it is "u = uniform", "++u" or the like, for a variable that the group has only once. */
static bool is_uniform_assignment(const struct planner *planner,
                                  const struct statement *statement) {
  const struct range all = statement->expression;
  const struct token *written = all.first + is(all.first, "++ --");
  if (!written->is_write || written->variable->storage != IN_GROUP ||
      !is_reached_by_all(statement, written->variable->scope))
    return false;
  return length_of(all) == 2 || (written == all.first && is(written + 1, ASSIGNMENTS) &&
                                 is_uniform(planner, (struct range){written + 2, all.end}));
}

static enum level level_of_control(const struct planner *planner, const struct statement *control) {
  struct bound bound;
  if (control->kind == LOOP && control->variable && control->variable->storage == COUNTER)
    return NARROWED;
  if (is_uniform(planner, control->expression)) return BY_GROUP;
  if (control->has_barrier) return MASKED;
  const bool is_one_sided = control->kind == IF && control->first == control->last;
  return is_one_sided && find_bound(planner->kernel, control, &bound) ? NARROWED : BY_THREAD;
}

static enum level level_of(const struct planner *planner, const struct statement *statement) {
  if (statement->is_confined) return BY_THREAD;
  switch (statement->kind) {
  case BLOCK:
  case BARRIER: return BY_GROUP;
  case DECLARATION: return level_of_declaration(planner, statement->variable);
  case EXPRESSION: return is_uniform_assignment(planner, statement) ? BY_GROUP : BY_THREAD;
  case IF:
  case LOOP: return level_of_control(planner, statement);
  case LEAVE: return is_reached_by_all(statement, statement->target->parent) ? BY_GROUP : BY_THREAD;
  default: return BY_THREAD;
  }
}

/* Whether the compiler is likely to unroll the loop whole. */
static bool is_short(const struct statement *loop) {
  for (const struct token *at = loop->expression.first; at < loop->expression.end; ++at)
    if (is_number(at) ? strtol(at->name->text, NULL, 0) > MAX_UNROLLED_PASSES
                      : is_identifier(at) && (!at->variable || at->variable != loop->variable))
      return false;
  return true;
}

/* If the threads make each pass of a uniform loop together, they reach memory in the order that is
 * best on a GPU. Where that order is consecutive, it is the best here too, and can be vectorised.
 */
static bool gains_by_lockstep(const struct planner *planner, const struct statement *loop) {
  const bool is_long = !is_short(loop);
  for (const struct statement *at = loop; at; at = walk(loop, at))
    if ((at->kind == LOOP && at->level == NARROWED) ||
        (is_long && has_consecutive_subscript(planner->kernel, expression_of(at))))
      return true;
  return false;
}

/* A uniform variable in the middle of the block's last loop over threads is not worth cutting that
 * loop in two. Nor is a block within a block, unless it has work for the group. */
static void avoid_needless_cuts(struct planner *planner, struct statement *block) {
  struct statement *last_work = NULL;
  for (struct statement *at = block->first; at; at = at->next)
    if (is_collective(at) && at->kind != DECLARATION) last_work = at;
  if (!last_work && block->parent && block->parent->kind == BLOCK)
    find_true(planner, &block->is_confined);
  bool is_in_loop = false;
  for (struct statement *at = last_work ? last_work->next : block->first; at; at = at->next) {
    is_in_loop |= at->level == BY_THREAD;
    if (is_in_loop && at->level == BY_GROUP) find_true(planner, &at->variable->varies);
  }
}

static void plan_statement(struct planner *planner, struct statement *statement) {
  statement->level = level_of(planner, statement);
  if (statement->level == BY_THREAD) confine(planner, statement);
  if (!is_collective(statement)) return;
  if (statement->level == MASKED) note_varying_writes(planner, statement->expression);
  const bool is_strided_loop = statement->kind == LOOP && statement->level == NARROWED;
  for (struct statement *child = statement->first; child; child = child->next)
    plan_statement(planner, child);
  if (statement->kind == BLOCK) avoid_needless_cuts(planner, statement);
  if (statement->kind == LOOP && !is_strided_loop && !statement->has_barrier &&
      !gains_by_lockstep(planner, statement))
    find_true(planner, &statement->is_confined);
}

static bool has_later_loop(const struct statement *statement) {
  for (const struct statement *at = statement->next; at; at = at->next)
    if (is_collective(at) || (at->level == BY_THREAD && is_collective(statement))) return true;
  return false;
}

/* A thread that leaves from inside a loop over threads must sit out the later ones. */
static void plan_leave(struct planner *planner, struct statement *leave) {
  leave->is_final = true;
  for (const struct statement *at = leave; at != leave->target; at = at->parent)
    if (is_collective(at->parent) &&
        (at->parent->kind == LOOP || (at->parent->kind == BLOCK && has_later_loop(at))))
      leave->is_final = false;
  if (leave->is_final) return;
  planner->kernel->has_masks = true;
  find_true(planner, &leave->target->is_left_early);
  for (struct statement *at = leave; at != leave->target; at = at->parent) at->loses_threads = true;
}

static void note_uses(struct range expression, int loop) {
  for (const struct token *at = expression.first; at < expression.end; ++at)
    if (at->variable && at->variable->storage == IN_LOOP && at->variable->loop != loop)
      at->variable->storage = PER_THREAD;
}

/* Finds the variables that outlive the loop over threads in which they are declared. */
static void find_survivors(struct planner *planner, const struct statement *parent) {
  if (parent->level == MASKED) planner->kernel->has_masks = true;
  note_uses(parent->expression, ++planner->loops);
  for (struct statement *child = parent->first; child; child = child->next) {
    if (is_collective(child)) {
      find_survivors(planner, child);
      ++planner->loops;
    } else if (child->level == BY_THREAD) {
      for (struct statement *at = child; at; at = walk(child, at)) {
        if (at->kind == DECLARATION) at->variable->loop = planner->loops;
        note_uses(expression_of(at), planner->loops);
      }
      if (child->kind == DECLARATION && child->variable->is_pointed_to && has_later_loop(child))
        child->variable->storage = PER_THREAD;
    }
  }
}

void plan_kernel(struct arena *arena, struct kernel_tree *kernel) {
  struct planner planner = {kernel, .has_found = true};
  for (int round = 0; planner.has_found; ++round) {
    if (round == MAX_ROUNDS) give_up(arena, "too long a chain of variables");
    planner.has_found = false;
    plan_statement(&planner, kernel->body);
    if (planner.has_found) continue; /* masks are costly, so only a settled plan may ask for them */
    for (struct statement *at = kernel->body; at; at = walk(kernel->body, at))
      if (at->kind == LEAVE && at->level == BY_THREAD) plan_leave(&planner, at);
  }
  find_survivors(&planner, kernel->body);
}
/* NOLINTEND(misc-no-recursion) */
