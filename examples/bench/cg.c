/* bench_cg N: the example's conjugate gradient against the same loop on cuSPARSE and cuBLAS. Both
 * work on the same mapped arrays and the same stream, and they take turns. */
#include "../conjugate_gradient/solver.h"
#include "timing.h"

#include <cublas_v2.h>
#include <cusparse.h>
#include <math.h>

enum { ROUNDS = 3, COMPARED_ITERATION = 30 };

static const double one = 1, zero = 0;

struct peer {
  cublasHandle_t blas;
  cusparseHandle_t sparse;
  cusparseSpMatDescr_t a;
  cusparseDnVecDescr_t p, ap;
  void *buffer;
};

/* The leading arguments that cusparseSpMV and its two preparing calls have in common. */
#define PRODUCT(peer)                                                                              \
  (peer).sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, (peer).a, (peer).p, &zero, (peer).ap,     \
      CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT

static struct peer peer_create(const struct solver *s, int non_zeros) {
  const struct problem *a = &s->problem;
  struct peer peer = {0};
  void *stream = NULL;
  size_t bytes = 0;
  must(c_acc_stream_native(s->stream, &stream));
  VENDOR(cublasCreate(&peer.blas));
  VENDOR(cublasSetStream(peer.blas, stream));
  VENDOR(cusparseCreate(&peer.sparse));
  VENDOR(cusparseSetStream(peer.sparse, stream));
  VENDOR(cusparseCreateCsr(&peer.a, a->rows, a->rows, non_zeros, a->starts, a->columns, a->values,
                           CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                           CUDA_R_64F));
  VENDOR(cusparseCreateDnVec(&peer.p, a->rows, s->p, CUDA_R_64F));
  VENDOR(cusparseCreateDnVec(&peer.ap, a->rows, s->ap, CUDA_R_64F));
  VENDOR(cusparseSpMV_bufferSize(PRODUCT(peer), &bytes));
  must(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, bytes, NULL, &peer.buffer));
#if CUSPARSE_VERSION >= 12300
  VENDOR(cusparseSpMV_preprocess(PRODUCT(peer), peer.buffer));
#endif
  return peer;
}

static void peer_destroy(const struct peer *peer) {
  VENDOR(cusparseDestroyDnVec(peer->ap));
  VENDOR(cusparseDestroyDnVec(peer->p));
  VENDOR(cusparseDestroySpMat(peer->a));
  VENDOR(cusparseDestroy(peer->sparse));
  VENDOR(cublasDestroy(peer->blas));
  must(c_acc_memory_free(peer->buffer, NULL));
}

/* cublasDgeam updates p in one pass, where cublasDscal and cublasDaxpy would take two. */
static void peer_iterate(const struct peer *peer, const struct solver *s, double *squares) {
  const int n = s->problem.rows;
  double curvature = 0;
  VENDOR(cusparseSpMV(PRODUCT(*peer), peer->buffer));
  VENDOR(cublasDdot(peer->blas, n, s->p, 1, s->ap, 1, &curvature));
  const double alpha = squares[0] / curvature, minus_alpha = -alpha;
  VENDOR(cublasDaxpy(peer->blas, n, &minus_alpha, s->ap, 1, s->r, 1));
  VENDOR(cublasDaxpy(peer->blas, n, &alpha, s->p, 1, s->problem.x, 1));
  VENDOR(cublasDdot(peer->blas, n, s->r, 1, s->r, 1, &squares[1]));
  const double beta = squares[1] / squares[0];
  VENDOR(cublasDgeam(peer->blas, CUBLAS_OP_N, CUBLAS_OP_N, n, 1, &beta, s->p, n, &one, s->r, n,
                     s->p, n));
}

/* Returns the milliseconds that one iteration takes: with the peer, or with our solver if `peer` is
 * NULL. */
static double run(struct solver solver, const struct peer *peer, const struct problem *problem,
                  double squares[ITERATIONS + 1]) {
  must(c_acc_update_device(problem->x, (size_t)problem->rows * sizeof(double), solver.stream));
  solver_start(&solver);
  must(c_acc_update_host(squares, sizeof *squares, solver.stream));
  const double started = seconds_now();
  for (int i = 0; i < ITERATIONS; ++i)
    peer ? peer_iterate(peer, &solver, &squares[i]) : solver_iterate(&solver);
  must(c_acc_stream_synchronize(solver.stream));
  const double seconds = seconds_now() - started;
  if (!peer) must(c_acc_update_host(squares, sizeof(double[ITERATIONS + 1]), solver.stream));
  return 1e3 * seconds / ITERATIONS;
}

int main(int argc, char **argv) {
  const int n = parse_number(argc == 2 ? argv[1] : NULL, MIN_EDGE, MAX_EDGE,
                             "usage: bench_cg N, with N from 3 to 428");
  must(c_acc_init());
  if (selected_device().language != C_ACC_LANGUAGE_CUDA) die("bench_cg needs the cuda backend");
  struct problem problem = problem_create(n);
  double squares[ITERATIONS + 1];
  const struct solver solver = solver_create(&problem, squares);
  const struct peer peer = peer_create(&solver, problem.starts[problem.rows]);

  printf("%s, %d rows\n", selected_device().name, problem.rows);
  for (int round = 0; round < ROUNDS; ++round) {
    const double ours = run(solver, NULL, &problem, squares);
    const double our_residual = sqrt(squares[COMPARED_ITERATION]);
    const double theirs = run(solver, &peer, &problem, squares);
    printf("ms an iteration: c_acc %.4f, cuSPARSE and cuBLAS %.4f; residuals at %d: %.6e, %.6e\n",
           ours, theirs, COMPARED_ITERATION, our_residual, sqrt(squares[COMPARED_ITERATION]));
  }
  peer_destroy(&peer);
  must(c_acc_scope_release(solver.scope));
  problem_destroy(&problem);
  must(c_acc_finalize());
  return EXIT_SUCCESS;
}
