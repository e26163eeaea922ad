#include "probes.h"

#include "common/type.h"

#include <float.h>
#include <stdlib.h>

enum { LANCZOS_STEPS = 36, VECTORS = 3 };

/* The chance that a random start hides an eigenvalue beyond a bound. */
#define CHANCE_OF_A_MISS 1e-8

/* Vectors in host memory, of the matrices' type. All coefficients here are real, so a complex
 * vector is treated as a real one of twice the length. */
struct vectors {
  c_smm_type type;
  size_t reals;
  void *of[VECTORS]; /* one allocation, which begins with the first */
};

static double dot(const struct vectors *vectors, const void *x, const void *y) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (size_t i = 0; i < vectors->reals; ++i)
    sum += real_at(vectors->type, x, i) * real_at(vectors->type, y, i);
  return sum;
}

/* y = alpha * x + beta * y */
static void combine(const struct vectors *vectors, double alpha, const void *x, double beta,
                    void *y) {
  const c_smm_type type = vectors->type;
  for (size_t i = 0; i < vectors->reals; ++i)
    real_set(type, y, i, alpha * real_at(type, x, i) + beta * real_at(type, y, i));
}

static double distance(const struct vectors *vectors, const void *x, void *spoiled) {
  combine(vectors, 1, x, -1, spoiled);
  return sqrt(dot(vectors, spoiled, spoiled));
}

/* The first vector is random, of length 1, and the others are zero. The caller frees the first. */
static c_acc_status vectors_create(const struct work *work, struct vectors *vectors) {
  const c_smm_type type = work->shape.type;
  const size_t rows = (size_t)work->shape.rows, bytes = rows * (size_t)type_bytes(type);
  *vectors = (struct vectors){.type = type, .reals = rows * (size_t)type_parts(type)};
  char *memory = calloc(VECTORS, bytes + 1);
  if (!memory) return FAIL_NO_HOST_MEMORY();
  for (size_t i = 0; i < VECTORS; ++i) vectors->of[i] = memory + i * bytes;
  uint64_t state = 1;
  for (size_t i = 0; i < vectors->reals; ++i) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    real_set(type, memory, i, (double)(state >> 11) * 0x1p-53 - 0.5);
  }
  if (rows) combine(vectors, 0, memory, 1 / sqrt(dot(vectors, memory, memory)), memory);
  return C_ACC_SUCCESS;
}

static c_acc_status apply(const struct work *work, c_bsm_matrix matrix, c_bsm_operation operation,
                          const void *x, void *y) {
  const c_bsm_vector_product product = {
      .size = sizeof product, .a = matrix, .operation = operation, .count = 1, .x = x, .y = y};
  return c_bsm_multiply_vectors(&product, work->stream);
}

struct tridiagonal {
  int size;
  double diagonal[LANCZOS_STEPS], beside[LANCZOS_STEPS]; /* beside[i] joins rows i and i + 1 */
};

/* The extreme eigenvalues converge without orthogonalising the vectors again. */
static c_acc_status lanczos(const struct work *work, c_bsm_matrix matrix, double norm,
                            const struct vectors *vectors, struct tridiagonal *projected) {
  double beta = 0;
  do {
    const int step = projected->size++;
    void *current = vectors->of[step % VECTORS], *next = vectors->of[(step + 1) % VECTORS];
    TRY(apply(work, matrix, C_BSM_NONE, current, next));
    combine(vectors, -beta, vectors->of[(step + 2) % VECTORS], 1, next);
    projected->diagonal[step] = dot(vectors, current, next);
    combine(vectors, -projected->diagonal[step], current, 1, next);
    projected->beside[step] = beta = sqrt(dot(vectors, next, next));
    if (beta <= work->rounding * work->rounding * norm) break; /* all eigenvalues are found */
    combine(vectors, 0, next, 1 / beta, next);
  } while (projected->size < LANCZOS_STEPS);
  return C_ACC_SUCCESS;
}

/* Finds eigenvalue `index`, counted from the lowest, by bisection: there are as many eigenvalues
 * below a shift as the shifted matrix has negative pivots. */
static double eigenvalue(const struct tridiagonal *matrix, int index, double norm) {
  double low = -norm, high = norm;
  for (int bit = 0; bit <= DBL_MANT_DIG; ++bit) {
    const double shift = (low + high) / 2;
    double pivot = 1;
    int below = 0;
    for (int i = 0; i < matrix->size; ++i) {
      const double beside = i ? matrix->beside[i - 1] : 0;
      pivot = matrix->diagonal[i] - shift - beside * beside / pivot;
      if (pivot == 0) pivot = -DBL_MIN;
      below += pivot < 0;
    }
    *(below > index ? &high : &low) = shift;
  }
  return (low + high) / 2;
}

/* Whatever the spectrum is, Lanczos from a random start misses an end of it by more than a share e
 * of its width with a chance of at most 1.648 sqrt(rows) exp(-sqrt(e) (2 steps - 1)), as Kuczynski
 * and Wozniakowski have shown. This gives that distance as a share of the width that was found. */
static double margin_share(double rows) {
  const double root = log(1.648 * sqrt(rows) / CHANCE_OF_A_MISS) / (2 * LANCZOS_STEPS - 1);
  return root * root / (1 - 2 * root * root);
}

c_acc_status probe_spectrum(const struct work *work, c_bsm_matrix matrix,
                            struct spectrum *spectrum) {
  double norm = 0;
  *spectrum = (struct spectrum){0};
  TRY(c_bsm_norm(matrix, C_BSM_GERSHGORIN, &norm, work->stream));
  if (norm == 0) return C_ACC_SUCCESS;

  struct vectors vectors;
  struct tridiagonal projected = {0};
  TRY(vectors_create(work, &vectors));
  const c_acc_status status = lanczos(work, matrix, norm, &vectors, &projected);
  free(vectors.of[0]);
  TRY(status);

  const double lowest = eigenvalue(&projected, 0, norm);
  const double highest = eigenvalue(&projected, projected.size - 1, norm);
  const double margin = margin_share((double)vectors.reals) * (highest - lowest);
  const double noise = LANCZOS_STEPS * work->rounding * norm;
  *spectrum = (struct spectrum){.lower = fmax(-norm, lowest - margin) - noise,
                                .upper = fmin(norm, highest + margin) + noise,
                                .lowest_found = lowest};
  return C_ACC_SUCCESS;
}

static c_acc_status commute(const struct work *work, c_bsm_matrix a, c_bsm_matrix b,
                            const struct vectors *vectors, double *norm) {
  void *const *v = vectors->of;
  TRY(apply(work, b, C_BSM_NONE, v[0], v[1]));
  TRY(apply(work, a, C_BSM_NONE, v[1], v[2]));
  TRY(apply(work, a, C_BSM_NONE, v[0], v[1]));
  TRY(apply(work, b, C_BSM_NONE, v[1], v[0]));
  *norm = distance(vectors, v[0], v[2]);
  return C_ACC_SUCCESS;
}

c_acc_status probe_commutator(const struct work *work, c_bsm_matrix a, c_bsm_matrix b,
                              double *norm) {
  struct vectors vectors;
  TRY(vectors_create(work, &vectors));
  const c_acc_status status = commute(work, a, b, &vectors, norm);
  free(vectors.of[0]);
  return status;
}

static c_acc_status transform(const struct work *work, c_bsm_matrix s, c_bsm_matrix z,
                              const struct vectors *vectors, double *norm) {
  void *const *v = vectors->of;
  TRY(apply(work, z, C_BSM_NONE, v[0], v[1]));
  TRY(apply(work, s, C_BSM_NONE, v[1], v[2]));
  TRY(apply(work, z, C_BSM_CONJUGATE_TRANSPOSE, v[2], v[1]));
  *norm = distance(vectors, v[0], v[1]);
  return C_ACC_SUCCESS;
}

c_acc_status probe_inverse_factor(const struct work *work, c_bsm_matrix s, c_bsm_matrix z,
                                  double *norm) {
  struct vectors vectors;
  TRY(vectors_create(work, &vectors));
  const c_acc_status status = transform(work, s, z, &vectors, norm);
  free(vectors.of[0]);
  return status;
}
