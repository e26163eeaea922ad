/* A product by plain loops, one block row at a time. */
#include "common/arithmetic.h"
#include "common/status.h"
#include "host.h"
#include "team.h"

#include <complex.h>
#include <math.h>
#include <string.h>

/* An operand's blocks by the rows of op(X). */
struct listed {
  struct keyed *blocks;
  int64_t *starts;
  long double *norms;
};

static double complex element(c_smm_type type, const void *values, int64_t at) {
  if (type_parts(type) == 1) return real_at(type, values, (size_t)at);
  return CMPLX(real_at(type, values, 2 * (size_t)at), real_at(type, values, 2 * (size_t)at + 1));
}

static double complex times(c_smm_type type, double complex x, double complex y) {
  if (type_parts(type) == 1) return creal(x) * creal(y);
  return CMPLX(creal(x) * creal(y) - cimag(x) * cimag(y),
               creal(x) * cimag(y) + cimag(x) * creal(y));
}

static long double square(double complex x) {
  return (long double)creal(x) * creal(x) + (long double)cimag(x) * cimag(x);
}

static c_acc_status list(const struct team *team, const struct operand *x, struct listed *listed) {
  const struct storage *s = &x->matrix->storage;
  TRY(ALLOCATE(team->call, listed->blocks, s->blocks));
  TRY(ALLOCATE(team->call, listed->norms, s->blocks));
  TRY(ALLOCATE(team->call, listed->starts, x->rows->count + 1));
  for (int64_t at = 0; at < s->blocks; ++at) {
    listed->blocks[at] =
        (struct keyed){(uint64_t)(x->is_transposed ? s->columns : s->rows)[at], at};
    long double sum = 0;
    for (int64_t e = s->offsets[at]; e < (at + 1 < s->blocks ? s->offsets[at + 1] : s->elements);
         ++e)
      sum += square(element(x->matrix->type, s->values, e));
    listed->norms[at] = isnan(sum) ? INFINITY : sqrtl(sum);
  }
  TRY(team_sort(team, &listed->blocks, s->blocks, (uint64_t)x->rows->count));
  team_find_starts(team, listed->blocks, s->blocks, 1, x->rows->count, listed->starts);
  return C_ACC_SUCCESS;
}

static int32_t column_of(const struct operand *x, int64_t at) {
  return (x->is_transposed ? x->matrix->storage.rows : x->matrix->storage.columns)[at];
}

static double complex entry(const struct operand *x, int64_t at, int64_t i, int64_t j, int m,
                            int n) {
  const struct storage *s = &x->matrix->storage;
  const double complex value = element(x->matrix->type, s->values,
                                       s->offsets[at] + (x->is_transposed ? j + i * n : i + j * m));
  return x->is_conjugated ? conj(value) : value;
}

static int compare(const void *one, const void *other) {
  return *(const int32_t *)one - *(const int32_t *)other;
}

static c_acc_status multiply(const struct team *team, const struct product *p,
                             struct outcome *outcome) {
  struct call *call = team->call;
  const struct matrix *c = p->c;
  const c_smm_type type = p->type;
  struct storage *result = &outcome->storage;
  struct listed a = {0}, b = {0};
  const bool multiplies = product_multiplies(p), adds = product_adds(p);
  if (multiplies) {
    TRY(list(team, &p->a, &a));
    TRY(list(team, &p->b, &b));
  }
  int64_t *places = NULL;
  int32_t *found = NULL;
  double complex *sums = NULL;
  TRY(ALLOCATE(call, places, c->columns.count));
  TRY(ALLOCATE(call, found, c->columns.count));
  TRY(ALLOCATE(call, sums, c->rows.largest * c->columns.total));
  for (int32_t j = 0; j < c->columns.count; ++j) places[j] = -1;
  const double complex alpha = element(type, &p->alpha, 0), beta = element(type, &p->beta, 0);
  for (int stores = 0; stores < 2; ++stores) {
    if (stores) TRY(storage_allocate(call, c->rows.count, type, result));
    result->blocks = result->elements = 0;
    outcome->report.flops = 0;
    for (int32_t i = 0; i < c->rows.count; ++i) {
      const int m = c->rows.sizes[i];
      int64_t count = 0, used = 0;
      if (stores) result->row_starts[i] = result->blocks;
      for (int64_t at = c->storage.row_starts[i];
           (adds || p->keeps_pattern) && at < c->storage.row_starts[i + 1]; ++at) {
        const int32_t j = found[count++] = c->storage.columns[at];
        places[j] = used;
        for (int64_t e = 0; e < (int64_t)m * c->columns.sizes[j]; ++e)
          sums[used++] =
              adds ? times(type, beta, element(type, c->storage.values, c->storage.offsets[at] + e))
                   : 0;
      }
      for (int64_t x = multiplies ? a.starts[i] : 0; multiplies && x < a.starts[i + 1]; ++x) {
        const int64_t left = a.blocks[x].value, inner = column_of(&p->a, left);
        const int k = p->b.rows->sizes[inner];
        for (int64_t y = b.starts[inner]; y < b.starts[inner + 1]; ++y) {
          const int64_t right = b.blocks[y].value;
          const int32_t j = column_of(&p->b, right), n = c->columns.sizes[j];
          if (cabs(alpha) * a.norms[left] * b.norms[right] * (a.starts[i + 1] - a.starts[i]) <
              p->eps)
            continue;
          if (places[j] < 0) {
            if (p->keeps_pattern) continue;
            places[found[count++] = j] = used;
            for (int64_t e = 0; e < (int64_t)m * n; ++e) sums[used++] = 0;
          }
          outcome->report.flops +=
              (uint64_t)type_flops(type) * (uint64_t)m * (uint64_t)n * (uint64_t)k;
          for (int64_t v = 0; v < n; ++v)
            for (int64_t u = 0; u < m; ++u) {
              double complex sum = 0;
              for (int64_t w = 0; w < k; ++w)
                sum += times(type, entry(&p->a, left, u, w, m, k), entry(&p->b, right, w, v, k, n));
              sums[places[j] + u + v * m] += times(type, alpha, sum);
            }
        }
      }
      qsort(found, (size_t)count, sizeof *found, compare);
      for (int64_t at = 0; at < count; ++at) {
        const int32_t j = found[at];
        const double complex *block = sums + places[j];
        const int64_t elements = (int64_t)m * c->columns.sizes[j];
        places[j] = -1;
        long double sum = 0;
        for (int64_t e = 0; e < elements; ++e) sum += square(block[e]);
        if (product_drops(p) && sqrtl(sum) < p->eps) continue;
        if (stores) {
          result->rows[result->blocks] = i;
          result->columns[result->blocks] = j;
          result->offsets[result->blocks] = result->elements;
          for (int64_t e = 0; e < elements; ++e)
            for (int part = 0; part < type_parts(type); ++part)
              real_set(type, result->values,
                       (size_t)((result->elements + e) * type_parts(type) + part),
                       part ? cimag(block[e]) : creal(block[e]));
        }
        ++result->blocks;
        result->elements += elements;
      }
    }
  }
  result->row_starts[c->rows.count] = result->blocks;
  outcome->report.computed_flops = outcome->report.flops;
  return product_end_phase(call, p, outcome, &outcome->report.arithmetic_seconds);
}

c_acc_status host_multiply(struct call *call, const struct product *product,
                           const struct order *row_order, const struct order *column_order,
                           struct outcome *outcome) {
  (void)row_order, (void)column_order;
  const struct team team = team_begin(call, 0);
  const c_acc_status status = multiply(&team, product, outcome);
  team_end();
  return status;
}
