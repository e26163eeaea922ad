/* soak SECONDS: eight threads mix stacks, whole products and purifications on the selected device
 * for that long. Fails unless every result is right, and the memory of the process and of the
 * device stays level. */
#include "../sample.h"
#include "common/clock.h"
#include "tests/bsm/plain.h"
#include "tests/guest/ring.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { THREADS = 8, PHASES = 10, WARM_PHASES = 3, BURST = 16, SLACK_MIB = 16 };
enum { BURSTS_FOR_A_PRODUCT = 16, MOST_CYCLES = 20 };

static const struct recipe recipes[] = {
    {5, 5, 5, .count = 300},
    {23, 23, 23, 100, .layout = C_SMM_B_TRANSPOSED},
    {64, 45, 9, .order = ORDER_SHUFFLED},
    {26, 26, 26, .type = C_SMM_COMPLEX_DOUBLE, .format = C_SMM_MIXED_32}};

struct phase {
  double end;
  struct sample shared[COUNT_OF(recipes)], deterministic[THREADS];
  int bursts[THREADS];
  atomic_int products; /* and as many purifications */
};

/* The entries travel as in a sparse library, through memory of changing sizes. */
static c_acc_status submit(c_smm_stack stack, c_acc_stream stream, uint64_t *seed) {
  const size_t bytes = (size_t)stack.count * format_entry_bytes(stack.format);
  const size_t padded = bytes + (size_t)random_below(seed, 8192);
  void *entries = NULL, *pinned = NULL;
  TRY(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, padded, stream, &entries));
  TRY(c_acc_memory_allocate(C_ACC_MEMORY_PINNED, padded, stream, &pinned));
  TRY(c_acc_copy_to_host(pinned, stack.entries, bytes, stream));
  TRY(c_acc_copy_to_device(entries, pinned, bytes, stream));
  stack.entries = entries;
  TRY(c_smm_multiply(&stack, stream));
  TRY(c_acc_memory_free(entries, stream));
  return c_acc_memory_free(pinned, stream);
}

static c_acc_status multiply_by_graph(const c_smm_stack *stack, c_acc_stream stream) {
  c_acc_graph graph = NULL;
  TRY(c_acc_graph_begin(stream));
  TRY(c_smm_multiply(stack, stream));
  TRY(c_acc_graph_end(stream, &graph));
  TRY(c_acc_graph_launch(graph, stream));
  return c_acc_graph_destroy(graph);
}

/* Makes and ends one of each kind of object. */
static c_acc_status burst(const struct phase *phase, int thread, uint64_t *seed) {
  c_acc_stream stream = NULL;
  c_acc_event event = NULL;
  char mapped[100] = {0};
  TRY(c_acc_stream_create(C_ACC_SELECTED, -thread, &stream));
  TRY(c_acc_event_create(C_ACC_SELECTED, 0, &event));
  TRY(c_acc_map(mapped, sizeof mapped, C_ACC_MAP_IN, "soak", stream, NULL));
  for (int i = 0; i < BURST; ++i) {
    for (size_t j = 0; j < COUNT_OF(recipes); ++j)
      TRY(submit(phase->shared[j].stack, stream, seed));
    TRY(c_acc_event_record(event, stream));
  }
  TRY(multiply_by_graph(&phase->deterministic[thread].stack, stream));
  TRY(c_acc_event_synchronize(event));
  TRY(c_acc_unmap(mapped, sizeof mapped, C_ACC_MAP_OUT, stream, NULL));
  TRY(c_acc_event_destroy(event));
  return c_acc_stream_destroy(stream);
}

/* Their sizes change from call to call. */
static void multiply_and_purify(uint64_t *seed) {
  SCOPED_SIZES struct sizes sizes = ring_sizes(2 * (1 + random_below(seed, MOST_CYCLES / 2)));
  SCOPED struct sparse a = sparse_band(C_SMM_DOUBLE, sizes, 1 + random_below(seed, 4), *seed);
  SCOPED struct sparse c = sparse_band(C_SMM_DOUBLE, sizes, 1, *seed + 1);
  SCOPED struct sparse hamiltonian = ring_hamiltonian(sizes);
  assert_true(product_is_right(&(struct product){&a, &a, &c, .alpha = 2, .beta = 1}, NULL));
  c_acc_stream stream = NULL;
  OK(c_acc_stream_create(C_ACC_SELECTED, 0, &stream));
  ring_purify(&hamiltonian, stream);
  OK(c_acc_stream_destroy(stream));
}

static c_acc_status work(int thread, void *context) {
  struct phase *phase = context;
  uint64_t seed = (uint64_t)thread;
  for (; !phase->bursts[thread] || seconds_now() < phase->end; ++phase->bursts[thread]) {
    TRY(burst(phase, thread, &seed));
    if (phase->bursts[thread] % BURSTS_FOR_A_PRODUCT) continue;
    multiply_and_purify(&seed);
    ++phase->products;
  }
  return C_ACC_SUCCESS;
}

static void run_phase(double seconds) {
  struct phase phase = {0};
  for (size_t i = 0; i < COUNT_OF(recipes); ++i) sample_create(&phase.shared[i], recipes[i]);
  for (int i = 0; i < THREADS; ++i)
    sample_create(&phase.deterministic[i], (struct recipe){13, 13, 5, .order = ORDER_SHUFFLED,
                                                           .flags = C_SMM_DETERMINISTIC});
  phase.end = seconds_now() + seconds;
  in_threads(THREADS, work, &phase);
  int bursts = 0;
  for (int i = 0; i < THREADS; ++i) {
    sample_expect(&phase.deterministic[i], phase.bursts[i], NULL);
    sample_destroy(&phase.deterministic[i]);
    bursts += phase.bursts[i];
  }
  for (size_t i = 0; i < COUNT_OF(recipes); ++i) {
    sample_expect(&phase.shared[i], BURST * bursts, NULL);
    sample_destroy(&phase.shared[i]);
  }
  print_message("%ld stacks, %d products and as many purifications\n",
                bursts * (BURST * (long)COUNT_OF(recipes) + 1), (int)phase.products);
}

static double resident_mib(void) {
  char line[256] = "";
  FILE *file = fopen("/proc/self/statm", "r");
  assert_true(file && fgets(line, sizeof line, file));
  fclose(file);
  return strtod(line + strcspn(line, " "), NULL) * (double)sysconf(_SC_PAGESIZE) * 0x1p-20;
}

/* A GPU's count includes its other processes. Any other device's memory is resident. */
static double device_mib(void) {
  const c_acc_device_info device = selected_device();
  const c_acc_pool_info pool = pool_of(C_ACC_MEMORY_DEVICE);
  uint64_t available = 0;
  OK(c_acc_device_memory(C_ACC_SELECTED, &available));
  const uint64_t used =
      device.kind == C_ACC_DEVICE_GPU ? device.memory_bytes - available : pool.live_bytes;
  return (double)(used + pool.cached_bytes) * 0x1p-20;
}

static double duration;

TEST(memory_stays_level) {
  double warm[2] = {0}, growth[2] = {0};
  print_message("%s (%s)\n", selected_device().name, selected_device().backend);
  OK(c_bsm_init());
  for (size_t i = 0; i < COUNT_OF(recipes); ++i) check_recipe(recipes[i]); /* compiles */
  for (int phase = 0; phase < PHASES; ++phase) {
    run_phase(duration / PHASES);
    const double used[] = {resident_mib(), device_mib()};
    print_message("after phase %d: %.1f MiB resident, %.1f MiB on the device\n", phase + 1, used[0],
                  used[1]);
    for (int i = 0; i < 2; ++i) {
      if (phase < WARM_PHASES && used[i] > warm[i]) warm[i] = used[i];
      if (used[i] - warm[i] > growth[i]) growth[i] = used[i] - warm[i];
    }
  }
  print_message("growth after phase %d: %.1f MiB resident, %.1f MiB on the device\n", WARM_PHASES,
                growth[0], growth[1]);
  OK(c_bsm_finalize());
  assert_true(growth[0] <= SLACK_MIB && growth[1] <= SLACK_MIB);
}

int main(int argc, char **argv) {
  char *end = NULL;
  if (argc == 2) duration = strtod(argv[1], &end);
  if (!end || *end || !(duration > 0)) {
    fputs("usage: soak SECONDS\nC_ACC_BACKEND and C_ACC_DEVICE choose the device.\n", stderr);
    return EXIT_FAILURE;
  }
  setenv("CMOCKA_TEST_ABORT", "1", 1); /* since the threads check their own results */
  const struct CMUnitTest soak[] = {INITIALISED(memory_stays_level)};
  return cmocka_run_group_tests(soak, NULL, NULL);
}
