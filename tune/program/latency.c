/* c_acc latency: what the libraries cost the host. */
#include "arguments.h"
#include "commands.h"
#include "tune/peers/contender.h"

#include <dlfcn.h>
#include <ftw.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
  SAMPLES = 101,
  /* A burst of calls fits in any driver's queue, so that the host never waits for the device. */
  BURST = 100,
  THREADS = 8,
  LARGEST_EDGE = 96
};

static const char usage[] =
    "usage: c_acc latency\n\n"
    "Times a shape's first stack, with an empty cache and from disk; later\n"
    "submissions, beside bare CUDA launches; and the memory pool.";

static const int edges[] = {23, 4, 5, 6, 9, 13, 16, 19, 26, 32, 37, 45, 57, 64, 78, LARGEST_EDGE};

/* A stream, and a stack of one entry over zeros. */
struct client {
  c_acc_stream stream;
  c_smm_stack stack;
  void (*submit)(const struct client *client);
  pthread_barrier_t *barrier;
  double seconds_each;
};

static void *zeros(size_t bytes, c_acc_stream stream) {
  void *memory = NULL;
  must(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, bytes, stream, &memory));
  must(c_acc_fill(memory, 0, bytes, stream));
  must(c_acc_stream_synchronize(stream));
  return memory;
}

/* The client's stream and memory live until finalize releases them. */
static struct client new_client(void) {
  const size_t bytes = sizeof(double) * LARGEST_EDGE * LARGEST_EDGE;
  struct client client = {0};
  must(c_acc_stream_create(C_ACC_SELECTED, 0, &client.stream));
  const void *input = zeros(bytes, client.stream);
  client.stack = (c_smm_stack){.size = sizeof client.stack,
                               .count = 1,
                               .entries = input,
                               .a = input,
                               .b = input,
                               .c = zeros(bytes, client.stream),
                               .m = 5,
                               .n = 5,
                               .k = 5,
                               .layout = C_SMM_B_TRANSPOSED};
  return client;
}

static void submit_stack(const struct client *client) {
  must(c_smm_multiply(&client->stack, client->stream));
}

static void print_times(const char *event, const char *cache, double *milliseconds) {
  const double first = milliseconds[0], middle = median(milliseconds + 1, COUNT_OF(edges) - 1);
  printf("%s, %s: %.2f ms for the first shape; for %zu more, median %.2f, most %.2f\n", event,
         cache, first, COUNT_OF(edges) - 1, middle, milliseconds[COUNT_OF(edges) - 1]);
}

static void time_first_stacks(const char *label) {
  must(c_smm_init());
  struct client client = new_client();
  double first_stacks[COUNT_OF(edges)], own_kernels[COUNT_OF(edges)];
  for (size_t i = 0; i < COUNT_OF(edges); ++i) {
    client.stack.m = client.stack.n = client.stack.k = edges[i];
    const double start = seconds_now();
    submit_stack(&client);
    must(c_acc_stream_synchronize(client.stream));
    first_stacks[i] = 1e3 * (seconds_now() - start);
    must(c_smm_prepare(&client.stack, C_ACC_SELECTED, NULL));
    own_kernels[i] = 1e3 * (seconds_now() - start);
  }
  print_times("first stack done", label, first_stacks);
  print_times("own kernel ready", label, own_kernels);
  must(c_smm_finalize());
}

static int remove_file(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  return remove(path);
}

static char cache_folder[] = P_tmpdir "/c_acc-latency-XXXXXX";

static void remove_cache(void) { nftw(cache_folder, remove_file, 4, FTW_DEPTH | FTW_PHYS); }

static struct {
  int (*set_context)(void *context);
  int (*launch)(void *function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                unsigned, void *stream, void **arguments, void **extra);
  void *context, *function;
} bare;

static bool load_bare_kernel(void) {
  static const char ptx[] = ".version 7.0\n.target sm_50\n.address_size 64\n"
                            ".visible .entry empty() { ret; }";
  int device = 0, (*load_module)(void **, const void *) = NULL;
  int (*get_function)(void **, void *, const char *) = NULL;
  if (selected_device(&device).language != C_ACC_LANGUAGE_CUDA) return false;
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY), *module = NULL;
  if (!driver) return false;
  load_function(driver, "libcuda", "cuCtxSetCurrent", &bare.set_context);
  load_function(driver, "libcuda", "cuLaunchKernel", &bare.launch);
  load_function(driver, "libcuda", "cuModuleLoadData", &load_module);
  load_function(driver, "libcuda", "cuModuleGetFunction", &get_function);
  must(c_acc_device_native(device, &bare.context));
  return !bare.set_context(bare.context) && !load_module(&module, ptx) &&
         !get_function(&bare.function, module, "empty");
}

static void submit_bare(const struct client *client) {
  static _Thread_local void *native;
  if (!native) {
    must(c_acc_stream_native(client->stream, &native));
    bare.set_context(bare.context);
  }
  if (bare.launch(bare.function, 1, 1, 1, 32, 1, 1, 0, native, NULL, NULL))
    die("a bare launch failed");
}

static void allocate_and_free(const struct client *client, c_acc_memory_kind kind) {
  void *memory = NULL;
  must(c_acc_memory_allocate(kind, 16 << 20, client->stream, &memory));
  must(c_acc_memory_free(memory, client->stream));
}

static void cycle_device(const struct client *client) {
  allocate_and_free(client, C_ACC_MEMORY_DEVICE);
}

static void cycle_pinned(const struct client *client) {
  allocate_and_free(client, C_ACC_MEMORY_PINNED);
}

static void *submit_bursts(void *opaque) {
  struct client *client = opaque;
  double samples[SAMPLES];
  for (int i = 0; i < SAMPLES; ++i) {
    pthread_barrier_wait(client->barrier);
    const double start = seconds_now();
    for (int j = 0; j < BURST; ++j) client->submit(client);
    samples[i] = (seconds_now() - start) / BURST;
    must(c_acc_stream_synchronize(client->stream));
  }
  client->seconds_each = median(samples, SAMPLES);
  return NULL;
}

static double microseconds_each(void (*submit)(const struct client *), int thread_count) {
  struct client clients[THREADS];
  pthread_t threads[THREADS];
  pthread_barrier_t barrier;
  pthread_barrier_init(&barrier, NULL, (unsigned)thread_count);
  for (int i = 0; i < thread_count; ++i) {
    clients[i] = new_client();
    clients[i].submit = submit;
    clients[i].barrier = &barrier;
    if (pthread_create(&threads[i], NULL, submit_bursts, &clients[i])) die("cannot start a thread");
  }
  double sum = 0;
  for (int i = 0; i < thread_count; ++i) {
    pthread_join(threads[i], NULL);
    sum += clients[i].seconds_each;
  }
  pthread_barrier_destroy(&barrier);
  return 1e6 * sum / thread_count;
}

static void time_calls(const char *label, void (*submit)(const struct client *)) {
  const double alone = microseconds_each(submit, 1);
  printf("%s: %.2f us; in each of %d threads at once, %.2f us\n", label, alone, THREADS,
         microseconds_each(submit, THREADS));
}

int latency_command(int argc, char **argv) {
  expect_no_arguments(argc, argv, usage);
  if (!mkdtemp(cache_folder)) die("cannot make a folder in %s", P_tmpdir);
  atexit(remove_cache);
  setenv("C_ACC_CACHE_DIR", cache_folder, 1);
  time_first_stacks("empty cache");
  time_first_stacks("from disk");

  must(c_smm_init());
  time_calls("submit a stack", submit_stack);
  if (load_bare_kernel()) time_calls("bare cuLaunchKernel", submit_bare);
  time_calls("allocate and free, device", cycle_device);
  time_calls("allocate and free, pinned", cycle_pinned);
  must(c_smm_finalize());
  return EXIT_SUCCESS;
}
