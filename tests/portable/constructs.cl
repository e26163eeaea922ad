/* What could mislead the translation into loops. Each thread writes only its own element. */
#include "c_acc_primitives.h"

#define KERNEL(name)                                                                               \
  C_ACC_KERNEL void name(C_ACC_GLOBAL const int *in, C_ACC_GLOBAL int *out, int n)
#define X c_acc_thread_index(0)
#define MINE out[own_element()]

typedef int triple[3];
typedef struct {
  int count, items[2];
  triple more;
} bag;

C_ACC_FUNCTION int in_group(void);

C_ACC_FUNCTION int group_size() {
  return c_acc_thread_count(0) * c_acc_thread_count(1) * c_acc_thread_count(2);
}

C_ACC_FUNCTION int own_element(void) {
  return (c_acc_group_index(1) * c_acc_group_count(0) + c_acc_group_index(0)) * group_size() +
         in_group();
}

C_ACC_FUNCTION int in_group(void) {
  return (c_acc_thread_index(2) * c_acc_thread_count(1) + c_acc_thread_index(1)) *
             c_acc_thread_count(0) +
         X;
}

C_ACC_FUNCTION void increase(int *value) { *value += X; }

C_ACC_FUNCTION int from_neighbour(int value, C_ACC_LOCAL int slots[]) {
  slots[in_group()] = value;
  c_acc_barrier();
  const int n = slots[(in_group() + 1) % group_size()];
  c_acc_barrier();
  if (n % 3 == 0) return -n;
  for (int i = 0; i < 4; ++i)
    if (n % 5 == i) return n + i;
  return n;
}

KERNEL(bounds_that_wrap_or_are_not_integers) {
  const unsigned before = X - 2;
  const unsigned char small = X + 250;
  const size_t wide = c_acc_global_index(0);
  const float nothing = n < 0 ? 0 : sqrt(-1.0f);
  MINE = 0;
  if (before < 5) MINE += 1;
  if (small > 100) MINE += 2;
  if (n <= wide) MINE += 4;
  if (X < 2.5 && c_acc_thread_index(1) != 1) MINE += 8;
  if (X - 3 < (unsigned)n) MINE += 16;
  if (X == in[0] % 4) MINE += 32;
  if (X >= nothing) return;
  if ((int)(X + 0.5f * n) >= n || X != 1) return;
  MINE += 64;
}

KERNEL(strided_loops) {
  int sum = 0;
  for (int i = c_acc_global_index(0); i < n; i += c_acc_group_count(0) * c_acc_thread_count(0)) {
    if (in[i] % 7 == 0) continue;
    for (size_t k = X; k <= 40; k += 9) sum += in[k];
    if (in[i] > 90) break;
    if (in[i] < 3) {
      MINE = -sum;
      return;
    }
  }
  for (int i = X - 2; i < (unsigned)n; i += 50) sum += i;
  for (int k = 0; k < n % 50; ++k) sum += in[k * 8 + X];
  MINE = sum;
}

KERNEL(counters_that_wrap_or_round) {
  int sum = 0;
  for (unsigned i = X; i < n; i += -1) sum += in[i];
  for (int i = X; i < (size_t)n; i += -3) sum += in[i];
  for (unsigned char i = X + 100; i < 250; i += 7) sum += in[i];
  for (int i = X - 30; i < 60; i += 9.5) sum += i;
  MINE = sum;
}

/* The second value of the counter is X - 30. Threads on both sides of the wrap go on from there. */
KERNEL(counters_that_wrap_and_go_on) {
  int sum = 0;
  for (unsigned i = X + 0x7fffffe2u; i < -16u; i += 0x80000000u) {
    sum += i % 100 + 1;
    if (i + 1000 < 2000) break;
  }
  MINE = sum;
}

/* Nothing but the shared memory ties a thread to its group. */
KERNEL(shared_memory_without_a_barrier) {
  C_ACC_SHARED int slots[64];
  if (c_acc_global_index(1) > 0 || c_acc_global_index(2) > 0) return;
  const int i = c_acc_global_index(0);
  slots[i % 64] = in[i];
  if (i < n) out[i] = slots[i % 64];
}

C_ACC_FUNCTION int load(size_t address) { return *(C_ACC_GLOBAL const int *)address; }

KERNEL(addresses_as_numbers) {
  const int mine = own_element(), old = load((size_t)(out + mine));
  out[mine] = 5;
  out[mine] += old;
}

KERNEL(variables_that_outlive_a_barrier) {
  enum { TWO = 2, THREE };
  const int weights[] = {1, n, THREE};
  C_ACC_SHARED int lengths[THREE + 1], one;
  int pointed_to = 1, *const pointer = &pointed_to, stepped = n, bracketed = 2, table[TWO] = {n, 1};
  bag uniform_at_first = {1, {2, 3}, {4, 5, 6}};
  if (in_group() == 0) one = 1, lengths[3] = sizeof lengths;
  c_acc_barrier();
  const int old = one;
  increase(pointer), increase(uniform_at_first.items), increase(uniform_at_first.more + 1);
  (bracketed) += X, table[X % TWO] += weights[X % 3];
  in += X;
  const int copy = stepped;
  stepped *= 2;
  c_acc_barrier();
  if (in_group() == 0) one = 5;
  {
    const int n = stepped + copy;
    c_acc_barrier();
    MINE = n + pointed_to + bracketed + table[0] * table[1] + *in + old + lengths[3] +
           uniform_at_first.items[0] * uniform_at_first.more[1];
  }
}

KERNEL(calls_with_barriers_in_expressions) {
  C_ACC_SHARED_BUFFER(int, slots);
  int value = 1 + from_neighbour(from_neighbour(in[own_element()], slots) + 200, slots), rounds = 0;
  while (from_neighbour(rounds, slots) != -3) ++rounds;
  do value += from_neighbour(abs(value) % 100, slots);
  while (--rounds > 0);
  for (int i = 0; i < 3; i += 1 + 0 * from_neighbour(i, slots)) {
    (void)from_neighbour(i, slots);
    if (value % 2) continue;
    value += i + 2;
  }
  MINE = value;
}

KERNEL(threads_that_return_before_a_barrier) {
  C_ACC_GLOBAL const int *const missing = n < 0 ? in : NULL;
  int sum = 0;
  if (X >= n) return;
  for (int round = 0; round < in[own_element()] % 4; ++round) {
    c_acc_barrier();
    sum += round;
  }
  switch (X % 4) {
  case 0: sum += 5;
  case 1: break;
  case 2: MINE = 7; return;
  default: sum *= 2;
  }
  if (X % 2) {
    c_acc_barrier();
    sum += 100;
  } else {
    sum += 200;
  }
  if (!missing) {
    MINE = sum;
    if (X >= 0) return;
  }
  const int never_read = *missing;
  c_acc_barrier();
  MINE = never_read;
}

KERNEL(mathematics) {
  const float x = in[own_element()];
  const double2 pair = {x, 3};
  MINE = (int)(fmax(pair.x, pair.y) + sqrt(x * x) + pow(2.0, 3) + min(max(n, 5), X) + fabs(-x)) +
         1000 * (sizeof sqrt(x) + sizeof fma(x, x, pair.x)) + isnan(x) + (int)ldexp(rsqrt(4.0), 3);
}
