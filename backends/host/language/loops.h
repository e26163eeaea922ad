/* The macros in which a translated kernel is written. At each point, the threads that run are those
 * of the current rows with c_acc_first <= c_acc_x < c_acc_end, except those that sit out. */
#define c_acc_is_kernel static
#define C_ACC_EXPORTED __attribute__((visibility("default")))
#define C_ACC_ALIGNED __attribute__((aligned(C_ACC_WORK_ALIGNMENT)))

#define C_ACC_PLACE_PARAMETERS const struct c_acc_place *c_acc_place, int c_acc_row, int c_acc_x
#define C_ACC_PLACE c_acc_place, c_acc_row, c_acc_x

/* The entry point. */
#define C_ACC_RUN_PARAMETERS                                                                       \
  const struct c_acc_place *c_acc_start, int c_acc_end_group, const void *const *c_acc_arguments,  \
      void *c_acc_work
#define C_ACC_LOAD_ARGUMENT(i)                                                                     \
  __builtin_memcpy((void *)&c_acc_argument_##i, c_acc_arguments[i], sizeof c_acc_argument_##i)

/* These two stand before the call of a kernel that was not translated. */
#define C_ACC_AS_FIBER                                                                             \
  struct c_acc_place c_acc_group = *c_acc_start, *const c_acc_place = &c_acc_group;                \
  int c_acc_row = c_acc_group.row, c_acc_x = c_acc_group.x;
#define C_ACC_ONE_BY_ONE                                                                           \
  C_ACC_AS_FIBER                                                                                   \
  for (; c_acc_group.group[0] < c_acc_end_group; ++c_acc_group.group[0])                           \
    for (c_acc_x = 0; c_acc_x < c_acc_group.threads[0]; ++c_acc_x)

/* The loop over groups. If the kernel cannot tell where a group ends, several make one long row. */
#define C_ACC_GROUPS_PARAMETERS(work)                                                              \
  const struct c_acc_place *c_acc_start, int c_acc_end_group, work *restrict c_acc_work
#define C_ACC_GROUPS_ARGUMENTS c_acc_start, c_acc_end_group, c_acc_work

#define C_ACC_BEGIN_GROUPS(wide, has_barrier, joins_groups, has_masks)                             \
  C_ACC_AS_FIBER                                                                                   \
  c_acc_group.is_wide = wide;                                                                      \
  const int c_acc_width = c_acc_group.threads[0], c_acc_first_row = c_acc_row;                     \
  const int c_acc_rows = has_barrier ? c_acc_group.threads[1] * c_acc_group.threads[2] : 1;        \
  const int c_acc_most_joined = joins_groups ? C_ACC_MOST_THREADS / c_acc_width : 1;               \
  C_ACC_PENDING(float, c_acc_atomic_add_float);                                                    \
  C_ACC_PENDING(double, c_acc_atomic_add_double);                                                  \
  struct c_acc_prefetch c_acc_prefetches[C_ACC_PREFETCHES] = {0};                                  \
  if (has_masks)                                                                                   \
    __builtin_memset(c_acc_work->c_acc_sits_out_until, 0,                                          \
                     sizeof c_acc_work->c_acc_sits_out_until);                                     \
  for (int c_acc_joined; c_acc_group.group[0] < c_acc_end_group;                                   \
       c_acc_group.group[0] += c_acc_joined) {                                                     \
    c_acc_joined = c_acc_end_group - c_acc_group.group[0];                                         \
    if (!joins_groups || c_acc_joined > c_acc_most_joined) c_acc_joined = c_acc_most_joined;       \
    const int c_acc_first = 0, c_acc_end = c_acc_joined * c_acc_width;

#define C_ACC_END_GROUPS()                                                                         \
  }                                                                                                \
  C_ACC_ADD_PENDING(c_acc_atomic_add_float);                                                       \
  C_ACC_ADD_PENDING(c_acc_atomic_add_double);

/* The loop over threads. */
#define C_ACC_EACH_THREAD                                                                          \
  for (int c_acc_nth_row = 0, c_acc_row = c_acc_first_row; c_acc_nth_row < c_acc_rows;             \
       ++c_acc_nth_row, ++c_acc_row)                                                               \
    for (int c_acc_x = c_acc_first; c_acc_x < c_acc_end; ++c_acc_x)

/* A thread's element in an array. The padding keeps such arrays in different sets of the cache. */
#define C_ACC_SLOT (c_acc_nth_row * c_acc_width + c_acc_x)
#define C_ACC_SLOTS (C_ACC_MOST_THREADS + 32)

/* One loop ends before the next begins, so a barrier is needed only by the compiler: after it, a
 * kernel may use the same shared memory for another type. */
#define C_ACC_BARRIER()                                                                            \
  c_acc_prefetch_lines(c_acc_prefetches);                                                          \
  __asm__ volatile("" ::: "memory")

/* Where each group takes the next part of an array, a group prefetches the part of the group after
 * the next, a few cache lines at each barrier. */
enum { C_ACC_PREFETCHES = 4, C_ACC_PREFETCHED_BYTES = 256, C_ACC_LINE_BYTES = 64 };

struct c_acc_prefetch {
  __UINTPTR_TYPE__ part, next, end;
};

#define C_ACC_NOTE_PREFETCH(number, element)                                                       \
  if (number < C_ACC_PREFETCHES)                                                                   \
  c_acc_note_prefetch(&c_acc_prefetches[number % C_ACC_PREFETCHES],                                \
                      (__UINTPTR_TYPE__)C_ACC_AT(c_acc_first, element),                            \
                      c_acc_width * sizeof *C_ACC_AT(0, element))

static inline void c_acc_note_prefetch(struct c_acc_prefetch *prefetch, __UINTPTR_TYPE__ part,
                                       __SIZE_TYPE__ bytes) {
  const __UINTPTR_TYPE__ ahead = part + 2 * (part - prefetch->part);
  *prefetch = (struct c_acc_prefetch){part, ahead, ahead == part ? ahead : ahead + bytes};
}

static inline __attribute__((always_inline)) void
c_acc_prefetch_lines(struct c_acc_prefetch *prefetches) {
  for (int i = 0; i < C_ACC_PREFETCHES; ++i) {
    if (prefetches[i].next >= prefetches[i].end) continue;
    for (int at = 0; at < C_ACC_PREFETCHED_BYTES; at += C_ACC_LINE_BYTES)
      __builtin_prefetch((const void *)(prefetches[i].next + at));
    prefetches[i].next += C_ACC_PREFETCHED_BYTES;
  }
}

/* Masks. A thread that sits out has the number of the statement at whose end it rejoins. */
#define C_ACC_MASK c_acc_work->c_acc_sits_out_until[C_ACC_SLOT]
#define C_ACC_TAKES_PART (C_ACC_MASK == 0)
#define C_ACC_SIT_OUT(statement) C_ACC_MASK = statement
#define C_ACC_REJOIN(statement) C_ACC_EACH_THREAD C_ACC_MASK *= C_ACC_MASK != statement
#define C_ACC_SWAP_SIDES(statement)                                                                \
  C_ACC_EACH_THREAD C_ACC_MASK ^= C_ACC_MASK == statement || C_ACC_TAKES_PART ? statement : 0
#define C_ACC_ANY_TAKES_PART                                                                       \
  ({                                                                                               \
    int c_acc_any = 0;                                                                             \
    C_ACC_EACH_THREAD c_acc_any |= C_ACC_TAKES_PART;                                               \
    c_acc_any;                                                                                     \
  })

/* Narrowing, by a comparison of a value that is `consecutive` with one that is `uniform`. */
#define C_ACC_AT(x, value)                                                                         \
  ({                                                                                               \
    const int c_acc_x = x;                                                                         \
    value;                                                                                         \
  })
#define C_ACC_COMPARED(consecutive, uniform) __typeof__(consecutive + uniform)

/* The threads for which the comparison holds can be counted only if both are integers, and the
 * consecutive one does not wrap. So this loop makes one pass for the whole range if that is so, and
 * otherwise one for each thread. */
#define C_ACC_EACH_RANGE(consecutive, uniform)                                                     \
  for (int c_acc_from = c_acc_first, c_acc_to = c_acc_end,                                         \
           c_acc_length = ({                                                                       \
             const C_ACC_COMPARED(consecutive, uniform)                                            \
                 c_acc_low = C_ACC_AT(c_acc_from, consecutive),                                    \
                 c_acc_high = C_ACC_AT(c_acc_to - 1, consecutive);                                 \
             (__typeof__(c_acc_low))0.5 == 0 &&                                                    \
                     c_acc_low < c_acc_high &&C_ACC_DISTANCE(c_acc_low, c_acc_high) ==             \
                         c_acc_to - 1 - c_acc_from                                                 \
                 ? c_acc_to - c_acc_from                                                           \
                 : 1;                                                                              \
           }),                                                                                     \
           c_acc_first, c_acc_end;                                                                 \
       c_acc_first = c_acc_from, c_acc_end = c_acc_from + c_acc_length, c_acc_from < c_acc_to;     \
       c_acc_from += c_acc_length)
#define C_ACC_DISTANCE(low, high) ((unsigned long long)(high) - (unsigned long long)(low))

/* Cuts the range down to the threads for which "consecutive relation uniform" holds, which is the
 * `condition` unless one of them is NaN. Yields whether any thread is left. */
#define C_ACC_NARROW(condition, consecutive, relation, uniform)                                    \
  ({                                                                                               \
    const C_ACC_COMPARED(consecutive, uniform) c_acc_low = C_ACC_AT(c_acc_first, consecutive),     \
                                               c_acc_limit = uniform;                              \
    const int c_acc_count = c_acc_end - c_acc_first;                                               \
    if ((__typeof__(c_acc_low))0.5 != 0) {                                                         \
      if (!C_ACC_AT(c_acc_first, condition)) c_acc_end = c_acc_first;                              \
    } else {                                                                                       \
      const unsigned long long c_acc_gap = C_ACC_DISTANCE(c_acc_low, c_acc_limit);                 \
      const int c_acc_is_beyond = c_acc_low > c_acc_limit,                                         \
                c_acc_is_far = c_acc_gap >= c_acc_count;                                           \
      const int c_acc_below = c_acc_is_beyond ? 0 : c_acc_is_far ? c_acc_count : c_acc_gap;        \
      const int c_acc_up_to = c_acc_below + (!c_acc_is_beyond && !c_acc_is_far);                   \
      if (!(1 relation 0)) c_acc_end = c_acc_first + (0 relation 0 ? c_acc_up_to : c_acc_below);   \
      if (!(0 relation 1)) c_acc_first += 0 relation 0 ? c_acc_below : c_acc_up_to;                \
    }                                                                                              \
    c_acc_first < c_acc_end;                                                                       \
  })

/* A number as it enters the comparison if the counter holds it. */
#define C_ACC_COMPARED_AS(number, counter, uniform)                                                \
  ((C_ACC_COMPARED(counter, uniform))(__typeof__(counter))(number))

/* The counters of a strided loop must stay consecutive. One may wrap and go on if it is narrower
 * than an int, or if it is compared without a sign to a limit near its maximum. A floating step
 * rounds to zero. In those cases each range has a single thread. */
#define C_ACC_START_COUNTER(name, value, limit, step)                                              \
  if (sizeof(value) < sizeof(int) || (__typeof__(step))0.5 != 0 ||                                 \
      (C_ACC_COMPARED_AS(-1, value, limit) > 0 &&                                                  \
       C_ACC_COMPARED_AS(-C_ACC_MOST_THREADS, value, limit) < limit))                              \
    c_acc_length = 1, c_acc_end = c_acc_first + 1;                                                 \
  __typeof__(value) name = C_ACC_AT(c_acc_first, value);                                           \
  const int name##_x = c_acc_first

/* An unsigned counter that counts down ends by wrapping, and does so in the first threads first. */
#define C_ACC_DROP_WRAPPED(counter, uniform)                                                       \
  ({                                                                                               \
    typedef C_ACC_COMPARED(counter, uniform) c_acc_compared;                                       \
    while (C_ACC_COMPARED_AS(-1, counter, uniform) > 0 &&                                          \
           (c_acc_compared)C_ACC_AT(c_acc_first, counter) >                                        \
               (c_acc_compared)C_ACC_AT(c_acc_end - 1, counter))                                   \
      ++c_acc_first;                                                                               \
  })

/* An atomic addition with which a thread ends can wait, since no thread can rely on seeing it. The
 * additions to one address are summed first, so that the cores do not fight for its cache line. */
#define C_ACC_PENDING(type, add) type *add##_to = 0, add##_sum = 0
#define C_ACC_ADD_PENDING(add)                                                                     \
  if (add##_to) add(add##_to, add##_sum)
#define C_ACC_ADD_LATER(add, to, value)                                                            \
  do {                                                                                             \
    __typeof__(add##_sum) *const c_acc_to = to, c_acc_value = value;                               \
    if (c_acc_to == add##_to) {                                                                    \
      add##_sum += c_acc_value;                                                                    \
    } else {                                                                                       \
      C_ACC_ADD_PENDING(add);                                                                      \
      add##_to = c_acc_to, add##_sum = c_acc_value;                                                \
    }                                                                                              \
  } while (0)
