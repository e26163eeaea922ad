#include "host.h"

#include "common/arithmetic.h"
#include "common/host/dense.h"
#include "common/host/threads.h"

#include <string.h>

enum { MIN_SHARE_BYTES = 256 << 10, TYPICAL_BLOCK_BYTES = 4096 };

struct job {
  struct blocks blocks;
  void *output;
  int64_t slots;
  c_smm_type norm_type;
};

static char *block_at(const struct blocks *blocks, int64_t index) {
  const int64_t offset =
      blocks_index_at(blocks, blocks->given.offsets, index) - blocks->given.index_base;
  return (char *)blocks->given.data + (size_t)offset * blocks->element_bytes;
}

static void run_transpose(void *data) {
  const struct job *job = data;
  const struct blocks *blocks = &job->blocks;
  const size_t m = (size_t)blocks->given.rows, n = (size_t)blocks->given.columns,
               bytes = m * n * blocks->element_bytes;
  const int64_t count = blocks->given.count;
  const int threads =
      threads_enter(MIN((double)job->slots, (double)count * (double)bytes / MIN_SHARE_BYTES));
#pragma omp parallel for num_threads(threads) if (threads > 1)
  for (int slot = 0; slot < threads; ++slot) {
    char *copy = (char *)job->output + (size_t)slot * bytes;
    for (int64_t i = count * slot / threads; i < count * (slot + 1) / threads; ++i) {
      char *block = block_at(blocks, i);
      memcpy(copy, block, bytes);
      dense_transpose(block, copy, m, n, blocks->element_bytes);
    }
  }
  threads_leave();
}

c_acc_status host_transpose(const struct blocks *blocks, void *scratch, int64_t slots,
                            c_acc_stream stream) {
  const struct job job = {*blocks, scratch, .slots = slots};
  return c_acc_stream_call(stream, run_transpose, &job, sizeof job);
}

static void run_norms(void *data) {
  const struct job *job = data;
  const struct blocks *blocks = &job->blocks;
  const c_smm_type type = blocks->given.type;
  const int threads =
      threads_enter((double)blocks->given.count * TYPICAL_BLOCK_BYTES / MIN_SHARE_BYTES);
  (void)threads;
#pragma omp parallel for num_threads(threads) if (threads > 1)
  for (int64_t i = 0; i < blocks->given.count; ++i) {
    const char *block = block_at(blocks, i);
    const int64_t reals = blocks_index_at(blocks, blocks->given.lengths, i) * type_parts(type);
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t j = 0; j < reals; ++j)
      sum += real_at(type, block, (size_t)j) * real_at(type, block, (size_t)j);
    real_set(job->norm_type, job->output, (size_t)i, sum);
  }
  threads_leave();
}

c_acc_status host_norms(const struct blocks *blocks, c_smm_type type, void *norms,
                        c_acc_stream stream) {
  const struct job job = {*blocks, norms, .norm_type = type};
  return c_acc_stream_call(stream, run_norms, &job, sizeof job);
}
