#include "verify.h"

#include "common/arithmetic.h"
#include "common/status.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

enum { A, B, C, ARRAYS };

/* The part of an array that the stack uses, and a copy of it on the host. */
struct part {
  const char *on_device;
  int64_t first, end; /* elements */
  char *copy;
};

struct numbered {
  struct entry entry;
  int64_t index;
};

struct check {
  const struct stack *stack;
  c_acc_stream stream;
  void *entries;
  struct numbered *by_c; /* the entries that are not empty, sorted by C */
  int64_t count;
  struct part parts[ARRAYS];
  char *c_after;
};

static c_acc_status download(const struct check *check, const void *on_device, size_t bytes,
                             void *result) {
  void *copy = *(void **)result = malloc(bytes);
  return copy ? c_acc_copy_to_host(copy, on_device, bytes, check->stream) : FAIL_NO_HOST_MEMORY();
}

static c_acc_status download_part(const struct check *check, const struct part *part, char **copy) {
  const size_t element = (size_t)type_bytes(check->stack->problem.type);
  return download(check, part->on_device + (size_t)part->first * element,
                  (size_t)(part->end - part->first) * element, copy);
}

static c_acc_status check_entry(struct check *check, int64_t index, const int64_t room[ARRAYS]) {
  const struct entry entry = stack_entry(check->stack, check->entries, index);
  if (MIN(entry.m, MIN(entry.n, entry.k)) < 0 ||
      MAX(entry.m, MAX(entry.n, entry.k)) > C_SMM_MAX_EDGE)
    return FAIL(C_ACC_ERROR_ARGUMENT,
                "entry %" PRId64 " has the shape %" PRId64 "x%" PRId64 "x%" PRId64
                "; use edges from 0 to %d",
                index, entry.m, entry.n, entry.k, C_SMM_MAX_EDGE);
  if (!entry.m || !entry.n || !entry.k) return C_ACC_SUCCESS;
  const int64_t offsets[] = {entry.a, entry.b, entry.c};
  const int64_t sizes[] = {entry.m * entry.k, entry.k * entry.n, entry.m * entry.n};
  for (int array = 0; array < ARRAYS; ++array) {
    if (offsets[array] < 0 || offsets[array] > room[array] - sizes[array])
      return FAIL(C_ACC_ERROR_ARGUMENT,
                  "entry %" PRId64 ": its block of %" PRId64 " elements at offset %" PRId64
                  " lies outside the allocation of %c",
                  index, sizes[array], offsets[array] + check->stack->index_base, "abc"[array]);
    struct part *part = &check->parts[array];
    part->first = MIN(part->first, offsets[array]);
    part->end = MAX(part->end, offsets[array] + sizes[array]);
  }
  check->by_c[check->count++] = (struct numbered){entry, index};
  return C_ACC_SUCCESS;
}

static int compare_by_c(const void *left, const void *right) {
  const struct numbered *a = left, *b = right;
  if (a->entry.c != b->entry.c) return a->entry.c < b->entry.c ? -1 : 1;
  return a->index < b->index ? -1 : 1;
}

static c_acc_status check_entries(struct check *check, int device) {
  const struct stack *stack = check->stack;
  TRY(download(check, stack->entries,
               (size_t)stack->count * format_entry_bytes(stack->problem.format), &check->entries));
  check->by_c = calloc((size_t)stack->count, sizeof *check->by_c);
  if (!check->by_c) return FAIL_NO_HOST_MEMORY();
  int64_t room[ARRAYS];
  for (int array = 0; array < ARRAYS; ++array) {
    size_t bytes = 0;
    TRY(c_acc_memory_extent(device, check->parts[array].on_device, &bytes));
    room[array] = (int64_t)(bytes / (size_t)type_bytes(stack->problem.type));
  }
  for (int64_t i = 0; i < stack->count; ++i) TRY(check_entry(check, i, room));

  qsort(check->by_c, (size_t)check->count, sizeof *check->by_c, compare_by_c);
  for (const struct numbered *at = check->by_c + 1; at < check->by_c + check->count; ++at) {
    const struct entry before = at[-1].entry, now = at->entry;
    if (now.c == before.c ? now.m != before.m || now.n != before.n
                          : now.c < before.c + before.m * before.n)
      return FAIL(C_ACC_ERROR_ARGUMENT,
                  "entry %" PRId64 ": its C block overlaps that of entry %" PRId64
                  ", but is not the same",
                  at->index, at[-1].index);
  }
  return C_ACC_SUCCESS;
}

struct value {
  double real, imaginary;
};

static struct value value_at(c_smm_type type, const void *elements, int64_t index) {
  const size_t first = (size_t)(index * type_parts(type));
  return (struct value){real_at(type, elements, first),
                        type_parts(type) == 2 ? real_at(type, elements, first + 1) : 0};
}

static struct value times(struct value x, struct value y) {
  return (struct value){x.real * y.real - x.imaginary * y.imaginary,
                        x.real * y.imaginary + x.imaginary * y.real};
}

static double magnitude(struct value x) { return fabs(x.real) + fabs(x.imaginary); }

/* Checks element (i, j) of the C block that the entries from `first` to `end` add into. */
static c_acc_status check_element(const struct check *check, const struct numbered *first,
                                  const struct numbered *end, int64_t i, int64_t j) {
  const c_smm_type type = check->stack->problem.type;
  const bool is_transposed = check->stack->problem.layout == C_SMM_B_TRANSPOSED;
  const struct part *parts = check->parts;
  const struct value alpha = value_at(type, &check->stack->alpha, 0);
  const int64_t index = first->entry.c - parts[C].first + i + j * first->entry.m;
  struct value wanted = value_at(type, parts[C].copy, index);
  double magnitudes = magnitude(wanted), terms = 4;
  for (const struct numbered *at = first; at < end; ++at) {
    const struct entry entry = at->entry;
    for (int64_t k = 0; k < entry.k; ++k, ++terms) {
      const struct value a =
          value_at(type, parts[A].copy, entry.a - parts[A].first + i + k * entry.m);
      const struct value b =
          value_at(type, parts[B].copy,
                   entry.b - parts[B].first + (is_transposed ? j + k * entry.n : k + j * entry.k));
      const struct value term = times(alpha, times(a, b));
      wanted.real += term.real;
      wanted.imaginary += term.imaginary;
      magnitudes += magnitude(alpha) * magnitude(a) * magnitude(b);
    }
  }
  /* The error bound holds for a sum in any order. A sum that may have overflowed is not checked. */
  const bool is_single = type_is_single(type);
  if (!(magnitudes < (is_single ? FLT_MAX : DBL_MAX))) return C_ACC_SUCCESS;
  const double bound =
      2 * terms *
      (is_single ? FLT_EPSILON * magnitudes + FLT_MIN : DBL_EPSILON * magnitudes + DBL_MIN);
  const struct value found = value_at(type, check->c_after, index);
  if (magnitude((struct value){found.real - wanted.real, found.imaginary - wanted.imaginary}) <=
      bound)
    return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_BACKEND,
              "entry %" PRId64 ", the first of %td for its C block: element (%" PRId64 ", %" PRId64
              ") is %.17g%+.17gi on the device, and %.17g%+.17gi on the host",
              first->index, end - first, i, j, found.real, found.imaginary, wanted.real,
              wanted.imaginary);
}

static c_acc_status check_result(const struct check *check) {
  const struct numbered *last = check->by_c + check->count;
  for (const struct numbered *first = check->by_c, *end = first; first < last; first = end) {
    while (end < last && end->entry.c == first->entry.c) ++end;
    for (int64_t j = 0; j < first->entry.n; ++j)
      for (int64_t i = 0; i < first->entry.m; ++i) TRY(check_element(check, first, end, i, j));
  }
  return C_ACC_SUCCESS;
}

static c_acc_status check_and_run(struct check *check, stack_runner *run, int device) {
  TRY(check_entries(check, device));
  if (!check->count) return C_ACC_SUCCESS;
  for (struct part *part = check->parts; part < check->parts + ARRAYS; ++part)
    TRY(download_part(check, part, &part->copy));
  TRY(run(device, check->stack, check->stream));
  TRY(download_part(check, &check->parts[C], &check->c_after));
  return check_result(check);
}

c_acc_status verify_around(stack_runner *run, int device, const struct stack *stack,
                           c_acc_stream stream) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  struct check check = {stack, stream,
                        .parts = {{stack->a, INT64_MAX, 0, NULL},
                                  {stack->b, INT64_MAX, 0, NULL},
                                  {stack->c, INT64_MAX, 0, NULL}}};
  pthread_mutex_lock(&lock);
  const c_acc_status status = check_and_run(&check, run, device);
  pthread_mutex_unlock(&lock);
  for (int array = 0; array < ARRAYS; ++array) free(check.parts[array].copy);
  free(check.entries);
  free(check.by_c);
  free(check.c_after);
  return named("C_SMM_VERIFY", status);
}
