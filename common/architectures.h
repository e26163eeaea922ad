/* What the libraries know of each GPU architecture. Kernels include this as well as host code, so
 * it holds macros only. The sizes that a device reports itself, such as its shared memory and its
 * number of compute units, are in struct target. */
#ifndef COMMON_ARCHITECTURES_H
#define COMMON_ARCHITECTURES_H

/* A tile is a way for the lanes of a warp to multiply two fragments: one of A, which is M by K, and
 * one of B, which is K by N. smm/kernels/tile.h has the code. */
#define TILE_FMA 0
#define TILE_MMA 1
#define TILE_MFMA 2

/* Any device. The lanes of the fma tile exchange nothing, so they need not be a hardware warp. */
#define FMA_FRAGMENT_M 8
#define FMA_FRAGMENT_N 4
#define FMA_FRAGMENT_K 1
#define FMA_LANES 32

/* These are NVIDIA's figures. On other devices they are only a guess, which can cost speed. */
#define CACHE_LINE_BYTES 128
#define BANKS 32
/* Addresses this far apart are in one bank of shared memory or of L1. */
#define BANK_ROW_BYTES 128

/* NVIDIA. A chip is known by its compute capability, such as 90 for sm_90. */
#define NVIDIA_LANES 32
#define NVIDIA_UNIT_REGISTERS 65536
#define NVIDIA_UNIT_SCHEDULERS 4 /* each has an equal part of the registers and of the warps */

#define MMA_FRAGMENT_M 8
#define MMA_FRAGMENT_N 8
#define MMA_FRAGMENT_K 4
#define MMA_SINCE 80                  /* the instruction mma.m8n8k4 for FP64 */
#define MMA_PAIRS_SINCE 90            /* mma.m16n8k4, which takes two fragments of A at once */
#define MMA_IS_FAST_ON 80, 90, 100    /* on other chips, the ordinary FP64 units are as fast */
#define FP64_IS_SLOW_ON "H20", "H800" /* models of sm_90 whose FP64 has been cut down */

#define ASYNC_COPY_SINCE 80  /* cp.async, by which threads copy to shared memory */
#define BULK_COPY_SINCE 90   /* cp.async.bulk, by which the Tensor Memory Accelerator (TMA) does */
#define BULK_UNIT_BYTES 16   /* a bulk copy's addresses and size are multiples of this */
#define EARLY_START_SINCE 90 /* programmatic dependent launch */

/* The shared memory that a group can have on the chips with a TMA and fast mma. */
#define TMA_SHARED_BYTES (227 << 10)

/* AMD. A chip is known by the start of its architecture's name. */
#define MFMA_FRAGMENT_M 16
#define MFMA_FRAGMENT_N 16
#define MFMA_FRAGMENT_K 4
#define MFMA_LANES 64
#define MFMA_IS_ON "gfx90a", "gfx942"

/* HIP counts the threads of a launch in 32 bits. This leaves room for a partly filled last group,
 * and lets a kernel count its groups and warps in an int. */
#define MAX_LAUNCHED_THREADS (1 << 30)

#endif
