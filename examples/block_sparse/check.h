#ifndef CHECK_H
#define CHECK_H

#include "matrix.h"

/* Whether `c` is the model's product. It compares C * x with A * (transpose(B) * x)
 * for a vector x without zeros: that is exact, and far cheaper than a second product. */
bool check_product(const struct model *model, const struct matrix *c);

#endif
