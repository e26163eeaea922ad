/* Recorded stacks, as in a trace. docs/tuning.md has the format. */
#ifndef TUNE_RECORDING_H
#define TUNE_RECORDING_H

#include "workload.h"

/* What has one row in a tuning table. For mixed stacks, m and n are their class, and k is 0. */
struct kind {
  struct shape shape;
  c_smm_type type;
  c_smm_layout layout;
};

struct recording {
  char name[200];
  int stack_count, total_count;
  struct stack *stacks;
  struct total {
    struct kind kind;
    double flops;
  } * totals; /* of the whole run that the stacks are a sample of; a kind may recur */
};

void recording_read(const char *path, struct recording *recording);
void recording_free(struct recording *recording);

struct kind stack_kind(const struct stack *stack);

/* Return false if the text names none. */
bool type_named(const char *text, c_smm_type *type);
bool layout_named(const char *text, c_smm_layout *layout);

#endif
