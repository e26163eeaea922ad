/* Sizes and offsets beyond 32 bits. */
#include "../plans.h"
#include "../sample.h"
#include "suite.h"

#define GIB ((size_t)1 << 30)

/* NULL if the device has no room to spare for it. */
static char *try_allocate(size_t bytes) {
  uint64_t available = 0;
  void *memory = NULL;
  OK(c_acc_device_memory(C_ACC_SELECTED, &available));
  if (available < bytes + 2 * GIB) return NULL;
  const c_acc_status status = c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, bytes, NULL, &memory);
  if (status != C_ACC_ERROR_OUT_OF_MEMORY) OK(status);
  return memory;
}

/* Little of the source is written, so that on a CPU it takes almost no memory. */
TEST(a_fill_and_a_copy_reach_past_4_gib) {
  const size_t bytes = 4 * GIB + 8, places[] = {0, 2 * GIB - 8, bytes - 16};
  char *from = try_allocate(bytes), *to = from ? try_allocate(bytes) : NULL;
  if (to) {
    OK(c_acc_fill(to, 3, bytes, NULL));
    for (size_t i = 0; i < COUNT_OF(places); ++i) {
      expect_bytes(to + places[i], 16, 3, NULL);
      OK(c_acc_fill(from + places[i], (unsigned char)(4 + i), 16, NULL));
    }
    OK(c_acc_copy_on_device(to, from, bytes, NULL));
    for (size_t i = 0; i < COUNT_OF(places); ++i)
      expect_bytes(to + places[i], 16, (unsigned char)(4 + i), NULL);
  }
  OK(c_acc_memory_free(from, NULL));
  OK(c_acc_memory_free(to, NULL));
  if (!to) SKIP("the device has no room for twice 4 GiB");
}

/* 2x2 blocks of A, B and C, from element `start` of one array. */
static void check_blocks_at(double *array, int64_t start, c_smm_format format) {
  double blocks[12] = {1, 2, 3, 4, 5, 6, 7, 8, 1, 1, 1, 1};
  const double wanted[] = {24, 35, 32, 47};
  const int64_t wide[] = {start, start + 4, start + 8};
  const int32_t narrow[] = {(int32_t)wide[0], (int32_t)wide[1], (int32_t)wide[2]};
  void *entries =
      format == C_SMM_UNIFORM_64 ? upload(wide, sizeof wide) : upload(narrow, sizeof narrow);
  const c_smm_stack stack = {sizeof stack, 1,      entries, array,  array,
                             array,        .m = 2, .n = 2,  .k = 2, .format = format};
  OK(c_acc_copy_to_device(array + start, blocks, sizeof blocks, NULL));
  OK(c_smm_multiply(&stack, NULL));
  OK(c_acc_copy_to_host(blocks, array + start + 8, sizeof wanted, NULL));
  assert_memory_equal(blocks, wanted, sizeof wanted);
  OK(c_acc_memory_free(entries, NULL));
}

TEST(blocks_lie_beyond_byte_2_to_the_31_and_32) {
  double *array = (double *)try_allocate(4 * GIB + 4096);
  if (!array) SKIP("the device has no room for 4 GiB");
  check_blocks_at(array, 2 * GIB / sizeof *array - 2, C_SMM_UNIFORM_32);
  check_blocks_at(array, 4 * GIB / sizeof *array - 2, C_SMM_UNIFORM_32);
  OK(c_acc_memory_free(array, NULL));
}

TEST(blocks_lie_beyond_element_2_to_the_31) {
  double *array = (double *)try_allocate(16 * GIB + 4096);
  if (!array) SKIP("the device has no room for 16 GiB");
  check_blocks_at(array, 16 * GIB / sizeof *array - 2, C_SMM_UNIFORM_64);
  OK(c_acc_memory_free(array, NULL));
}

/* In the next tests a block of floats begins at the largest 32-bit offset, and so ends beyond it.
 */
enum { BEYOND_BYTES = 16 << 20 };
#define LAST_OFFSET INT32_MAX

/* Small integers, on the host and at `on_device`. */
static float *new_block(float *on_device, int elements, uint64_t *seed) {
  float *block = malloc((size_t)elements * sizeof *block);
  for (int i = 0; i < elements; ++i) block[i] = (float)(random_below(seed, 7) - 3);
  OK(c_acc_copy_to_device(on_device, block, (size_t)elements * sizeof *block, NULL));
  return block;
}

static void expect_block(const float *on_device, const float *wanted, int elements) {
  float *found = malloc((size_t)elements * sizeof *found);
  OK(c_acc_copy_to_host(found, on_device, (size_t)elements * sizeof *found, NULL));
  assert_memory_equal(found, wanted, (size_t)elements * sizeof *found);
  free(found);
}

/* The arrays of A, B and C start a little apart in one allocation. Two entries multiply the same
 * blocks. The second adds to the first block of C, so a deterministic stack has to be sorted. */
static void check_last_offset(float *array, c_smm_stack stack) {
  enum { M = 19, N = 18, K = 7, APART = 1000 };
  const bool is_mixed = format_is_mixed(stack.format);
  const int32_t last = LAST_OFFSET, first = (int32_t)stack.index_base;
  const int32_t uniform[] = {last, last, last, last, last, first};
  const int32_t mixed[] = {M, N, K, last, last, last, M, N, K, last, last, first};
  float *far = array + (last - first);
  uint64_t seed = 1;
  float *a = new_block(far, M * K, &seed), *b = new_block(far + APART, K * N, &seed);
  float *c = new_block(far + 2 * APART, M * N, &seed);
  OK(c_acc_copy_to_device(array + 2 * APART, c, sizeof *c * M * N, NULL));
  for (int i = 0; i < M * N; ++i)
    for (int k = 0; k < K; ++k)
      c[i] +=
          a[i % M + k * M] * b[stack.layout == C_SMM_B_TRANSPOSED ? i / M + k * N : k + i / M * K];

  stack.size = sizeof stack, stack.count = 2, stack.type = C_SMM_FLOAT;
  stack.entries = is_mixed ? upload(mixed, sizeof mixed) : upload(uniform, sizeof uniform);
  stack.a = array, stack.b = array + APART, stack.c = array + 2 * APART;
  stack.m = M, stack.n = N, stack.k = K;
  OK(c_smm_prepare(&stack, C_ACC_SELECTED, NULL));
  OK(c_smm_multiply(&stack, NULL));
  expect_block(far + 2 * APART, c, M * N);
  expect_block(array + 2 * APART, c, M * N);
  OK(c_acc_memory_free((void *)stack.entries, NULL));
  free(a), free(b), free(c);
}

TEST(stacks_cross_element_2_to_the_31_with_32_bit_offsets) {
  static const c_smm_stack stacks[] = {
      {.layout = C_SMM_B_TRANSPOSED},
      {.flags = C_SMM_DETERMINISTIC, .index_base = 1},
      {.format = C_SMM_MIXED_32, .layout = C_SMM_B_TRANSPOSED},
      {.format = C_SMM_MIXED_32, .flags = C_SMM_DETERMINISTIC, .index_base = 1},
      {.plan = "loops"},
      {.plan = "plain"},
      {.plan = "plain", .format = C_SMM_MIXED_32},
      {.plan = "mixed tile=fma", .format = C_SMM_MIXED_32},
      {.plan = "direct tile=fma rows=2 ahead=1"},
      {.plan = "staged tile=fma rows=2 depth=2"},
      {.plan = "staged tile=mma rows=2 copy=bulk prefetch=1", .layout = C_SMM_B_TRANSPOSED}};
  float *array = (float *)try_allocate(8 * GIB + BEYOND_BYTES);
  if (!array) SKIP("the device has no room for 8 GiB");
  const c_acc_device_info device = selected_device();
  for (size_t i = 0; i < COUNT_OF(stacks); ++i)
    if (!stacks[i].plan || device_suits(&device, stacks[i].plan))
      check_last_offset(array, stacks[i]);
  OK(c_acc_memory_free(array, NULL));
}

/* A graph gets the shape's own kernel at once, if the block fits into shared memory. */
static void check_transpose_at_last_offset(float *array, int m, int n) {
  uint64_t seed = 1;
  float *block = new_block(array + LAST_OFFSET, m * n, &seed);
  float *wanted = malloc((size_t)(m * n) * sizeof *wanted);
  for (int i = 0; i < m * n; ++i) wanted[i / m + i % m * n] = block[i];
  void *offsets = upload(&(int32_t){LAST_OFFSET}, sizeof(int32_t));
  const c_smm_blocks blocks = {sizeof blocks, 1,          array, offsets, .rows = m,
                               .columns = n,  C_SMM_FLOAT};
  c_acc_stream stream = new_stream();
  c_acc_graph graph = NULL;
  OK(c_acc_graph_begin(stream));
  OK(c_smm_transpose(&blocks, stream));
  OK(c_acc_graph_end(stream, &graph));
  OK(c_acc_graph_launch(graph, NULL));
  expect_block(array + LAST_OFFSET, wanted, m * n);
  OK(c_acc_graph_destroy(graph));
  OK(c_acc_memory_free(offsets, NULL));
  free(block), free(wanted);
}

static void check_norm_at_last_offset(float *array, int32_t length) {
  uint64_t seed = 1;
  float *block = new_block(array + LAST_OFFSET, length, &seed), wanted = 0;
  for (int i = 0; i < length; ++i) wanted += block[i] * block[i];
  int32_t *words = upload((int32_t[]){LAST_OFFSET, length, 0}, 3 * sizeof *words);
  const c_smm_blocks blocks = {sizeof blocks, 1, array, words, words + 1, .type = C_SMM_FLOAT};
  OK(c_smm_norms(&blocks, C_SMM_FLOAT, words + 2, NULL));
  expect_block((float *)(words + 2), &wanted, 1);
  OK(c_acc_memory_free(words, NULL));
  free(block);
}

TEST(transposes_and_norms_cross_element_2_to_the_31_with_32_bit_offsets) {
  float *array = (float *)try_allocate(8 * GIB + BEYOND_BYTES);
  if (!array) SKIP("the device has no room for 8 GiB");
  check_transpose_at_last_offset(array, 13, 6);
  check_transpose_at_last_offset(array, 301, 250);
  check_transpose_at_last_offset(array, 300, 300);
  check_norm_at_last_offset(array, 5000);
  OK(c_acc_memory_free(array, NULL));
}

/* With a warp for each block, they need several launches. Only the first and last are not empty. */
TEST(norms_of_more_blocks_than_a_launch_has_threads_for) {
  enum { COUNT = (1 << 27) + 3 };
  const c_acc_device_info device = selected_device();
  if (device.kind != C_ACC_DEVICE_GPU && device.language != C_ACC_LANGUAGE_HOST)
    SKIP("only a GPU runs so many groups quickly");
  int32_t *offsets = (int32_t *)try_allocate(3 * sizeof *offsets * COUNT);
  if (!offsets) SKIP("the device has no room for 1.5 GiB");
  int32_t *lengths = offsets + COUNT;
  float *norms = (float *)(lengths + COUNT), *data = upload((float[]){3, 4}, 2 * sizeof *data);
  OK(c_acc_fill(offsets, 0, 2 * sizeof *offsets * COUNT, NULL));
  OK(c_acc_fill(norms, 0xff, sizeof *norms * COUNT, NULL));
  OK(c_acc_copy_to_device(lengths, &(int32_t){1}, sizeof *lengths, NULL));
  OK(c_acc_copy_to_device(lengths + COUNT - 1, &(int32_t){2}, sizeof *lengths, NULL));
  const c_smm_blocks blocks = {sizeof blocks, COUNT, data, offsets, lengths, .type = C_SMM_FLOAT};
  OK(c_smm_norms(&blocks, C_SMM_FLOAT, norms, NULL));
  expect_block(norms, (float[]){9, 0}, 2);
  expect_block(norms + COUNT - 5, (float[]){0, 0, 0, 0, 25}, 5);
  OK(c_acc_memory_free(offsets, NULL));
  OK(c_acc_memory_free(data, NULL));
}

int test_large(void) {
  const struct CMUnitTest large[] = {
      INITIALISED(a_fill_and_a_copy_reach_past_4_gib),
      INITIALISED(blocks_lie_beyond_byte_2_to_the_31_and_32),
      INITIALISED(blocks_lie_beyond_element_2_to_the_31),
      INITIALISED(stacks_cross_element_2_to_the_31_with_32_bit_offsets),
      INITIALISED(transposes_and_norms_cross_element_2_to_the_31_with_32_bit_offsets),
      INITIALISED(norms_of_more_blocks_than_a_launch_has_threads_for),
  };
  return cmocka_run_group_tests(large, NULL, NULL);
}
