#include "polynomials.h"

#include <math.h>
#include <stddef.h>

enum { NEWTON_STEPS = 6 };

struct latitude {
  double sine, weight;
};

/* A root of the Legendre polynomial of degree `count`, by Newton's method. */
static struct latitude gaussian_latitude(int index, int count) {
  double x = cos(acos(-1) * (index + 0.75) / (count + 0.5)), slope = 1;
  for (int step = 0; step < NEWTON_STEPS; ++step) {
    double value = 1, before = 0;
    for (int n = 1; n <= count; ++n) {
      const double next = ((2 * n - 1) * x * value - (n - 1) * before) / n;
      before = value;
      value = next;
    }
    slope = count * (x * value - before) / (x * x - 1);
    x -= value / slope;
  }
  return (struct latitude){x, 2 / ((1 - x * x) * slope * slope)};
}

static double coupling(double m, double n) { return sqrt((n * n - m * m) / (4 * n * n - 1)); }

void polynomials_fill(int truncation, double *matrix) {
  const int latitudes = truncation + 1;
  for (int row = 0; row < latitudes; ++row) {
    const struct latitude at = gaussian_latitude(row, latitudes);
    double first = sqrt(at.weight / 2);
    size_t column = 0;
    for (int m = 0; m <= truncation; ++m) {
      double value = first, before = 0;
      for (int n = m; n <= truncation; ++n) {
        matrix[row + latitudes * column++] = value;
        const double next = (at.sine * value - coupling(m, n) * before) / coupling(m, n + 1);
        before = value;
        value = next;
      }
      first *= sqrt((2 * m + 3.0) / (2 * m + 2) * (1 - at.sine * at.sine));
    }
  }
}
