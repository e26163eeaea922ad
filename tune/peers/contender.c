#include "contender.h"

#include <math.h>

void *upload(const void *data, size_t bytes, c_acc_stream stream) {
  void *copy = NULL;
  must(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, bytes, stream, &copy));
  must(c_acc_copy_to_device(copy, data, bytes, stream));
  return copy;
}

static double seconds_for(struct run *run, int rounds) {
  const double start = seconds_now();
  run->contender->multiply(run, rounds);
  return seconds_now() - start;
}

int rounds_lasting(struct run *run, double seconds) {
  int rounds = 1;
  double taken = 0;
  while ((taken = seconds_for(run, rounds)) < seconds / 4) rounds *= 4;
  return (int)ceil(rounds * seconds / taken);
}

double measure_gflops(struct run *run, int rounds) {
  return 1e-9 * run->workload->flops * rounds / seconds_for(run, rounds);
}
