#include "self_check.h"

#include "batches.h"
#include "bsm/matrix/blocks.h"
#include "common/arithmetic.h"
#include "common/status.h"

#include <string.h>

/* The operands have a few blocks along each axis, of the largest and the smallest size in turn. */
enum { EDGE_BLOCKS = 3, BLOCKS = EDGE_BLOCKS * EDGE_BLOCKS };
enum axis { M, N, K, AXES };

struct sample {
  c_smm_type type;
  int32_t sizes[AXES][EDGE_BLOCKS];
  struct matrix *a, *b, *c;
};

/* Cuts whole pieces off a large block, which leaves its last one as it is. */
static int32_t shortened(int32_t size, int piece_edge) {
  return size <= 2 * piece_edge ? size : (size - 1) % piece_edge + 1 + piece_edge;
}

/* Each operand lacks one block, so that some products are masked. Every block of C is reached. */
static bool is_present(int row, int column) { return row != 1 || column != 1; }

/* Small integers, whose sums are exact in every type. */
static int value_at(int block_row, int block_column, int row, int column, int part) {
  if (!is_present(block_row, block_column)) return 0;
  return (3 * block_row + 5 * block_column + row * row + 2 * column + 4 * part) % 7 - 3;
}

static size_t reals_of(const struct sample *sample, enum axis rows, enum axis columns) {
  size_t reals = 0;
  for (int block = 0; block < BLOCKS; ++block)
    reals += (size_t)(sample->sizes[rows][block / EDGE_BLOCKS] *
                      sample->sizes[columns][block % EDGE_BLOCKS]);
  return reals * (size_t)type_parts(sample->type);
}

static c_acc_status make_matrix(struct call *call, const struct sample *sample, enum axis rows,
                                enum axis columns, struct matrix **matrix) {
  *matrix = calloc(1, sizeof **matrix);
  if (!*matrix) return FAIL_NO_HOST_MEMORY();
  (*matrix)->type = sample->type;
  TRY(partition_create(call, "sizes", sample->sizes[rows], EDGE_BLOCKS, &(*matrix)->rows));
  return partition_create(call, "sizes", sample->sizes[columns], EDGE_BLOCKS, &(*matrix)->columns);
}

static c_acc_status make_operand(struct call *call, const struct sample *sample, enum axis rows,
                                 enum axis columns, struct matrix **matrix) {
  const int parts = type_parts(sample->type);
  int32_t block_rows[BLOCKS], block_columns[BLOCKS];
  c_bsm_input input = {.rows = block_rows, .columns = block_columns};
  void *values = NULL;
  size_t reals = 0;
  TRY(make_matrix(call, sample, rows, columns, matrix));
  TRY(call_allocate(call, C_ACC_MEMORY_PINNED, reals_of(sample, rows, columns) * sizeof(double),
                    &values));
  for (int block = 0; block < BLOCKS; ++block) {
    const int i = block / EDGE_BLOCKS, j = block % EDGE_BLOCKS, height = sample->sizes[rows][i];
    if (!is_present(i, j)) continue;
    block_rows[input.count] = i;
    block_columns[input.count++] = j;
    for (int at = 0; at < height * sample->sizes[columns][j] * parts; ++at)
      real_set(sample->type, values, reals++,
               value_at(i, j, at / parts % height, at / parts / height, at % parts));
  }
  input.values = values;
  input.elements = (int64_t)reals / parts;
  struct storage storage = {0};
  TRY(device_set(call, *matrix, &input, &storage));
  matrix_replace(call, *matrix, &storage, NULL);
  return C_ACC_SUCCESS;
}

/* One part of an element of block (i, j) of C. */
static int expected_at(const struct sample *sample, int i, int j, int row, int column, int part) {
  int sum = 0;
  for (int k = 0; k < EDGE_BLOCKS; ++k)
    for (int at = 0; at < sample->sizes[K][k]; ++at)
      for (int p = 0; p < type_parts(sample->type); ++p)
        sum += (p && !part ? -1 : 1) * value_at(i, k, row, at, p) *
               value_at(k, j, at, column, p ^ part);
  return sum;
}

static bool is_right(const struct sample *sample, const void *values) {
  const int parts = type_parts(sample->type);
  size_t reals = 0;
  for (int block = 0; block < BLOCKS; ++block) {
    const int i = block / EDGE_BLOCKS, j = block % EDGE_BLOCKS, height = sample->sizes[M][i];
    for (int at = 0; at < height * sample->sizes[N][j] * parts; ++at)
      if (real_at(sample->type, values, reals++) !=
          expected_at(sample, i, j, at / parts % height, at / parts / height, at % parts))
        return false;
  }
  return true;
}

static c_acc_status try_sample(struct call *call, const struct tiling *tiling,
                               struct sample *sample) {
  TRY(make_operand(call, sample, M, K, &sample->a));
  TRY(make_operand(call, sample, K, N, &sample->b));
  TRY(make_matrix(call, sample, M, N, &sample->c));
  const struct product product = {
      .a = {sample->a, .rows = &sample->a->rows, .columns = &sample->a->columns},
      .b = {sample->b, .rows = &sample->b->rows, .columns = &sample->b->columns},
      .c = sample->c,
      .type = sample->type,
      .alpha = scalar_one(sample->type)};
  struct outcome outcome = {0};
  TRY(multiply_in_batches(call, &product, tiling, NULL, NULL, &outcome));
  const size_t bytes = reals_of(sample, M, N) * (size_t)type_real_bytes(sample->type);
  void *values = NULL;
  TRY(call_allocate(call, C_ACC_MEMORY_PINNED, bytes, &values));
  TRY(c_acc_copy_to_host(values, outcome.storage.values, bytes, call->stream));
  TRY(c_acc_stream_synchronize(call->stream));
  return is_right(sample, values)
             ? C_ACC_SUCCESS
             : FAIL(C_ACC_ERROR_UNSUPPORTED, "its self-check gave a wrong result");
}

static c_acc_status check(c_acc_stream stream, c_smm_type type, const struct tiling *tiling,
                          struct block_sizes sizes) {
  const struct partition *const partitions[AXES] = {sizes.m, sizes.n, sizes.k};
  struct sample sample = {.type = type};
  for (int axis = 0; axis < AXES; ++axis)
    for (int i = 0; i < EDGE_BLOCKS; ++i)
      sample.sizes[axis][i] = shortened(
          i % 2 ? partitions[axis]->smallest : partitions[axis]->largest, tiling->piece_edge);
  struct call call;
  TRY(call_begin(stream, &call));
  const c_acc_status status = call_end(&call, try_sample(&call, tiling, &sample));
  if (sample.a) matrix_delete(sample.a);
  if (sample.b) matrix_delete(sample.b);
  if (sample.c) matrix_delete(sample.c);
  return status;
}

/* The list only grows, at its front. */
static struct verdict {
  struct verdict *next;
  int device;
  struct kernel_variant variant;
  bool works;
} * _Atomic verdicts;

c_acc_status self_check(const struct call *call, c_smm_type type, const struct tiling *tiling,
                        struct block_sizes sizes, bool *works) {
  const struct kernel_variant variant =
      variant_for(tiling_kernel(tiling), &(struct kernel_variant){.type = type, .tiling = *tiling});
  for (const struct verdict *at = verdicts; at; at = at->next) {
    *works = at->works;
    if (at->device == call->device && memcmp(&at->variant, &variant, sizeof variant) == 0)
      return C_ACC_SUCCESS;
  }
  const c_acc_status status = check(call->stream, type, tiling, sizes);
  *works = status == C_ACC_SUCCESS;
  if (!*works && status != C_ACC_ERROR_COMPILE && status != C_ACC_ERROR_UNSUPPORTED) return status;
  if (!*works) c_acc_log(1, "a product falls back to a simpler kernel: %s", c_acc_error_message());

  struct verdict *added = malloc(sizeof *added);
  if (!added) return FAIL_NO_HOST_MEMORY();
  *added = (struct verdict){verdicts, call->device, variant, *works};
  while (!atomic_compare_exchange_weak(&verdicts, &added->next, added)) continue;
  return C_ACC_SUCCESS;
}

void self_checks_forget(void) {
  for (struct verdict *at = atomic_exchange(&verdicts, NULL), *next; at; at = next) {
    next = at->next;
    free(at);
  }
}
