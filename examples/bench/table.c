/* bench_table [MAPPINGS]: what the present table's calls cost as it grows, up to a million. All
 * come in random order, which is the worst for the processor's caches. */
#include "../example.h"

enum { MOST_MAPPINGS = 1000000, LEAST_CALLS = 100000, BYTES = 64 };
enum call { MAP, LOOK_UP, UNMAP, CALLS };

static void shuffle(const char **pointers, int count) {
  for (int i = count - 1; i > 0; --i) {
    const long other = random() % (i + 1);
    const char *pointer = pointers[i];
    pointers[i] = pointers[other];
    pointers[other] = pointer;
  }
}

static double time_calls(enum call call, const char **ranges, int count) {
  void *address = NULL;
  const double started = seconds_now();
  for (int i = 0; i < count; ++i)
    must(call == MAP       ? c_acc_map(ranges[i], BYTES, 0, NULL, NULL, NULL)
         : call == LOOK_UP ? c_acc_device_address(C_ACC_SELECTED, ranges[i] + 8, 16, &address)
                           : c_acc_unmap(ranges[i], BYTES, 0, NULL, NULL));
  return seconds_now() - started;
}

/* The first round is not counted: it fills the pool, and so times the backend's allocator. */
static void measure(const char *data, int count) {
  const char **ranges = allocate_zeroed(count, sizeof *ranges);
  for (int i = 0; i < count; ++i) ranges[i] = data + (size_t)i * BYTES;
  const int rounds = 1 + LEAST_CALLS / count;
  double nanoseconds[CALLS] = {0};
  for (int round = 0; round <= rounds; ++round) {
    for (enum call call = MAP; call < CALLS; ++call) {
      shuffle(ranges, count);
      const double seconds = time_calls(call, ranges, count);
      if (round) nanoseconds[call] += 1e9 * seconds / rounds / count;
    }
  }
  printf("%8d %8.0f %8.0f %8.0f\n", count, nanoseconds[MAP], nanoseconds[LOOK_UP],
         nanoseconds[UNMAP]);
  free(ranges);
}

int main(int argc, char **argv) {
  const int most = argc == 1 ? MOST_MAPPINGS
                             : parse_number(argc == 2 ? argv[1] : NULL, 1000, MOST_MAPPINGS,
                                            "usage: bench_table [MAPPINGS], from 1000 to 1000000");
  char *data = allocate_zeroed(most, BYTES);
  must(c_acc_init());
  printf("%s: nanoseconds a call\nmappings      map  look-up    unmap\n",
         selected_device().backend);
  for (int count = 1000; count <= most; count *= 10) measure(data, count);
  must(c_acc_finalize());
  free(data);
  return EXIT_SUCCESS;
}
