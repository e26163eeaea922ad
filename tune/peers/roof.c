#include "roof.h"

#include "tune/workloads/generate.h"

#include <string.h>

enum { SAMPLES = 3, HOST_PIECE = 1 << 20 };

static double best_dense_gflops(const struct contender *contender, const struct workload *dense,
                                const struct oracle *oracle) {
  struct run *run = contender->open(contender, dense);
  if (!run) return 0;
  double best = 0;
  if (contender->check(run, oracle) == VERDICT_RIGHT) {
    const int rounds = rounds_lasting(run, 0.02);
    for (int i = 0; i < SAMPLES; ++i) {
      const double gflops = measure_gflops(run, rounds);
      best = MAX(best, gflops);
    }
  }
  contender->close(run);
  return best;
}

/* The host backend copies with one thread but multiplies with all, so on the host the bandwidth is
 * measured with all threads. */
static void copy(const c_acc_device_info *device, char *to, const char *from, size_t bytes) {
  if (device->language != C_ACC_LANGUAGE_HOST) {
    must(c_acc_copy_on_device(to, from, bytes, NULL));
    return;
  }
#pragma omp parallel for
  for (size_t at = 0; at < bytes; at += HOST_PIECE)
    memcpy(to + at, from + at, MIN(HOST_PIECE, bytes - at));
}

double copy_gigabytes_per_second(void) {
  const c_acc_device_info info = selected_device(NULL), *device = &info;
  const bool is_gpu = device->kind == C_ACC_DEVICE_GPU;
  const size_t bytes = MIN(device->memory_bytes / 16, (size_t)(is_gpu ? 1024 : 256) << 20);
  const int rounds = is_gpu ? 8 : 1;
  void *from = NULL, *to = NULL;
  must(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, bytes, NULL, &from));
  must(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, bytes, NULL, &to));
  must(c_acc_fill(from, 0x5a, bytes, NULL));
  double best = 0;
  for (int i = 0; i <= SAMPLES; ++i) {
    const double start = seconds_now();
    for (int round = 0; round < rounds; ++round) copy(device, to, from, bytes);
    must(c_acc_stream_synchronize(NULL));
    const double rate = 2e-9 * (double)bytes * rounds / (seconds_now() - start);
    best = MAX(best, rate);
  }
  must(c_acc_memory_free(from, NULL));
  must(c_acc_memory_free(to, NULL));
  return best;
}

static double best_of_all(const struct contender *contenders, int count, struct recipe recipe) {
  struct workload dense;
  generate_dense(&recipe, &dense);
  dense.layout = C_SMM_B_TRANSPOSED;
  struct oracle *oracle = oracle_create(&dense);
  double best = 0;
  for (int i = 0; i < count; ++i) {
    const double gflops = best_dense_gflops(&contenders[i], &dense, oracle);
    best = MAX(best, gflops);
  }
  oracle_destroy(oracle);
  workload_free(&dense);
  return best;
}

struct ceilings ceilings_measure(const struct contender *contenders, int count, c_smm_type type) {
  const c_acc_device_info device = selected_device(NULL);
  const bool is_gpu = device.kind == C_ACC_DEVICE_GPU;
  /* The peak is measured on blocks that stay in the cache. On a GPU it is also measured on large
   * blocks, where the vendor's library is at its best. */
  const int edge = is_gpu ? 128 : 64, units = device.compute_units;
  const double small =
      best_of_all(contenders, count,
                  (struct recipe){{edge, edge, edge}, 1, (is_gpu ? 64 : 256) * units, 1, type});
  const double large = is_gpu ? best_of_all(contenders, count,
                                            (struct recipe){{1024, 1024, 1024}, 1, units, 1, type})
                              : 0;
  return (struct ceilings){MAX(small, large), copy_gigabytes_per_second()};
}

double roof_gflops(struct ceilings ceilings, double flops_per_byte) {
  return MIN(ceilings.gflops, ceilings.gigabytes_per_second * flops_per_byte);
}
