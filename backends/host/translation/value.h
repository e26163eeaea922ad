/* What an expression's value is like, as far as the plan for its variables tells. */
#ifndef HOST_VALUE_H
#define HOST_VALUE_H

#include "tree.h"

struct value {
  enum spread spread; /* VARYING if it has effects, so the group may compute any other once */
  bool is_stable;     /* it can be computed again, with the same result, while it is in scope */
  size_t size;        /* in tokens, with the values of recomputed variables in their places */
};

/* A comparison of a consecutive value with a uniform one. */
struct bound {
  struct range consecutive, uniform;
  const char *relation; /* one of < <= > >= ==, as it holds between them in that order */
};

/* Without a barrier, each row of threads along x runs by itself, so y and z are uniform. */
struct value value_of(const struct kernel_tree *kernel, struct range expression);

/* Whether the condition of this IF or LOOP is such a comparison. */
bool find_bound(const struct kernel_tree *kernel, const struct statement *statement,
                struct bound *bound);

/* Whether neighbouring threads seem to use neighbouring elements of some array. */
bool has_consecutive_subscript(const struct kernel_tree *kernel, struct range expression);

/* If `at` begins an element such as x[i] that neighbouring threads take from neighbouring places,
 * and whose address can be computed at any time without harm, returns its end; else NULL. */
const struct token *end_of_prefetchable_element(const struct kernel_tree *kernel,
                                                const struct token *at);

#endif
