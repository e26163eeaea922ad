/* The portable kernel language on the host. A group's threads are coroutines, which take turns at
 * barriers. Shared memory is poisoned for each group. The plugin has defined the device's features
 * and EMULATED_WARP_THREADS, and for a GPU of NVIDIA's C_ACC_EMULATED_MMA, such as 900 for sm_90.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#define C_ACC_KERNEL extern "C"
#define C_ACC_FUNCTION static inline
#define C_ACC_GLOBAL
#define C_ACC_LOCAL
#define C_ACC_SHARED static
#define C_ACC_SHARED_BUFFER(type, name) type *const name = (type *)emulation::shared
#define C_ACC_BOUNDS(threads, groups)

/* Every kernel language has these. Declaring them here spares each compilation math.h. */
extern "C" double sqrt(double), fabs(double), fmax(double, double);

typedef long long c_acc_int64;
typedef unsigned long long c_acc_uint64;

/* The manual's examples are checked with this file, but without the plugin. */
#ifndef EMULATED_WARP_THREADS
#  define EMULATED_WARP_THREADS 1
#  define C_ACC_HAS_DOUBLE 1
#  define C_ACC_HAS_ATOMIC_DOUBLE 1
#endif

/* Unlike swapcontext, these make no system call. Sanitizers do not intercept the builtins. */
#if defined __clang__ && !defined __x86_64__
#  include <setjmp.h>
typedef jmp_buf emulated_context;
#  define EMULATED_SAVE(context) _setjmp(context)
#  define EMULATED_RESUME(context) _longjmp(context, 1)
#else
typedef void *emulated_context[5];
#  define EMULATED_SAVE(context) __builtin_setjmp(context)
#  define EMULATED_RESUME(context) __builtin_longjmp(context, 1)
#endif

namespace emulation {
enum { MAX_THREADS = 1024, WARP = EMULATED_WARP_THREADS, STACK_BYTES = 128 << 10 };
alignas(128) static char shared[C_ACC_SHARED_BYTES + 1];
static char stacks[MAX_THREADS][STACK_BYTES];
static emulated_context launcher, threads[MAX_THREADS];
static bool has_ended[MAX_THREADS];
static const unsigned *groups, *sizes;
static unsigned group, thread, created;
static unsigned idle_turns; /* since a thread last passed a barrier or ended */
static bool is_wrong;       /* the mfma instruction uses another layout than the documented one */
static void (*body)();
static void *const *arguments;

static int coordinate(unsigned index, const unsigned *counts, int axis) {
  for (int i = 0; i < axis; ++i) index /= counts[i];
  return index % counts[axis];
}

__attribute__((noinline, noreturn)) static void resume(emulated_context context) {
  EMULATED_RESUME(context);
}

__attribute__((noinline)) static void switch_to(emulated_context from, emulated_context to) {
  if (!EMULATED_SAVE(from)) resume(to);
}

/* Threads that meet at barriers: a group, or a warp. Those that have ended are not waited for. */
struct team {
  unsigned first, end, running, waiting, round;

  /* Gives the turn to the team's next thread that has not ended. */
  void yield() {
    const unsigned self = thread;
    if (++idle_turns > 4 * MAX_THREADS * WARP) {
      fputs("the kernel hangs: its threads wait at different barriers\n", stderr);
      abort();
    }
    do thread = thread + 1 < end ? thread + 1 : first;
    while (has_ended[thread]);
    switch_to(threads[self], threads[thread]);
  }

  void pass() {
    const unsigned mine = round;
    for (++waiting; round == mine && waiting < running;) yield();
    if (round == mine) waiting = 0, ++round;
    idle_turns = 0;
  }
};

static team whole_group, warps[MAX_THREADS / WARP];

/* A coroutine is created once, and then runs its thread of every group. */
static void serve() {
  switch_to(threads[thread], launcher);
  for (;;) {
    body();
    has_ended[thread] = true;
    idle_turns = 0;
    --warps[thread / WARP].running;
    if (--whole_group.running)
      whole_group.yield();
    else
      switch_to(threads[thread], launcher);
  }
}

__attribute__((noinline)) static void create_thread() {
  static ucontext_t context;
  getcontext(&context);
  context.uc_stack.ss_sp = stacks[thread];
  context.uc_stack.ss_size = STACK_BYTES;
  makecontext(&context, serve, 0);
  if (!EMULATED_SAVE(launcher)) setcontext(&context);
}

static void run_group(unsigned count) {
  for (; created < count; ++created) thread = created, create_thread();
  memset(shared, 0xff, sizeof shared);
  memset(has_ended, 0, count);
  whole_group = {0, count, count};
  for (unsigned first = 0; first < count; first += WARP) {
    const unsigned end = first + WARP < count ? first + WARP : count;
    warps[first / WARP] = {first, end, end - first};
  }
  thread = 0;
  switch_to(launcher, threads[0]);
}

/* What a lane shows to its warp: the operands of a matrix instruction, or a word. */
struct offer {
  double a[2], b;
  int word;
  unsigned long long time; /* of the exchange; a lane that has ended has an older one */
};

/* Waits for the warp, and returns the offers of its lanes. Two buffers take turns, so that no lane
 * overwrites what a slower one still reads. */
static const offer *exchange(offer mine) {
  static offer offers[2][MAX_THREADS];
  static unsigned long long exchanges, times[MAX_THREADS / WARP];
  team &warp = warps[thread / WARP];
  offer *const current = offers[warp.round % 2];
  if (!warp.waiting) times[thread / WARP] = ++exchanges;
  mine.time = times[thread / WARP];
  current[thread] = mine;
  warp.pass();
  return current + warp.first;
}

template <class T> static T unpack(const void *bytes) {
  T value;
  memcpy(&value, bytes, sizeof value);
  return value;
}

template <class... Types> static void call(void (*kernel)(Types...)) {
  struct in_order {
    in_order(void (*kernel)(Types...), Types... values) { kernel(values...); }
  };
  void *const *next = arguments;
  in_order{kernel, unpack<Types>(*next++)...}; /* only braces fix the order of evaluation */
}

template <class... Types> static int parameters(void (*)(Types...), size_t *bytes) {
  int count = 0;
  ((bytes[count++] = sizeof(Types)), ...);
  return count;
}

static void launch(void (*kernel)(), const unsigned grid[6], void *const *values) {
  body = kernel, groups = grid, sizes = grid + 3, arguments = values;
  is_wrong = getenv("C_ACC_TEST_WRONG_MFMA");
  for (group = 0; group < groups[0] * groups[1] * groups[2]; ++group)
    run_group(sizes[0] * sizes[1] * sizes[2]);
}
} // namespace emulation

#define c_acc_thread_index(axis) emulation::coordinate(emulation::thread, emulation::sizes, axis)
#define c_acc_thread_count(axis) ((int)emulation::sizes[axis])
#define c_acc_group_index(axis) emulation::coordinate(emulation::group, emulation::groups, axis)
#define c_acc_group_count(axis) ((int)emulation::groups[axis])
#define c_acc_global_index(axis)                                                                   \
  ((c_acc_int64)c_acc_group_index(axis) * c_acc_thread_count(axis) + c_acc_thread_index(axis))

C_ACC_FUNCTION void c_acc_barrier() { emulation::whole_group.pass(); }

C_ACC_FUNCTION int c_acc_atomic_add_int(int *sum, int value) { return (*sum += value) - value; }
C_ACC_FUNCTION void c_acc_atomic_add_float(float *sum, float value) { *sum += value; }
C_ACC_FUNCTION void c_acc_atomic_add_double(double *sum, double value) { *sum += value; }
C_ACC_FUNCTION void c_acc_await_previous() {}
C_ACC_FUNCTION void c_acc_admit_next() {}

/* Without these, c_acc_primitives.h makes each thread a warp of its own. */
#if EMULATED_WARP_THREADS > 1
#  define C_ACC_WARP_THREADS EMULATED_WARP_THREADS
C_ACC_FUNCTION int c_acc_lane_index() { return emulation::thread % emulation::WARP; }
C_ACC_FUNCTION void c_acc_warp_barrier() { emulation::exchange({}); }

C_ACC_FUNCTION c_acc_uint64 c_acc_warp_vote(bool vote) {
  const emulation::offer *lanes = emulation::exchange({{}, 0, vote});
  c_acc_uint64 votes = 0;
  for (int lane = 0; lane < emulation::WARP; ++lane)
    if (lanes[lane].word && lanes[lane].time == lanes[c_acc_lane_index()].time)
      votes |= 1ull << lane;
  return votes;
}

/* What a lane that takes no part would give is undefined on a GPU, and poisoned here. */
C_ACC_FUNCTION int c_acc_warp_shuffle_int(int value, int lane) {
  const emulation::offer *lanes = emulation::exchange({{}, 0, value});
  const emulation::offer &chosen = lanes[lane & (emulation::WARP - 1)];
  return chosen.time == lanes[c_acc_lane_index()].time ? chosen.word : -1;
}
#endif

#ifdef C_ACC_EMULATED_MMA
namespace emulation {
enum { PENDING_BYTE = 0xfe }; /* fills the destination of a bulk copy until that is done */

/* Such a read is a race even if it feeds only sums that are never stored. */
static void refuse_pending(double operand) {
  const unsigned long long pending = 0x0101010101010101ull * PENDING_BYTE;
  if (operand != unpack<double>(&pending) && operand != unpack<float>(&pending)) return;
  fputs("the kernel reads shared memory that a bulk copy still writes\n", stderr);
  abort();
}
} // namespace emulation

/* D = A B + D, for eight rows of A, in the layout of the PTX ISA's "Matrix Fragments for mma.m8n8k4
 * with .f64 floating point type": lane 4 i + k holds A[i][k], lane 4 j + k holds B[k][j], and
 * register r of lane 4 i + t holds D[i][2 t + r]. */
C_ACC_FUNCTION void emulated_mma(double *d, const emulation::offer *lanes, int part) {
  const int lane = c_acc_lane_index();
  const emulation::offer *row = lanes + lane / 4 * 4, *column = lanes + lane % 4 * 8;
  emulation::refuse_pending(lanes[lane].a[part]);
  emulation::refuse_pending(lanes[lane].b);
  for (int k = 0; k < 4; ++k) {
    d[0] += row[k].a[part] * column[k].b;
    d[1] += row[k].a[part] * column[4 + k].b;
  }
}

C_ACC_FUNCTION void mma_m8n8k4(double *d, double a, double b) {
  emulated_mma(d, emulation::exchange({{a}, b}), 0);
}

#  if C_ACC_EMULATED_MMA >= 900
/* In mma.m16n8k4, a lane's second register of A and last two of D lie eight rows further down. */
C_ACC_FUNCTION void mma_m16n8k4(double *upper, double *lower, const double *a, double b) {
  const emulation::offer *lanes = emulation::exchange({{a[0], a[1]}, b});
  emulated_mma(upper, lanes, 0);
  emulated_mma(lower, lanes, 1);
}
#  endif
#endif

#if C_ACC_EMULATED_MMA >= 900
/* The bulk copies and mbarriers of bsm/kernels/tma.h. A copy poisons its destination at once, and
 * delivers only when a thread waits for it, so that a missing wait on either side shows. */
#  define C_ACC_EMULATED_TMA
namespace emulation {
struct mbarrier {
  int bytes;
  unsigned short pending, arrivals : 15, parity : 1;

  void end_phase_if_done() {
    idle_turns = 0;
    if (!pending && !bytes) pending = arrivals, parity ^= 1;
  }
};

static struct copy {
  void *to;
  const void *from;
  unsigned bytes;
  mbarrier *done;
} copies[MAX_THREADS * 2];
static unsigned copy_count;
} // namespace emulation

C_ACC_FUNCTION void mbarrier_init(void *at, unsigned short arrivals) {
  *(emulation::mbarrier *)at = {0, arrivals, arrivals, 0};
}

C_ACC_FUNCTION void mbarrier_arrive_expecting(void *at, unsigned bytes) {
  emulation::mbarrier *barrier = (emulation::mbarrier *)at;
  barrier->bytes += bytes;
  --barrier->pending;
  barrier->end_phase_if_done();
}

C_ACC_FUNCTION void mbarrier_arrive(void *at) { mbarrier_arrive_expecting(at, 0); }

C_ACC_FUNCTION void bulk_copy(void *to, const void *from, unsigned bytes, void *done) {
  using namespace emulation;
  if (((size_t)to | (size_t)from | bytes) % 16 || (char *)to + bytes > shared + sizeof shared)
    abort();
  memset(to, PENDING_BYTE, bytes);
  copies[copy_count++] = {to, from, bytes, (mbarrier *)done};
}

C_ACC_FUNCTION void mbarrier_wait(void *at, unsigned parity) {
  using namespace emulation;
  mbarrier *barrier = (mbarrier *)at;
  while (barrier->parity == parity) {
    whole_group.yield();
    for (unsigned i = copy_count; i-- > 0;) {
      if (copies[i].done != barrier) continue;
      memcpy(copies[i].to, copies[i].from, copies[i].bytes);
      barrier->bytes -= copies[i].bytes;
      barrier->end_phase_if_done();
      copies[i] = copies[--copy_count];
    }
  }
}

C_ACC_FUNCTION void partial_barrier(int threads) {
  static int waiting, round;
  const int mine = round;
  if (++waiting == threads) waiting = 0, ++round;
  while (round == mine) emulation::whole_group.yield();
}
#endif

/* D = A B + C, in the layout of "AMD matrix cores" (AMD lab notes, mfma_fp64_16x16x4fp64.cpp):
 * lane 16 k + i holds A[i][k], lane 16 k + j holds B[k][j], and register r of lane 16 y + j holds
 * D[4 r + y][j]. C_ACC_TEST_WRONG_MFMA stands for hardware that does it otherwise: it takes the
 * layout of the single-precision instruction, D[4 y + r][j]. */
typedef double emulated_double4 __attribute__((vector_size(32)));

C_ACC_FUNCTION emulated_double4 __builtin_amdgcn_mfma_f64_16x16x4f64(double a, double b,
                                                                     emulated_double4 d, int, int,
                                                                     int) {
  using namespace emulation;
  const offer *lanes = exchange({{a}, b});
  const unsigned y = thread % WARP / 16, j = thread % 16;
  for (int r = 0; r < 4; ++r)
    for (int k = 0; k < 4; ++k)
      d[r] += lanes[16 * k + (is_wrong ? 4 * y + r : 4 * r + y)].a[0] * lanes[16 * k + j].b;
  return d;
}

/* As with a real compiler, a kernel must then not even name the type. */
#if !C_ACC_HAS_DOUBLE
#  define double this_device_has_no_fp64
#endif
