#include "launch.h"

#include "common/arithmetic.h"
#include "common/status.h"
#include "overlap.h"

enum {
  MAX_SORTED_ENTRIES = 1 << ORDER_INDEX_BITS,
  MIN_BINNED_ENTRIES = 2048 /* with fewer, a second launch costs more than it saves */
};

/* The kernels' argument that says how the stack is cut into shares. It must match the struct in
 * kernels/share.h. */
struct work {
  int32_t index_base, count, quota, longer, teams, m, n, k;
};

/* Returns how many teams (warps or groups) work on one share. A kernel for a fixed shape has a team
 * for each tile of C. The other kernels loop over the tiles, and get more teams only if the stack
 * is too short to fill the device. */
static int teams_per_share(const struct kernel *kernel, const struct stack *stack) {
  const struct problem *problem = &stack->problem;
  if (kernel->plan.family == FAMILY_DIRECT || kernel->plan.family == FAMILY_STAGED)
    return kernel->geometry.tiles;
  const int tiles = DIVIDE_UP(problem->m * problem->n, kernel->geometry.tile_elements);
  const int least = kernel->plan.family == FAMILY_PLAIN ? kernel->plan.teams : 1;
  const int64_t filling = DIVIDE_UP(2 * (int64_t)kernel->resident_teams, stack->count);
  return (int)MIN(tiles, MAX(filling, least));
}

/* A wave is as many shares as the device runs at once. The stack is cut into whole waves of equal
 * shares, so that all compute units finish together. A stack that overlaps may leave part of the
 * device to its neighbours, and so gets fewer and longer shares, which spend less time on starting
 * and ending. */
static int count_shares(const struct kernel *kernel, int teams, int count, bool overlaps) {
  const int neighbours = overlaps ? MAX(1, kernel->plan.overlap) : 1;
  const int64_t wave = MAX(1, kernel->resident_teams / neighbours / teams);
  const int64_t shares = DIVIDE_UP(count, wave * kernel->plan.share) * wave;
  return (int)MIN(shares, count);
}

static c_acc_status start(const struct kernel *kernel, bool overlaps, const c_acc_grid *grid,
                          const c_acc_argument *arguments, int count, c_acc_stream stream) {
  const c_acc_status status = c_acc_kernel_launch(
      overlaps ? kernel->overlapping : kernel->on_device, grid, arguments, count, stream);
  if (status != C_ACC_SUCCESS) overlap_forget();
  return status;
}

static c_acc_status launch(const struct kernel *kernel, const struct stack *stack,
                           const void *entries, const void *sorted, int count,
                           c_acc_stream stream) {
  const struct problem *problem = &stack->problem;
  const bool overlaps = overlap_admits(stack, stream) && kernel->overlapping;
  const int teams = teams_per_share(kernel, stack),
            shares = count_shares(kernel, teams, count, overlaps);
  const struct work job = {stack->index_base, count,      count / shares, count % shares, teams,
                           problem->m,        problem->n, problem->k};
  const c_acc_grid grid = {{(uint32_t)DIVIDE_UP(shares * teams, kernel->geometry.teams)},
                           {(uint32_t)kernel->geometry.threads}};
  const c_acc_argument arguments[] = {
      {entries, 0},       {sorted, 0},          {stack->a, 0},
      {stack->b, 0},      {stack->c, 0},        {&stack->alpha, (size_t)type_bytes(problem->type)},
      {&job, sizeof job}, {kernel->counters, 0}};
  const bool takes_counters =
      kernel->plan.family == FAMILY_PLAIN || kernel->plan.family == FAMILY_MIXED;
  return start(kernel, overlaps, &grid, arguments, (int)COUNT_OF(arguments) - !takes_counters,
               stream);
}

/* The scratch memory holds a sort key for each entry, then the ordering kernel's flag, and then the
 * sorted entries. This returns the address of the flag. */
static char *sorted_in(void *scratch, int count) {
  return (char *)scratch + (size_t)count * sizeof(int64_t);
}

static c_acc_status sort(const struct kernel *order, const struct stack *stack, const void *entries,
                         void *scratch, int count, c_acc_stream stream) {
  const c_acc_argument arguments[] = {
      {entries, 0}, {sorted_in(scratch, count), 0}, {scratch, 0}, {&count, sizeof count}};
  const bool overlaps = overlap_admits(stack, stream) && order->overlapping;
  return start(order, overlaps, &(c_acc_grid){{ORDER_GROUPS}, {(uint32_t)order->geometry.threads}},
               arguments, COUNT_OF(arguments), stream);
}

static c_acc_status sort_into_bins(const struct kernel *order, int most_length, const void *entries,
                                   void *binned, int count, c_acc_stream stream) {
  const int length = even_part(count, most_length);
  const c_acc_argument arguments[] = {
      {entries, 0}, {binned, 0}, {&count, sizeof count}, {&length, sizeof length}};
  const c_acc_grid grid = {{(uint32_t)(DIVIDE_UP(count, length) * BIN_GROUPS)},
                           {(uint32_t)order->geometry.threads}};
  return start(order, false, &grid, arguments, COUNT_OF(arguments), stream);
}

static c_acc_status launch_piece(const struct kernel *kernel, const struct kernel *order,
                                 const struct stack *stack, const void *entries, void *scratch,
                                 int count, c_acc_stream stream) {
  if (order && stack->problem.is_deterministic) {
    TRY(sort(order, stack, entries, scratch, count, stream));
    return launch(kernel, stack, entries, sorted_in(scratch, count), count, stream);
  }
  if (order) TRY(sort_into_bins(order, kernel->plan.sort, entries, scratch, count, stream));
  return launch(kernel, stack, order ? scratch : entries, NULL, count, stream);
}

static c_acc_status launch_pieces(const struct kernel *kernel, const struct kernel *order,
                                  const struct stack *stack, void *scratch, c_acc_stream stream) {
  /* At worst, each entry is a share of its own. */
  const int team_threads = kernel->geometry.threads / kernel->geometry.teams;
  int64_t most = MAX(1, MAX_LAUNCHED_THREADS / team_threads / teams_per_share(kernel, stack));
  if (order) most = MIN(most, MAX_SORTED_ENTRIES);
  for (int64_t done = 0; done < stack->count; done += most) {
    const char *entries =
        (const char *)stack->entries + (size_t)done * format_entry_bytes(stack->problem.format);
    TRY(launch_piece(kernel, order, stack, entries, scratch, (int)MIN(most, stack->count - done),
                     stream));
  }
  return C_ACC_SUCCESS;
}

/* Sorting would keep a stack from overlapping the one before it, which gains more. */
static bool gains_from_bins(const struct kernel *kernel, const struct stack *stack,
                            c_acc_stream stream) {
  return stack->count >= MIN_BINNED_ENTRIES &&
         !(kernel->overlapping && overlap_would_admit(stack, stream));
}

c_acc_status launch_stack(const struct kernel *kernel, const struct kernel *order,
                          const struct stack *stack, c_acc_stream stream) {
  if (!order || !(stack->problem.is_deterministic || gains_from_bins(kernel, stack, stream)))
    return launch_pieces(kernel, NULL, stack, NULL, stream);
  const size_t each = sizeof(int64_t) + format_entry_bytes(stack->problem.format);
  void *scratch = NULL;
  TRY(c_acc_scratch_allocate(each * (size_t)(MIN(stack->count, MAX_SORTED_ENTRIES) + 1), stream,
                             &scratch));
  const c_acc_status status = launch_pieces(kernel, order, stack, scratch, stream);
  TRY(c_acc_memory_free(scratch, stream));
  return status;
}
