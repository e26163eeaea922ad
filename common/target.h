/* What a device offers the kernels, judged by the language and architecture that it reports. */
#ifndef COMMON_TARGET_H
#define COMMON_TARGET_H

#include "architectures.h"
#include "c_acc.h"

#include <stdbool.h>

struct target {
  c_acc_language language;
  bool is_gpu;
  int compute_units, group_threads;
  int warp_threads; /* C_ACC_WARP_THREADS of c_acc_primitives.h, which is 1 without real warps */
  size_t shared_bytes;
  const char *lacks_for_double; /* what double precision needs and the device lacks, or NULL */
  int tile;                     /* the fastest for FP64: TILE_FMA, TILE_MMA or TILE_MFMA */
  bool is_amd;                  /* under HIP */
  bool has_few_registers;       /* a lane of an Intel GPU has room for 64 doubles */
  bool has_avx2, has_avx512;
  bool has_mfma;        /* AMD's FP64 matrix cores */
  bool has_mma;         /* NVIDIA's FP64 tensor core instructions, be they fast or not */
  bool has_async_copy;  /* from global to shared memory, by threads */
  bool has_bulk_copy;   /* the same, by the TMA */
  bool has_tma;         /* the chip has one, whatever the language */
  bool has_early_start; /* of a kernel, while the one before it still runs */
};

struct target target_of(const c_acc_device_info *device);

/* Fails, and names what is missing, unless the device can compute in double precision. */
c_acc_status target_require_double(const struct target *target);

/* The `lanes` threads of a warp multiply an m by k fragment of A and a k by n fragment of B. */
struct fragment {
  int m, n, k, lanes;
};

struct fragment fragment_of(int tile);

#endif
