/* A stack with its data and its right result. The values are small integers, so results compare
 * exactly. Blocks lie at odd offsets, with NaN between those of A and B and values between those of
 * C, so that a read or a write outside a block shows. */
#ifndef TESTS_SAMPLE_H
#define TESTS_SAMPLE_H

#include "smm/base/problem.h"
#include "support.h"

#include <complex.h>

enum order { ORDER_SORTED, ORDER_SHUFFLED, ORDER_ONE_RUN };

/* Zero is a good default for all but the shape. A mixed stack draws its edges up to those. */
struct recipe {
  int m, n, k;
  int count; /* default 37 */
  c_smm_type type;
  c_smm_layout layout;
  c_smm_format format;
  int index_base;
  enum order order;
  bool has_fractions;   /* and is compared within a bound on the rounding */
  double complex alpha; /* default 1 */
  const char *plan;
  uint64_t flags, seed;
};

struct sample {
  struct recipe recipe;
  c_smm_stack stack; /* its alpha points into the sample, so do not move that */
  union scalar alpha;
  size_t c_count;
  double complex *c_before, *increase;
  double flops;
};

void sample_create(struct sample *sample, struct recipe recipe);
void sample_destroy(struct sample *sample);

/* Fails unless C holds the result of `times` multiplications, after the stream's work. */
void sample_expect(const struct sample *sample, int times, c_acc_stream stream);

/* Creates, multiplies with the stack's own kernel, compares and destroys. */
void check_recipe(struct recipe recipe);

/* Device memory with the values as `type`, and back. The caller frees the result. */
void *upload_values(c_smm_type type, const double complex *values, size_t count);
double complex *download_values(c_smm_type type, const void *device, size_t count,
                                c_acc_stream stream);

/* Of 4 bytes each, or 8. */
void *upload_indices(const int64_t *indices, size_t count, bool is_wide);

#endif
