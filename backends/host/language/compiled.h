/* What the plugin and the code that it compiles know of each other. Both include this text. */
#ifndef HOST_COMPILED_H
#define HOST_COMPILED_H

enum { C_ACC_MOST_THREADS = 1024, C_ACC_WORK_ALIGNMENT = 128 };

/* A group's place in the grid. A row is the threads of a group that differ only in x. */
struct c_acc_place {
  int groups[3], threads[3], group[3];
  int row, x;                    /* where a call of `run` is for one row, or for one thread */
  int is_wide;                   /* the global index along x may exceed an int */
  void (*wait)(void *scheduler); /* the barrier of a fiber */
  void *scheduler;
};

/* What one call of `run` does for each group, from start->group[0] up to `end_group`. */
enum c_acc_method {
  C_ACC_RUNS_GROUPS, /* it runs all threads */
  C_ACC_RUNS_ROWS,   /* it runs one row; the kernel has no barrier */
  C_ACC_RUNS_FIBER   /* it runs one thread, and is called for one group at a time */
};

struct c_acc_compiled {
  void (*run)(const struct c_acc_place *start, int end_group, const void *const *arguments,
              void *work);
  enum c_acc_method method;
  __SIZE_TYPE__ work_bytes;
  int parameter_count;
  __SIZE_TYPE__ parameter_bytes[64];
};

#endif
