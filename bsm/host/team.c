#include "team.h"

#include "common/arithmetic.h"
#include "common/host/threads.h"
#include "common/status.h"

#include <string.h>
#ifdef _OPENMP
#  include <omp.h>
#endif

enum {
  STEPS_PER_THREAD = 1 << 13, /* fewer are not worth waking a thread for */
  MOST_SCAN_PARTS = 256,
  MOST_DIGIT_BITS = 11
};

struct team team_begin(struct call *call, double work) {
  return (struct team){call, threads_enter(work / STEPS_PER_THREAD)};
}

void team_end(void) { threads_leave(); }

int team_member(void) {
#ifdef _OPENMP
  return omp_get_thread_num();
#else
  return 0;
#endif
}

/* It is all or one, since an OpenMP runtime may end and start threads when a team's size changes.
 */
int team_for(const struct team *team, int64_t steps) {
  return steps < STEPS_PER_THREAD ? 1 : team->threads;
}

int64_t team_scan(const struct team *team, int64_t *counts, int64_t count) {
  const int parts = MIN(team_for(team, count), MOST_SCAN_PARTS);
  int64_t sums[MOST_SCAN_PARTS + 1] = {0};
#pragma omp parallel for num_threads(team_for(team, count))
  for (int part = 0; part < parts; ++part) {
    const int64_t end = part_start(count, part + 1, parts);
    int64_t sum = 0;
    for (int64_t i = part_start(count, part, parts); i < end; ++i) sum += counts[i];
    sums[part + 1] = sum;
  }
  for (int part = 0; part < parts; ++part) sums[part + 1] += sums[part];
#pragma omp parallel for num_threads(team_for(team, count))
  for (int part = 0; part < parts; ++part) {
    const int64_t end = part_start(count, part + 1, parts);
    int64_t sum = sums[part];
    for (int64_t i = part_start(count, part, parts); i < end; ++i) {
      const int64_t own = counts[i];
      counts[i] = sum;
      sum += own;
    }
  }
  return counts[count] = sums[parts];
}

static void copy_part(char *target, const char *source, int64_t first, int64_t end) {
  if (source)
    memcpy(target + first, source + first, (size_t)(end - first));
  else
    memset(target + first, 0, (size_t)(end - first));
}

void team_copy(const struct team *team, void *target, const void *source, size_t bytes) {
  const int64_t count = (int64_t)bytes;
  const int parts = team_for(team, count / 16);
  if (parts == 1) {
    copy_part(target, source, 0, count);
    return;
  }
#pragma omp parallel for num_threads(parts)
  for (int part = 0; part < parts; ++part)
    copy_part(target, source, part_start(count, part, parts), part_start(count, part + 1, parts));
}

static bool is_sorted(const struct team *team, const struct keyed *items, int64_t count) {
  bool ascend = true;
  (void)team;
#pragma omp parallel for reduction(&& : ascend) num_threads(team_for(team, count))
  for (int64_t at = 1; at < count; ++at) ascend = ascend && items[at - 1].key <= items[at].key;
  return ascend;
}

/* One pass of a radix sort. `places` has room for a count of each digit in each part. */
static void sort_by_digit(const struct keyed *items, int64_t count, int shift, int bits, int parts,
                          int64_t *places, struct keyed *sorted) {
  const int64_t digits = (int64_t)1 << bits;
  const uint64_t mask = (uint64_t)digits - 1;
#pragma omp parallel for num_threads(parts)
  for (int part = 0; part < parts; ++part) {
    int64_t *own = memset(places + part * digits, 0, (size_t)digits * sizeof *places);
    const int64_t end = part_start(count, part + 1, parts);
    for (int64_t i = part_start(count, part, parts); i < end; ++i)
      ++own[items[i].key >> shift & mask];
  }
  for (int64_t digit = 0, sum = 0; digit < digits; ++digit)
    for (int part = 0; part < parts; ++part) {
      const int64_t own = places[part * digits + digit];
      places[part * digits + digit] = sum;
      sum += own;
    }
#pragma omp parallel for num_threads(parts)
  for (int part = 0; part < parts; ++part) {
    int64_t *own = places + part * digits;
    const int64_t end = part_start(count, part + 1, parts);
    for (int64_t i = part_start(count, part, parts); i < end; ++i)
      sorted[own[items[i].key >> shift & mask]++] = items[i];
  }
}

c_acc_status team_sort(const struct team *team, struct keyed **items, int64_t count, int key_bits) {
  if (!key_bits || is_sorted(team, *items, count)) return C_ACC_SUCCESS;
  const int bits = even_part(key_bits, MOST_DIGIT_BITS), parts = team_for(team, count);
  struct keyed *spare = NULL;
  int64_t *places = NULL;
  TRY(ALLOCATE(team->call, spare, count));
  TRY(ALLOCATE(team->call, places, (int64_t)parts << bits));
  for (int shift = 0; shift < key_bits; shift += bits) {
    struct keyed *unsorted = *items;
    sort_by_digit(unsorted, count, shift, bits, parts, places, spare);
    *items = spare;
    spare = unsorted;
  }
  TRY(call_free(team->call, places));
  return call_free(team->call, spare);
}

int64_t team_number_keys(const struct team *team, const struct keyed *items, int64_t count,
                         int64_t *places) {
#pragma omp parallel for num_threads(team_for(team, count))
  for (int64_t at = 0; at < count; ++at) places[at] = !at || items[at].key != items[at - 1].key;
  return team_scan(team, places, count);
}

void team_find_starts(const struct team *team, const struct keyed *items, int64_t count,
                      int minor_bits, const int64_t *places, int32_t majors, int64_t *starts) {
  (void)team;
#pragma omp parallel for num_threads(team_for(team, count))
  for (int64_t at = 0; at <= count; ++at) {
    const int32_t last = at < count ? key_major(items[at].key, minor_bits) : majors;
    for (int32_t m = at ? key_major(items[at - 1].key, minor_bits) + 1 : 0; m <= last; ++m)
      starts[m] = places ? places[at] : at;
  }
}
