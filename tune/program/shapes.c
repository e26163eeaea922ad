/* c_acc shapes */
#include "commands.h"
#include "tune/workloads/recording.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: c_acc shapes TRACE\n\n"
    "Prints CSV, with a row for each type, layout and shape: its flops, the most first, and the\n"
    "stacks that the trace holds of it. For mixed stacks, m and n are their class and k is 0.";

struct line {
  struct kind kind;
  double flops;
  int stacks;
};

static struct line line_of(const struct stack *stack) {
  struct line line = {stack_kind(stack), 0, 1};
  for (const struct task *task = stack->tasks; task < stack->tasks + stack->count; ++task)
    line.flops += (double)type_flops(stack->type) * task->m * task->n * task->k;
  return line;
}

static int compare_kinds(const void *left, const void *right) {
  return memcmp(left, right, sizeof(struct kind));
}

static int compare_flops(const void *left, const void *right) {
  const struct line *a = left, *b = right;
  return a->flops != b->flops ? (a->flops < b->flops ? 1 : -1) : compare_kinds(a, b);
}

/* Joins the lines of equal kind and sorts them by flops. Returns how many lines are left. */
static size_t add_up(struct line *lines, size_t count) {
  if (!count) return 0;
  qsort(lines, count, sizeof *lines, compare_kinds);
  size_t last = 0;
  for (size_t i = 1; i < count; ++i) {
    if (compare_kinds(&lines[last], &lines[i]) != 0) {
      lines[++last] = lines[i];
    } else {
      lines[last].flops += lines[i].flops;
      lines[last].stacks += lines[i].stacks;
    }
  }
  qsort(lines, last + 1, sizeof *lines, compare_flops);
  return last + 1;
}

int shapes_command(int argc, char **argv) {
  if (argc != 2) die("shapes takes one trace; see c_acc shapes --help");
  if (strcmp(argv[1], "--help") == 0) {
    puts(usage);
    return EXIT_SUCCESS;
  }
  struct recording recording;
  recording_read(argv[1], true, &recording);
  size_t count = 0;
  struct line *lines =
      allocate_zeroed((size_t)recording.stack_count + (size_t)recording.total_count, sizeof *lines);
  for (int i = 0; i < recording.total_count; ++i)
    lines[count++] = (struct line){recording.totals[i].kind, recording.totals[i].flops, 0};
  for (int s = 0; s < recording.stack_count; ++s, ++count) {
    lines[count] = line_of(&recording.stacks[s]);
    if (recording.total_count) lines[count].flops = 0; /* the totals include them */
  }
  count = add_up(lines, count);

  puts("type,layout,m,n,k,flops,stacks");
  for (const struct line *line = lines; line < lines + count; ++line)
    printf("%s,%s,%d,%d,%d,%.0f,%d\n", type_name(line->kind.type), layout_name(line->kind.layout),
           line->kind.shape.m, line->kind.shape.n, line->kind.shape.k, line->flops, line->stacks);
  free(lines);
  recording_free(&recording);
  return EXIT_SUCCESS;
}
