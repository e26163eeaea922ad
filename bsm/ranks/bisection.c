#include "bisection.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SAMPLES = 4096, POWER_STEPS = 24 };

struct axis {
  double centre[DIMENSIONS], direction[DIMENSIONS];
};

/* The first principal component of a sample, by the power iteration. */
static struct axis longest_axis(const struct point *points, struct cloud cloud) {
  const int64_t step = 1 + cloud.count / MOST_SAMPLES, samples = DIVIDE_UP(cloud.count, step);
  struct axis axis = {{0}, {0}};
  double spread[DIMENSIONS][DIMENSIONS] = {{0}};
  for (int64_t at = 0; at < cloud.count; at += step)
    for (int d = 0; d < DIMENSIONS; ++d)
      axis.centre[d] += points[cloud.rows[at].row].at[d] / (double)samples;
  for (int64_t at = 0; at < cloud.count; at += step) {
    const uint16_t *point = points[cloud.rows[at].row].at;
    for (int d = 0; d < DIMENSIONS; ++d)
      for (int e = 0; e < DIMENSIONS; ++e)
        spread[d][e] += (point[d] - axis.centre[d]) * (point[e] - axis.centre[e]);
  }
  int widest = 0;
  for (int d = 0; d < DIMENSIONS; ++d) widest = spread[d][d] > spread[widest][widest] ? d : widest;
  axis.direction[widest] = 1;
  for (int left = spread[widest][widest] > 0 ? POWER_STEPS : 0; left > 0; --left) {
    double next[DIMENSIONS] = {0}, squares = 0;
    for (int d = 0; d < DIMENSIONS; ++d) {
      for (int e = 0; e < DIMENSIONS; ++e) next[d] += spread[d][e] * axis.direction[e];
      squares += next[d] * next[d];
    }
    for (int d = 0; d < DIMENSIONS; ++d) axis.direction[d] = next[d] / sqrt(squares);
  }
  return axis;
}

static float height_of(const struct axis *axis, const struct point *point) {
  double height = 0;
  for (int d = 0; d < DIMENSIONS; ++d)
    height += (point->at[d] - axis->centre[d]) * axis->direction[d];
  return (float)height;
}

static int by_height(const void *left, const void *right) {
  const struct cloud_row *one = left, *other = right;
  return one->height != other->height ? (one->height > other->height ? 1 : -1)
                                      : one->row - other->row;
}

/* Sorts the rows along the axis, from the end that is nearer to `entry`, which may be NULL. */
static void line_up(const struct point *points, struct cloud cloud, const struct point *entry) {
  const struct axis axis = longest_axis(points, cloud);
  const float sign = entry && height_of(&axis, entry) > 0 ? -1 : 1;
  for (struct cloud_row *at = cloud.rows; at < cloud.rows + cloud.count; ++at)
    at->height = sign * height_of(&axis, &points[at->row]);
  qsort(cloud.rows, (size_t)cloud.count, sizeof *cloud.rows, by_height);
}

/* How many of the first rows have this share of the work. */
static int64_t rows_with(const double *work, struct cloud cloud, double share) {
  double left = 0;
  for (int64_t at = 0; at < cloud.count; ++at) left += share * work[cloud.rows[at].row];
  int64_t count = 0;
  for (; count < cloud.count && left > work[cloud.rows[count].row] / 2; ++count)
    left -= work[cloud.rows[count].row];
  return count;
}

struct cloud cloud_part(const struct point *points, const double *work, struct cloud cloud,
                        int part, int parts) {
  while (parts > 1) {
    const int lower_parts = parts / 2;
    line_up(points, cloud, NULL);
    const int64_t lower = rows_with(work, cloud, (double)lower_parts / parts);
    if (part < lower_parts) {
      cloud.count = lower;
      parts = lower_parts;
    } else {
      cloud = (struct cloud){cloud.rows + lower, cloud.count - lower};
      part -= lower_parts;
      parts -= lower_parts;
    }
  }
  return cloud;
}

/* The first half is a power of two, so that the bands of a product are whole clusters. */
/* NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of the count */
static void halve(const struct point *points, struct cloud cloud, const struct point *entry) {
  if (cloud.count < 2) return;
  int64_t lower = 1;
  while (3 * lower < cloud.count) lower *= 2;
  line_up(points, cloud, entry);
  halve(points, (struct cloud){cloud.rows, lower}, entry);
  halve(points, (struct cloud){cloud.rows + lower, cloud.count - lower},
        &points[cloud.rows[lower - 1].row]);
}

void cloud_order(const struct point *points, struct cloud cloud) { halve(points, cloud, NULL); }
