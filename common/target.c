#include "target.h"

#include "arithmetic.h"
#include "host/processor.h"
#include "status.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

/* NVIDIA's compute capability, or 0. */
static long capability_of(const char *architecture) {
  return starts_with(architecture, "sm_") ? strtol(architecture + strlen("sm_"), NULL, 10) : 0;
}

static bool has_fast_mma(long capability) {
  static const long capabilities[] = {MMA_IS_FAST_ON};
  for (size_t i = 0; i < COUNT_OF(capabilities); ++i)
    if (capability == capabilities[i]) return true;
  return false;
}

/* A digit after the model's name makes it another model: the H200 is fast. */
static bool has_slow_fp64(const char *name) {
  static const char *const models[] = {FP64_IS_SLOW_ON};
  for (size_t i = 0; i < COUNT_OF(models); ++i) {
    const char *at = strstr(name, models[i]);
    if (at && !isdigit((unsigned char)at[strlen(models[i])])) return true;
  }
  return false;
}

static bool has_mfma(const c_acc_device_info *device) {
  static const char *const chips[] = {MFMA_IS_ON};
  for (size_t i = 0; i < COUNT_OF(chips); ++i)
    if (starts_with(device->architecture, chips[i])) return device->language == C_ACC_LANGUAGE_HIP;
  return false;
}

static const char *lacking_for_double(uint64_t features) {
  if (!(features & C_ACC_FEATURE_DOUBLE)) return "FP64 arithmetic";
  return features & C_ACC_FEATURE_ATOMIC_DOUBLE ? NULL : "64-bit atomics";
}

struct target target_of(const c_acc_device_info *device) {
  const long capability = capability_of(device->architecture);
  const char *name = device->name ? device->name : "";
  const bool is_cuda = device->language == C_ACC_LANGUAGE_CUDA;
  const bool has_warps = capability > 0 || device->language == C_ACC_LANGUAGE_HIP;
  return (struct target){
      .language = device->language,
      .is_gpu = device->kind == C_ACC_DEVICE_GPU,
      .compute_units = device->compute_units,
      .group_threads = device->group_threads,
      .warp_threads = has_warps ? device->warp_threads : 1,
      .shared_bytes = device->shared_bytes,
      .lacks_for_double = lacking_for_double(device->features),
      .tile = has_fast_mma(capability) && !has_slow_fp64(name) ? TILE_MMA
              : has_mfma(device)                               ? TILE_MFMA
                                                               : TILE_FMA,
      .is_amd = device->language == C_ACC_LANGUAGE_HIP && !capability,
      .has_few_registers = device->kind == C_ACC_DEVICE_GPU && starts_with(name, "Intel"),
      .has_avx2 = device->language == C_ACC_LANGUAGE_HOST && processor_has_avx2(),
      .has_avx512 = device->language == C_ACC_LANGUAGE_HOST && processor_has_avx512(),
      .has_mfma = has_mfma(device),
      .has_mma = capability >= MMA_SINCE,
      .has_async_copy = is_cuda && capability >= ASYNC_COPY_SINCE,
      .has_bulk_copy = is_cuda && capability >= BULK_COPY_SINCE,
      .has_tma = capability >= BULK_COPY_SINCE,
      .has_early_start = is_cuda && capability >= EARLY_START_SINCE,
  };
}

c_acc_status target_require_double(const struct target *target) {
  if (!target->lacks_for_double) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_UNSUPPORTED, "double precision needs %s, which the device lacks",
              target->lacks_for_double);
}

struct fragment fragment_of(int tile) {
  static const struct fragment fragments[] = {
      [TILE_FMA] = {FMA_FRAGMENT_M, FMA_FRAGMENT_N, FMA_FRAGMENT_K, FMA_LANES},
      [TILE_MMA] = {MMA_FRAGMENT_M, MMA_FRAGMENT_N, MMA_FRAGMENT_K, NVIDIA_LANES},
      [TILE_MFMA] = {MFMA_FRAGMENT_M, MFMA_FRAGMENT_N, MFMA_FRAGMENT_K, MFMA_LANES}};
  return fragments[tile];
}
