/* What the benchmarks of work on one stream share. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include "../example.h"

#include <math.h>

#define VENDOR(call) ((call) == 0 ? (void)0 : die(#call " failed"))

/* Enqueues one of several ways to do a job. */
typedef void way_function(const void *job, int way);

static inline double time_calls(way_function *enqueue, const void *job, int way, int calls,
                                c_acc_stream stream) {
  must(c_acc_stream_synchronize(stream));
  const double start = seconds_now();
  for (int call = 0; call < calls; ++call) enqueue(job, way);
  must(c_acc_stream_synchronize(stream));
  return (seconds_now() - start) / calls;
}

/* Sets each way's least seconds for a call. The ways take turns, so that a drift in the clock of
 * the device hits all alike. */
static inline void time_ways(way_function *enqueue, const void *job, int ways, c_acc_stream stream,
                             double *seconds) {
  enum { ROUNDS = 5 };
  const double sample_seconds = 0.01;
  for (int way = 0; way < ways; ++way) seconds[way] = time_calls(enqueue, job, way, 1, stream);
  for (int turn = 0; turn < ROUNDS * ways; ++turn) {
    const int way = turn % ways, calls = 1 + (int)(sample_seconds / seconds[way]);
    seconds[way] = fmin(seconds[way], time_calls(enqueue, job, way, calls, stream));
  }
}

static inline void *device_bytes(size_t bytes) {
  void *memory = NULL;
  must(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, bytes, NULL, &memory));
  return memory;
}

#endif
