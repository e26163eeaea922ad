#ifndef TESTS_DENSE_SUITE_H
#define TESTS_DENSE_SUITE_H

#include "../sample.h"

int test_products(void);
int test_vectors(void);

/* An array on the device, and what it should hold. The values are small integers, so that results
 * compare exactly. */
struct array {
  c_smm_type type;
  size_t count;
  double complex *wanted;
  char *device;
};

/* Every element is `gap`, and nothing is on the device yet. */
struct array array_of_gaps(c_smm_type type, size_t count, double gap);
double complex small_integer(c_smm_type type, uint64_t *seed);
void array_upload(struct array *array);
void *array_at(const struct array *array, int64_t element);

/* Fails unless the device has what is wanted, after the stream's work. NaN equals NaN here. */
void array_expect(const struct array *array, c_acc_stream stream);
void array_free(const struct array *array);

union scalar scalar_of(c_smm_type type, double complex value);

#endif
