#include "groups.h"

#include "common/arithmetic.h"
#include "common/status.h"

/* Lines that are cut into groups on their own, so that threads can share the work. */
enum { STRETCH = 4096 };

/* Numbers the stretch's groups from `first_group`, and returns how many there are. It records them
 * only once groups->starts is there. */
static int64_t cut_stretch(const struct groups *groups, int32_t line_count, int edge,
                           int32_t stretch, int64_t first_group) {
  const int32_t end = MIN(line_count, (stretch + 1) * STRETCH);
  int64_t group = first_group - 1;
  for (int32_t at = stretch * STRETCH, lane = LANES, extent = 0; at < end; ++at, ++lane) {
    if (lane == LANES || extent + groups->sizes[at] > edge) ++group, lane = extent = 0;
    extent += groups->sizes[at];
    if (!groups->starts) continue;
    if (lane == 0) groups->starts[group] = at;
    groups->seats[groups->lines[at]] = (uint32_t)(group * LANES + lane);
  }
  return group + 1 - first_group;
}

c_acc_status groups_make(const struct team *team, const struct partition *partition,
                         const struct order *order, int edge, struct groups *groups) {
  const int32_t count = partition->count, stretches = DIVIDE_UP(count, STRETCH);
  int64_t *firsts = NULL;
  *groups = (struct groups){0};
  TRY(ALLOCATE(team->call, groups->lines, count));
  TRY(ALLOCATE(team->call, groups->sizes, count));
  TRY(ALLOCATE(team->call, groups->seats, count));
  TRY(ALLOCATE(team->call, firsts, stretches + 1));
#pragma omp parallel for num_threads(team_for(team, count))
  for (int32_t stretch = 0; stretch < stretches; ++stretch) {
    for (int32_t at = stretch * STRETCH; at < MIN(count, (stretch + 1) * STRETCH); ++at) {
      groups->lines[at] = order ? order->sequence[at] : at;
      groups->sizes[at] = partition->sizes[groups->lines[at]];
    }
    firsts[stretch] = cut_stretch(groups, count, edge, stretch, 0);
  }
  groups->count = (int32_t)team_scan(team, firsts, stretches);
  TRY(ALLOCATE(team->call, groups->starts, groups->count + 1));
#pragma omp parallel for num_threads(team_for(team, count))
  for (int32_t stretch = 0; stretch < stretches; ++stretch)
    cut_stretch(groups, count, edge, stretch, firsts[stretch]);
  groups->starts[groups->count] = count;
  return call_free(team->call, firsts);
}
