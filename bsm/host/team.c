#include "team.h"

#include "common/arithmetic.h"
#include "common/status.h"

#include <stdatomic.h>
#include <string.h>
#ifdef _OPENMP
#  include <omp.h>
#endif

enum {
  STEPS_PER_THREAD = 1 << 13, /* fewer are not worth waking a thread for */
  MOST_SCAN_PARTS = 256,
  MOST_DIGIT_BITS = 11
};

static atomic_int running_jobs;

struct team team_begin(struct call *call, double work) {
  int most = 1;
  const bool is_alone = running_jobs++ == 0;
#ifdef _OPENMP
  if (is_alone && !omp_in_parallel()) most = omp_get_max_threads();
#endif
  (void)is_alone;
  return (struct team){call, (int)MAX(1, MIN(most, work / STEPS_PER_THREAD))};
}

void team_end(void) { --running_jobs; }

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

void team_copy(const struct team *team, void *target, const void *source, size_t bytes) {
  if (!bytes) return;
  const int parts = team_for(team, (int64_t)bytes / 16);
#pragma omp parallel for num_threads(parts)
  for (int part = 0; part < parts; ++part) {
    const int64_t first = part_start((int64_t)bytes, part, parts);
    const size_t length = (size_t)(part_start((int64_t)bytes, part + 1, parts) - first);
    if (source)
      memcpy((char *)target + first, (const char *)source + first, length);
    else
      memset((char *)target + first, 0, length);
  }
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

c_acc_status team_sort(const struct team *team, struct keyed **items, int64_t count,
                       uint64_t key_end) {
  if (count < 2 || key_end < 2) return C_ACC_SUCCESS;
  const int key_bits = 64 - __builtin_clzll(key_end - 1), parts = team_for(team, count);
  const int bits = even_part(key_bits, MOST_DIGIT_BITS);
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

void team_find_starts(const struct team *team, const struct keyed *items, int64_t count,
                      uint64_t keys_each, int64_t groups, int64_t *starts) {
  (void)team;
#pragma omp parallel for num_threads(team_for(team, count))
  for (int64_t i = 0; i <= count; ++i) {
    const int64_t last = i < count ? (int64_t)(items[i].key / keys_each) : groups;
    for (int64_t g = i ? (int64_t)(items[i - 1].key / keys_each) + 1 : 0; g <= last; ++g)
      starts[g] = i;
  }
}
