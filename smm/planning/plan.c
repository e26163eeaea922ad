#include "plan.h"

#include "common/arithmetic.h"
#include "common/status.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  PLAIN = 1 << FAMILY_PLAIN,
  DIRECT = 1 << FAMILY_DIRECT,
  STAGED = 1 << FAMILY_STAGED,
  MIXED = 1 << FAMILY_MIXED,
  FAST = DIRECT | STAGED | MIXED
};

static const char *const families[] = {"plain", "direct",  "staged", "mixed",
                                       "loops", "libxsmm", "avx512", "avx2"};
static const char *const tiles[] = {[TILE_FMA] = "fma", [TILE_MMA] = "mma", [TILE_MFMA] = "mfma"};
static const char *const copies[] = {"threads", "bulk"};

struct parameter {
  const char *name;
  size_t offset;
  int families;
  int least, most;
  const char *const *words; /* for the values, if they are not numbers */
};

#define NUMBER(name, families, least, most)                                                        \
  { #name, offsetof(struct plan, name), families, least, most, NULL }
#define CHOICE(name, families, words)                                                              \
  { #name, offsetof(struct plan, name), families, 0, COUNT_OF(words) - 1, words }

static const struct parameter family = CHOICE(family, 0, families);
static const struct parameter parameters[] = {
    CHOICE(tile, FAST, tiles),
    NUMBER(rows, FAST, 1, 16),
    NUMBER(columns, FAST, 1, 16),
    NUMBER(depth, FAST, 1, 32),
    NUMBER(warps, DIRECT | MIXED, 1, 32),
    NUMBER(batch, DIRECT, 1, 16),
    NUMBER(ahead, DIRECT, 0, 1),
    NUMBER(gather, DIRECT | MIXED, 0, 16),
    NUMBER(overlap, DIRECT, 1, 8),
    NUMBER(teams, MIXED | PLAIN, 1, 64),
    NUMBER(sort, MIXED, 0, 1 << 15),
    NUMBER(warps_m, STAGED, 1, 16),
    NUMBER(warps_n, STAGED, 1, 16),
    NUMBER(stages, STAGED, 2, 16),
    CHOICE(copy, STAGED, copies),
    NUMBER(groups, FAST | PLAIN, 1, 32),
    NUMBER(share, FAST | PLAIN, 1, 1 << 20),
    NUMBER(reach, DIRECT | STAGED, 0, 16),
    NUMBER(prefetch, DIRECT | STAGED, 0, 1),
};

static int *member(struct plan *plan, const struct parameter *parameter) {
  return (int *)((char *)plan + parameter->offset);
}

static bool belongs(const struct parameter *parameter, const struct plan *plan) {
  return parameter->families & 1 << plan->family;
}

static c_acc_status parse_word(const struct parameter *parameter, const char *text, int *value) {
  char good[C_SMM_MAX_PLAN_BYTES] = "", *end = good;
  for (*value = 0; *value <= parameter->most; ++*value) {
    if (strcmp(text, parameter->words[*value]) == 0) return C_ACC_SUCCESS;
    end = stpcpy(stpcpy(end, *value ? ", " : ""), parameter->words[*value]);
  }
  return FAIL(C_ACC_ERROR_ARGUMENT, "%s is \"%s\"; use one of %s", parameter->name, text, good);
}

static c_acc_status parse_value(const struct parameter *parameter, const char *text, int *value) {
  if (parameter->words) return parse_word(parameter, text, value);
  char *end = NULL;
  const long number = strtol(text, &end, 10);
  if (end == text || *end || number < parameter->least || number > parameter->most)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s is \"%s\"; use %d to %d", parameter->name, text,
                parameter->least, parameter->most);
  *value = (int)number;
  return C_ACC_SUCCESS;
}

static c_acc_status parse_setting(char *setting, struct plan *plan) {
  char *value = strchr(setting, '=');
  if (!value) return FAIL(C_ACC_ERROR_ARGUMENT, "\"%s\" is not of the form name=value", setting);
  *value++ = '\0';
  for (size_t i = 0; i < COUNT_OF(parameters); ++i)
    if (belongs(&parameters[i], plan) && strcmp(setting, parameters[i].name) == 0)
      return parse_value(&parameters[i], value, member(plan, &parameters[i]));
  return FAIL(C_ACC_ERROR_ARGUMENT, "family %s has no parameter \"%s\"", families[plan->family],
              setting);
}

c_acc_status plan_parse(const char *text, struct plan *plan) {
  char words[C_SMM_MAX_PLAN_BYTES], *rest = NULL;
  if ((size_t)snprintf(words, sizeof words, "%s", text) >= sizeof words)
    return FAIL(C_ACC_ERROR_ARGUMENT, "it is longer than %zu characters", sizeof words - 1);
  *plan = (struct plan){0};
  for (size_t i = 0; i < COUNT_OF(parameters); ++i)
    *member(plan, &parameters[i]) = parameters[i].least;

  char *word = strtok_r(words, " ", &rest);
  TRY(parse_word(&family, word ? word : "", &plan->family));
  while ((word = strtok_r(NULL, " ", &rest))) TRY(parse_setting(word, plan));
  return C_ACC_SUCCESS;
}

void plan_print(const struct plan *plan, char text[C_SMM_MAX_PLAN_BYTES]) {
  struct plan values = *plan;
  char *end = stpcpy(text, families[plan->family]);
  for (size_t i = 0; i < COUNT_OF(parameters); ++i) {
    const struct parameter *parameter = &parameters[i];
    if (!belongs(parameter, plan)) continue;
    const int value = *member(&values, parameter);
    const size_t room = (size_t)(text + C_SMM_MAX_PLAN_BYTES - end);
    end += parameter->words
               ? snprintf(end, room, " %s=%s", parameter->name, parameter->words[value])
               : snprintf(end, room, " %s=%d", parameter->name, value);
  }
}
