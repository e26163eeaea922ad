/* A contender is a library that the benchmark times: c_smm itself, or one of its peers. */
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
  /* Copies the workload to where the contender computes. Returns NULL if the contender refuses the
   * workload. */
  struct run *(*open)(const struct contender *self, const struct workload *workload);
  /* Multiplies each stack once into a zeroed C, and checks the result. */
  enum verdict (*check)(struct run *run, const struct oracle *oracle);
  /* Multiplies each stack `rounds` times, and waits. */
  void (*multiply)(struct run *run, int rounds);
  void (*close)(struct run *run);
  void *library; /* whatever the contender has loaded */
};

extern const struct contender ours, untuned;

/* Sets the plan that c_smm is to use, or NULL for its own choice. The string is not copied. */
void ours_use_plan(struct run *run, const char *plan);

/* Sets whether c_smm is kept from overlapping a stack with the one before it. */
void ours_keep_apart(struct run *run, bool is_apart);

/* Compiles the plan for each of the run's shapes; several threads may do so at once. */
c_acc_status ours_prepare(const struct run *run, const char *plan,
                          char in_full[C_SMM_MAX_PLAN_BYTES]);

/* These return false if the peer is not installed, or does not suit the selected device. */
bool peer_cublas(struct contender *peer);
bool peer_blas(struct contender *peer);
bool peer_libxsmm(struct contender *peer);

/* Loads a shared library that exports DBCSR's accelerator interface. `callers` threads submit
 * stacks to it. */
enum { MAX_CALLERS = 64 };
void peer_dbcsr(const char *path, int callers, struct contender *peer);

/* Returns new device memory that holds a copy of `data`. */
void *upload(const void *data, size_t bytes, c_acc_stream stream);

/* Returns a number of rounds that takes at least `seconds`. Finding it warms the contender up. */
int rounds_lasting(struct run *run, double seconds);

double measure_gflops(struct run *run, int rounds);

#endif
