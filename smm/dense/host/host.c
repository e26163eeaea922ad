#include "host.h"

#include "common/host/threads.h"
#include "common/large_stack.h"
#include "common/try.h"
#include "smm/base/scratch.h"
#include "smm/dense/table.h"
#include "tile.h"

#include <stdatomic.h>
#ifdef _OPENMP
#  include <omp.h>
#else
#  define omp_in_parallel() 0
#  define omp_get_max_threads() 1
#endif

enum {
  SHARE_WORK = 1 << 18, /* the multiply-adds that are worth a thread */
  TILE_WORK = 1 << 10,  /* what a tile costs besides its own */
  TILES_PER_THREAD = 4,
  LEAST_TILE_M = 64
};

struct job {
  struct product product;
  struct table table;
  int tile_m, tile_n;
  fortran_gemm *blas;
  char *packs; /* PACK_BYTES for each thread */
  int most_threads;
};

/* The sizes are passed as 64 bits, and are below 2^31. A little-endian library reads them rightly
 * whichever width its integers have. */
static void call_blas(void *opaque) {
  static const char letters[] = "NTC";
  const struct job *job = opaque;
  const gemm_offsets strides = job->product.strides;
  for (int64_t i = 0; i < job->product.count; ++i) {
    const struct product one =
        product_alone(&job->product, job->product.sizes,
                      (gemm_offsets){i * strides.a, i * strides.b, i * strides.c});
    const gemm_sizes *sizes = &one.sizes;
    job->blas(&letters[one.transa], &letters[one.transb], &sizes->m, &sizes->n, &sizes->k,
              &one.alpha, one.a, &sizes->lda, one.b, &sizes->ldb, &one.beta, one.c, &sizes->ldc, 1,
              1);
  }
}

static void multiply_tile(const struct job *job, int64_t number, void *packs) {
  const struct product *all = &job->product;
  const gemm_member member = member_of_tile(number, job->tile_m, job->tile_n, all->sizes,
                                            job->table.launch, job->table.members);
  const gemm_tile tile = tile_of_member(number, job->tile_m, job->tile_n, member,
                                        all->transa != C_SMM_OP_N, all->transb != C_SMM_OP_N);
  const struct product product = product_alone(all, tile.sizes, tile.offsets);
  (type_is_single(all->type) ? multiply_float_tile : multiply_double_tile)(&product, packs);
}

static void run(void *data) {
  struct job *job = data;
  if (job->blas && !omp_in_parallel() && large_stack_run(BLAS_STACK_BYTES, call_blas, job)) return;
  const int threads = threads_enter(job->most_threads);
  const int64_t tiles = job->table.tiles, tiles_at_once = 1 + tiles / (64 * (int64_t)threads);
  _Atomic int64_t taken = 0;
#pragma omp parallel for num_threads(threads) if (threads > 1)
  for (int thread = 0; thread < threads; ++thread)
    for (int64_t first; (first = atomic_fetch_add(&taken, tiles_at_once)) < tiles;)
      for (int64_t tile = first; tile < MIN(first + tiles_at_once, tiles); ++tile)
        multiply_tile(job, tile, job->packs + (size_t)thread * PACK_BYTES);
  threads_leave();
}

/* Large tiles pack less, and small ones keep more threads busy. The size changes no result. */
static void choose_tiles(struct job *job) {
  job->tile_m = MOST_TILE_M;
  job->tile_n = MOST_TILE_N;
  struct totals totals = product_totals(&job->product, job->tile_m, job->tile_n);
  const double shares = (totals.work + TILE_WORK * totals.tiles) / SHARE_WORK;
  job->most_threads = omp_in_parallel() ? 1 : (int)MAX(1, MIN(shares, omp_get_max_threads()));
  while (job->most_threads > 1 && totals.tiles < TILES_PER_THREAD * job->most_threads &&
         job->tile_m > LEAST_TILE_M) {
    job->tile_m /= 2;
    job->tile_n /= 2;
    totals = product_totals(&job->product, job->tile_m, job->tile_n);
  }
  job->most_threads = (int)MIN(job->most_threads, totals.tiles);
}

static c_acc_status enqueue(const struct call *call, struct job *job) {
  struct scratch scratch;
  TRY(scratch_take(call, (size_t)job->most_threads * PACK_BYTES, &scratch));
  job->packs = scratch.memory;
  return scratch_return(call, &scratch, c_acc_stream_call(call->stream, run, job, sizeof *job));
}

c_acc_status host_product(const struct call *call, const struct product *product,
                          fortran_gemm *blas) {
  struct job job = {*product, .blas = blas};
  choose_tiles(&job);
  TRY(table_make(call, product, job.tile_m, job.tile_n, &job.table));
  return table_free(call, &job.table, enqueue(call, &job));
}
