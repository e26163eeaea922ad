/* A contender multiplies a workload: c_smm itself, or a peer. */
#ifndef TUNE_CONTENDER_H
#define TUNE_CONTENDER_H

#include "tune/workloads/oracle.h"

enum verdict { VERDICT_RIGHT, VERDICT_WRONG, VERDICT_REFUSED };

/* A contender's own state for one workload begins with this. */
struct run {
  const struct contender *contender;
  const struct workload *workload;
};

struct contender {
  const char *name;
  /* Puts the data where the contender computes. NULL if it refuses the workload. */
  struct run *(*open)(const struct contender *self, const struct workload *workload);
  /* Multiplies each stack once, into zeros. */
  enum verdict (*check)(struct run *run, const struct oracle *oracle);
  /* Multiplies each stack `rounds` times, and waits. */
  void (*multiply)(struct run *run, int rounds);
  void (*close)(struct run *run);
  void *library; /* whatever the contender has loaded */
};

extern const struct contender ours, untuned;

/* The plan of a run of `ours`: NULL, or a string that outlives its use. */
void ours_use_plan(struct run *run, const char *plan);

/* Whether c_smm is kept from overlapping a stack with the one before. */
void ours_keep_apart(struct run *run, bool is_apart);

/* Compiles the plan for each of the run's shapes; several threads may do so at once. */
c_acc_status ours_prepare(const struct run *run, const char *plan,
                          char in_full[C_SMM_MAX_PLAN_BYTES]);

/* These return false if the peer is not installed, or does not suit the selected device. */
bool peer_cublas(struct contender *peer);
bool peer_blas(struct contender *peer);
bool peer_libxsmm(struct contender *peer);

/* A shared library that exports DBCSR's accelerator interface, and the threads that call it. */
enum { MAX_CALLERS = 64 };
void peer_dbcsr(const char *path, int callers, struct contender *peer);

/* Device memory that holds a copy of `data`. */
void *upload(const void *data, size_t bytes, c_acc_stream stream);

/* How many rounds last at least `seconds`. It warms the contender up. */
int rounds_lasting(struct run *run, double seconds);

double measure_gflops(struct run *run, int rounds);

#endif
