#include "recording.h"

#include "tune/base/input.h"
#include "tune/base/reader.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { VERSION = 1, MAX_ENTRIES = 100 * 1000 * 1000 };

static bool is_heading(const struct reader *reader) {
  return begins_with(reader, "stack") || begins_with(reader, "flops") ||
         (begins_with(reader, "version") && reader->field_count == 2);
}

/* For a line above the first heading. A title may hold a few numbers, as in "2026 water", or begin
 * like a heading, as in "Stack samples". A line with four numbers is taken for damaged data. */
static bool is_title(const struct reader *reader) {
  int numbers = 0;
  for (int i = 0; i < reader->field_count; ++i)
    numbers += isdigit((unsigned char)*reader->fields[i]) != 0;
  return numbers < (is_heading(reader) ? 1 : 4);
}

bool type_named(const char *text, c_smm_type *type) {
  for (*type = 0; *type < TYPE_COUNT; ++*type)
    if (strcasecmp(text, type_name(*type)) == 0) return true;
  return false;
}

bool layout_named(const char *text, c_smm_layout *layout) {
  for (*layout = 0; *layout <= C_SMM_B_TRANSPOSED; ++*layout)
    if (strcasecmp(text, layout_name(*layout)) == 0) return true;
  return false;
}

/* A heading may end with a type and a layout, from field `first` on. */
static struct kind read_ending(const struct reader *reader, int first, const char *forms) {
  struct kind kind = {.type = C_SMM_DOUBLE, .layout = C_SMM_B_TRANSPOSED};
  if (reader->field_count == first) return kind;
  if (reader->field_count != first + 2) DIE_AT(reader, "expected %s", forms);
  if (!type_named(reader->fields[first], &kind.type))
    DIE_AT(reader, "the type is \"%s\"; use double, float, complex-double or complex-float",
           reader->fields[first]);
  if (!layout_named(reader->fields[first + 1], &kind.layout))
    DIE_AT(reader, "the layout is \"%s\"; use normal or transposed", reader->fields[first + 1]);
  return kind;
}

static struct total read_total(const struct reader *reader) {
  struct total total = {.kind = read_ending(reader, 5, "\"flops M N K COUNT\"")};
  total.kind.shape.m = read_number(reader, 1, "m", C_SMM_MAX_EDGE);
  total.kind.shape.n = read_number(reader, 2, "n", C_SMM_MAX_EDGE);
  total.kind.shape.k = read_number(reader, 3, "k", C_SMM_MAX_EDGE);
  char *end = NULL;
  total.flops = strtod(reader->fields[4], &end);
  if (*end || !isfinite(total.flops) || total.flops < 0)
    DIE_AT(reader, "the flops are \"%s\"; use a number from 0", reader->fields[4]);
  return total;
}

static struct task read_task(const struct reader *reader) {
  if (reader->field_count != 6)
    DIE_AT(reader, "expected the six numbers m n k a b c, but found %d%s", reader->field_count,
           reader->field_count == MAX_FIELDS ? " or more" : "");
  struct task task = {.m = read_number(reader, 0, "m", C_SMM_MAX_EDGE)};
  task.n = read_number(reader, 1, "n", C_SMM_MAX_EDGE);
  task.k = read_number(reader, 2, "k", C_SMM_MAX_EDGE);
  task.a = read_number(reader, 3, "a", INT32_MAX - task.m * task.k - 1);
  task.b = read_number(reader, 4, "b", INT32_MAX - task.n * task.k - 1);
  task.c = read_number(reader, 5, "c", INT32_MAX - task.m * task.n - 1);
  return task;
}

static struct stack read_stack(struct reader *reader, long most_entries) {
  static const char forms[] = "\"stack uniform COUNT\" or \"stack mixed COUNT\"";
  if (!begins_with(reader, "stack"))
    DIE_AT(reader, "expected %s, but found \"%s\"", forms, reader->fields[0]);
  const struct kind kind = read_ending(reader, 3, forms);
  struct stack stack = {.is_mixed = strcasecmp(reader->fields[1], "mixed") == 0,
                        .type = kind.type,
                        .layout = kind.layout};
  if (!stack.is_mixed && strcasecmp(reader->fields[1], "uniform") != 0)
    DIE_AT(reader, "the kind of stack is \"%s\"; use uniform or mixed", reader->fields[1]);
  const int promised = read_number(reader, 2, "the count", most_entries);
  const long heading = reader->line_number;

  for (; stack.count < promised; ++stack.count) {
    if (!read_fields(reader) || is_heading(reader))
      die("%s:%ld: the stack has %d entries, but its heading says %d", reader->path, heading,
          stack.count, promised);
    stack.tasks = with_room(stack.tasks, stack.count, sizeof *stack.tasks);
    const struct task task = stack.tasks[stack.count] = read_task(reader), first = stack.tasks[0];
    if (!stack.is_mixed && (task.m != first.m || task.n != first.n || task.k != first.k))
      DIE_AT(reader, "the shape is %dx%dx%d, in a uniform stack of %dx%dx%d", task.m, task.n,
             task.k, first.m, first.n, first.k);
  }
  return stack;
}

static void check_c_blocks(const char *path, const struct recording *recording) {
  const struct blocks blocks = blocks_of(recording->stacks, recording->stack_count, ARRAY_C);
  struct block before = {0};
  for (size_t i = 0; i < blocks.count; ++i) {
    const struct block block = blocks.items[i];
    if (!block.rows || !block.columns) continue;
    if (before.offset + before.rows * before.columns > block.offset)
      die("%s: the %dx%d C block at %d overlaps the %dx%d one at %d", path, before.rows,
          before.columns, before.offset, block.rows, block.columns, block.offset);
    before = block;
  }
  free(blocks.items);
}

/* The file's name, without its folder and its endings. */
static void name_recording(const char *path, struct recording *recording) {
  const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
  const char *ending = strstr(name, ".stacks");
  snprintf(recording->name, sizeof recording->name, "%.*s",
           (int)(ending && ending > name ? (size_t)(ending - name) : strlen(name)), name);
}

void recording_read(const char *path, bool may_be_idle, struct recording *recording) {
  struct reader reader = {.path = path, .file = input_open(path)};
  *recording = (struct recording){0};
  name_recording(path, recording);

  long entries = 0;
  bool has_title = false, has_begun = false;
  while (read_fields(&reader)) {
    if (!has_begun && is_title(&reader)) {
      has_title = true;
      continue;
    }
    has_begun = true;
    if (is_heading(&reader) && begins_with(&reader, "version")) {
      check_version(&reader, VERSION);
    } else if (begins_with(&reader, "flops")) {
      recording->totals =
          with_room(recording->totals, recording->total_count, sizeof(struct total));
      recording->totals[recording->total_count++] = read_total(&reader);
    } else {
      const struct stack stack = read_stack(&reader, MAX_ENTRIES - entries);
      if (!stack.count) continue;
      entries += stack.count;
      recording->stacks = with_room(recording->stacks, recording->stack_count, sizeof stack);
      recording->stacks[recording->stack_count++] = stack;
    }
  }
  fclose(reader.file);
  const bool is_idle = may_be_idle && (has_begun || !has_title);
  if (!entries && !recording->total_count && !is_idle)
    die("%s holds no stack; one begins with a line \"stack uniform COUNT\"", path);
  check_c_blocks(path, recording);
}

void recording_free(struct recording *recording) {
  for (int s = 0; s < recording->stack_count; ++s) free(recording->stacks[s].tasks);
  free(recording->stacks);
  free(recording->totals);
}

struct kind stack_kind(const struct stack *stack) {
  struct kind kind = {stack_bounds(stack), stack->type, stack->layout};
  const int32_t edge = mixed_class(kind.shape.m, kind.shape.n);
  if (stack->is_mixed) kind.shape = (struct shape){edge, edge, 0};
  return kind;
}
