/* Reads the stacks that a trace has recorded. docs/tuning.md describes the format. */
#ifndef TUNE_RECORDING_H
#define TUNE_RECORDING_H

#include "workload.h"

/* The stacks that one row of a tuning table is for. For mixed stacks, m and n are their size class,
 * and k is 0. */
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

/* A trace without any stack, as an idle rank leaves it, is refused unless `may_be_idle`. */
void recording_read(const char *path, bool may_be_idle, struct recording *recording);
void recording_free(struct recording *recording);

struct kind stack_kind(const struct stack *stack);

/* These return false if the text is not the name of a type, or of a layout. */
bool type_named(const char *text, c_smm_type *type);
bool layout_named(const char *text, c_smm_layout *layout);

#endif
