#include "schemes.h"

/* The plain scheme stays unless another one sends less than this share of its elements. */
#define CLEAR_GAIN 0.8

static double full_elements(const struct matrix *matrix) {
  const double whole = (double)matrix->rows.total * (double)matrix->columns.total;
  return MIN(whole, (double)matrix->all_elements * (matrix_is_triangle(matrix) ? 2 : 1));
}

/* If blocks lay at random, each element of A would meet its share of a row of B. */
struct volumes volumes_of(const struct product *product, int ranks) {
  const struct matrix *c = product->c;
  const double a = full_elements(product->a.matrix), b = full_elements(product->b.matrix);
  const double half = product_is_triangle(product) ? 0.5 : 1;
  const double whole = half * (double)c->rows.total * (double)c->columns.total;
  const double reached = half * a * b / (double)MAX(1, product->b.rows->total);
  const double old = (double)c->all_elements;
  const bool reads_c =
      old > 0 && (product->keeps_pattern || !scalar_equals(c->type, &product->beta, 0));
  return (struct volumes){.ranks = ranks,
                          .a = a,
                          .b = b,
                          .c = product->keeps_pattern ? old : MIN(whole, reached),
                          .c_trips = reads_c ? 2 : 1,
                          .share_of_c =
                              product->keeps_pattern ? 2 * old : MIN(whole, reached / ranks)};
}

bool is_long_in_depth(const struct volumes *volumes) {
  return volumes->ranks * MAX(volumes->c, volumes->share_of_c) <= (volumes->a + volumes->b) / 4;
}

struct scheme scheme_for(const struct volumes *volumes, double fetched, double room) {
  const int ranks = volumes->ranks;
  struct scheme best = {C_BSM_SCHEME_ROWS, ranks};
  double least = CLEAR_GAIN * fetched;
  for (int teams = ranks - 1; teams > 0; --teams) {
    const double members = (double)ranks / teams;
    const double sent = (members - 1) * volumes->a + (teams - 1 / members) * volumes->b +
                        (1 - 1 / members) * volumes->c_trips * volumes->c;
    if (sent >= least || volumes->a / teams > room) continue;
    best = (struct scheme){C_BSM_SCHEME_TEAMS, teams};
    least = sent;
  }
  if (volumes->a + (ranks - 1) * volumes->share_of_c < least && volumes->share_of_c <= room)
    best = (struct scheme){C_BSM_SCHEME_DEPTH, ranks};
  return best;
}
