/* c_acc moves */
#include "tune/search/moves.h"

#include "commands.h"
#include "tune/base/program.h"
#include "tune/workloads/recording.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: c_acc moves LANGUAGE\n\n"
    "Proposes plans to try, for c_acc-tune, and opens no device. LANGUAGE is host, cuda, hip or\n"
    "opencl. It reads lines of a question, a type, a layout, m, n, k and a plan, separated by "
    "tabs.\n"
    "It answers each with one line of plans, each of which ends with a tab. The questions are:\n\n"
    "  starts      plans that are unlike each other, given the heuristic's plan\n"
    "  neighbours  plans that are one step away from the given one";

enum { QUESTION, TYPE, LAYOUT, M, N, K, PLAN, FIELD_COUNT };

static void print_plan(struct plan plan) {
  char text[C_SMM_MAX_PLAN_BYTES];
  plan_print(&plan, text);
  printf("%s\t", text);
}

static void answer(char *line, c_acc_language language) {
  const char *fields[FIELD_COUNT];
  for (int i = 0; i < FIELD_COUNT; ++i)
    if (!(fields[i] = strsep(&line, "\t\r\n")))
      die("a question needs %d fields; see c_acc moves --help", FIELD_COUNT);
  struct problem problem = {.m = (int32_t)parse_number("m", fields[M], 1, C_SMM_MAX_EDGE),
                            .n = (int32_t)parse_number("n", fields[N], 1, C_SMM_MAX_EDGE),
                            .k = (int32_t)parse_number("k", fields[K], 0, C_SMM_MAX_EDGE)};
  if (!type_named(fields[TYPE], &problem.type)) die("there is no type \"%s\"", fields[TYPE]);
  if (!layout_named(fields[LAYOUT], &problem.layout))
    die("there is no layout \"%s\"", fields[LAYOUT]);
  struct plan plan;
  must(plan_parse(fields[PLAN], &plan));
  if (strcmp(fields[QUESTION], "starts") == 0)
    propose_starts(plan, &problem, language, print_plan);
  else if (strcmp(fields[QUESTION], "neighbours") == 0)
    propose_neighbours(plan, &problem, print_plan);
  else
    die("the question is \"%s\"; use starts or neighbours", fields[QUESTION]);
  putchar('\n');
  fflush(stdout);
}

int moves_command(int argc, char **argv) {
  if (argc != 2) die("moves takes one language; see c_acc moves --help");
  if (strcmp(argv[1], "--help") == 0) {
    puts(usage);
    return EXIT_SUCCESS;
  }
  c_acc_language language = C_ACC_LANGUAGE_HOST;
  while (strcmp(argv[1], language_name(language)) != 0)
    if (language++ == C_ACC_LANGUAGE_OPENCL)
      die("the language is \"%s\"; use host, cuda, hip or opencl", argv[1]);
  char line[2 * C_SMM_MAX_PLAN_BYTES];
  while (fgets(line, sizeof line, stdin)) answer(line, language);
  return EXIT_SUCCESS;
}
