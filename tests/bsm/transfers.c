/* c_bsm_set and c_bsm_get, with their arrays in every form and every kind of memory. */
#include "suite.h"

static const c_bsm_memory memories[] = {C_BSM_HOST, C_BSM_DEVICE, C_BSM_PINNED};

/* Moves an array from calloc to that kind of memory. */
static void *move_to(c_bsm_memory memory, void *array, int64_t count, size_t bytes_each) {
  if (memory == C_BSM_HOST) return array;
  const size_t bytes = (size_t)(count + 1) * bytes_each;
  void *moved = memory == C_BSM_DEVICE
                    ? upload(array, bytes)
                    : memcpy(new_memory(C_ACC_MEMORY_PINNED, bytes), array, bytes);
  OK(c_acc_stream_synchronize(NULL));
  free(array);
  return moved;
}

static void release(c_bsm_memory memory, const void *array) {
  if (memory == C_BSM_HOST)
    free((void *)array);
  else
    OK(c_acc_memory_free((void *)array, NULL));
}

enum order { ASCENDING, ROWS_ASCENDING, SHUFFLED };

struct form {
  enum order order;
  bool is_compressed, has_offsets, has_no_values;
  int copies; /* every third block is given in this many more parts */
  c_bsm_memory index_memory, value_memory;
  int64_t index_base;
};

struct part {
  int64_t block;
  int32_t key;
  double weight; /* a block's weights add up to 1 */
};

static int by_key(const void *one, const void *other) {
  return ((const struct part *)one)->key - ((const struct part *)other)->key;
}

static int64_t list_parts(const struct sparse *matrix, struct form form, struct part *parts) {
  uint64_t random = 1;
  int64_t count = 0;
  for (int64_t block = 0; block < matrix->count; ++block) {
    const int copies = block % 3 ? 0 : form.copies;
    for (int i = 0; i <= copies; ++i) {
      const int32_t key = form.order == SHUFFLED
                              ? random_below(&random, 1 << 30)
                              : matrix->blocks[block].row << 10 | random_below(&random, 1 << 10);
      parts[count++] = (struct part){block, key, i ? -2 : 1 + 2 * copies};
    }
  }
  if (form.order != ASCENDING) qsort(parts, (size_t)count, sizeof *parts, by_key);
  return count;
}

/* With offsets, the blocks lie in the opposite order, with a gap before each. */
static c_bsm_input make_input(const struct sparse *matrix, struct form form) {
  struct part *parts = new_array(matrix->count * (form.copies + 1), sizeof *parts);
  const int64_t count = list_parts(matrix, form, parts), base = form.index_base;
  int64_t elements = form.has_offsets * count;
  for (int64_t i = 0; i < count; ++i) elements += block_elements(matrix, parts[i].block);
  const size_t element_bytes = (size_t)type_bytes(matrix->type);
  int64_t *starts = new_array(matrix->rows.count + 1, 8), *offsets = new_array(count, 8);
  int32_t *rows = new_array(count, 4), *columns = new_array(count, 4);
  void *values = memset(new_array(elements, element_bytes), 0xff, (size_t)elements * element_bytes);
  for (int64_t i = 0, used = 0; i < count; ++i) {
    const struct block block = matrix->blocks[parts[i].block];
    const int64_t size = block_elements(matrix, parts[i].block);
    const int64_t offset = form.has_offsets ? elements - used - size : used;
    for (int64_t e = 0; e < size; ++e)
      element_set(matrix->type, values, offset + e,
                  parts[i].weight * matrix->values[block.offset + e]);
    used += size + form.has_offsets;
    ++starts[block.row + 1];
    rows[i] = block.row + (int32_t)base, columns[i] = block.column + (int32_t)base;
    offsets[i] = offset + base;
  }
  starts[0] = base;
  for (int32_t row = 0; row < matrix->rows.count; ++row) starts[row + 1] += starts[row];
  free(parts);
  return (c_bsm_input){sizeof(c_bsm_input),
                       count,
                       move_to(form.index_memory, starts, matrix->rows.count + 1, 8),
                       move_to(form.index_memory, rows, count, 4),
                       move_to(form.index_memory, columns, count, 4),
                       move_to(form.index_memory, offsets, count, 8),
                       move_to(form.value_memory, values, elements, element_bytes),
                       elements,
                       form.index_memory,
                       form.value_memory,
                       base};
}

static void release_input(const c_bsm_input *input) {
  const void *indices[] = {input->row_starts, input->rows, input->columns, input->offsets};
  for (size_t i = 0; i < COUNT_OF(indices); ++i) release(input->index_memory, indices[i]);
  release(input->value_memory, input->values);
}

static void check_set(c_bsm_matrix matrix, const struct sparse *blocks, struct form form) {
  const c_bsm_input whole = make_input(blocks, form);
  c_bsm_input input = whole;
  if (form.is_compressed)
    input.rows = NULL;
  else
    input.row_starts = NULL;
  if (!form.has_offsets) input.offsets = NULL;
  if (form.has_no_values) input.values = NULL, input.elements = 0;
  OK(c_bsm_set(matrix, &(c_bsm_input){.size = sizeof input}, NULL));
  assert_int_equal(info_of(matrix).blocks, 0);
  OK(c_bsm_set(matrix, &input, NULL));
  release_input(&whole);
  SCOPED struct sparse wanted = sparse_apply(blocks, C_BSM_NONE);
  if (form.has_no_values) sparse_scale(&wanted, 0);
  if (!matrix_holds(matrix, &wanted, NULL))
    fail_msg(
        "%s, order %d, compressed %d, offsets %d, no values %d, copies %d, memories %d and %d, "
        "base %d",
        type_name(blocks->type), form.order, form.is_compressed, form.has_offsets,
        form.has_no_values, form.copies, form.index_memory, form.value_memory,
        (int)form.index_base);
}

/* Each form of the arrays comes up; the memories and the base are drawn. */
TEST(blocks_are_set_from_every_form) {
  uint64_t random = 1;
  for (c_smm_type type = 0; (int)type < tested_types(); ++type) {
    SCOPED struct sparse blocks =
        sparse_random(type, SIZES(3, 0, 13, 1, 5, 40, 2), SIZES(5, 1, 0, 23, 2), 45, 7 + type);
    c_bsm_matrix matrix = new_matrix(type, blocks.rows, blocks.columns);
    for (int i = 0; i < 36; ++i) {
      const struct form form = {.order = (enum order)(i % 3),
                                .is_compressed = i / 3 % 2,
                                .has_offsets = i / 6 % 3 == 1,
                                .has_no_values = i / 6 % 3 == 2,
                                .copies = i / 18 * 2,
                                .index_memory = memories[random_below(&random, 3)],
                                .value_memory = memories[random_below(&random, 3)],
                                .index_base = random_below(&random, 2)};
      if (!form.is_compressed || form.order != SHUFFLED) check_set(matrix, &blocks, form);
    }
  }
}

TEST(a_long_row_and_many_short_ones_are_sorted) {
  SCOPED_SIZES const struct sizes sizes =
      sizes_repeat(SIZES(1, 2), chosen_scale() == SCALE_SMALL ? 3000 : 70001);
  SCOPED struct sparse blocks = sparse_empty(C_SMM_DOUBLE, sizes, sizes);
  for (int32_t row = 0; row < sizes.count; row += 2)
    for (int32_t column = row == 100 ? 0 : sizes.count - 2; column < sizes.count; ++column)
      *sparse_add(&blocks, row, column) = row - column;
  check_set(new_matrix(C_SMM_DOUBLE, sizes, sizes), &blocks,
            (struct form){.order = SHUFFLED, .copies = 1});
}

/* The parts differ so much in size that another order would round to another sum. */
TEST(repeated_blocks_are_summed_in_the_order_given) {
  enum { COUNT = 3000 };
  static int32_t rows[COUNT], columns[COUNT];
  static double values[COUNT];
  SCOPED struct sparse wanted = sparse_random(C_SMM_DOUBLE, SIZES(1, 1), SIZES(1, 1), 100, 1);
  sparse_scale(&wanted, 0);
  uint64_t random = 1;
  for (int i = 0; i < COUNT; ++i) {
    rows[i] = random_below(&random, 2), columns[i] = random_below(&random, 2);
    values[i] = creal(random_value(C_SMM_DOUBLE, false, &random)) / 3;
    values[i] *= 1 << random_below(&random, 30);
    wanted.values[2 * rows[i] + columns[i]] += values[i];
  }
  c_bsm_matrix matrix = new_matrix(C_SMM_DOUBLE, wanted.rows, wanted.columns);
  const c_bsm_input input = {
      sizeof input, COUNT, .rows = rows, .columns = columns, .values = values, .elements = COUNT};
  OK(c_bsm_set(matrix, &input, NULL));
  assert_true(matrix_holds(matrix, &wanted, NULL));
}

enum { ARRAYS = 5, ALL_ARRAYS = (1 << ARRAYS) - 1, UNTOUCHED = 0x5a };

/* Gets the arrays whose bits are in `chosen`. Each has room for one more item, which must stay. */
static void check_get(c_bsm_matrix matrix, const struct sparse *blocks, int chosen,
                      c_bsm_memory index_memory, c_bsm_memory value_memory, int64_t base) {
  const c_bsm_input right = make_input(blocks, (struct form){.index_base = base});
  const void *wanted[] = {right.row_starts, right.rows, right.columns, right.offsets, right.values};
  const int64_t counts[] = {blocks->rows.count + 1, right.count, right.count, right.count,
                            right.elements};
  const size_t each[] = {8, 4, 4, 8, (size_t)type_bytes(blocks->type)};
  const c_bsm_memory places[] = {index_memory, index_memory, index_memory, index_memory,
                                 value_memory};
  void *arrays[ARRAYS] = {0};
  for (int i = 0; i < ARRAYS; ++i) {
    if (!(chosen >> i & 1)) continue;
    void *array =
        memset(new_array(counts[i], each[i]), UNTOUCHED, (size_t)(counts[i] + 1) * each[i]);
    arrays[i] = move_to(places[i], array, counts[i], each[i]);
  }
  const c_bsm_output output = {sizeof output, right.count + 1, arrays[0], arrays[1],
                               arrays[2],     arrays[3],       arrays[4], right.elements + 1,
                               index_memory,  value_memory,    base};
  OK(c_bsm_get(matrix, &output, NULL));
  for (int i = 0; i < ARRAYS; ++i) {
    if (!arrays[i]) continue;
    const size_t bytes = (size_t)counts[i] * each[i];
    char *found = new_array(counts[i], each[i]);
    if (places[i] == C_BSM_DEVICE)
      OK(c_acc_copy_to_host(found, arrays[i], bytes + each[i], NULL));
    else
      memcpy(found, arrays[i], bytes + each[i]);
    if (memcmp(found, wanted[i], bytes) != 0 || found[bytes] != UNTOUCHED)
      fail_msg("array %d is wrong in memory %d with base %d", i, places[i], (int)base);
    free(found);
    release(places[i], arrays[i]);
  }
  release_input(&right);
}

TEST(blocks_are_got_in_every_form) {
  for (c_smm_type type = 0; (int)type < tested_types(); ++type) {
    SCOPED struct sparse blocks =
        sparse_random(type, SIZES(3, 0, 13, 1, 5), SIZES(5, 1, 0, 23), 50, 7 + type);
    c_bsm_matrix matrix = sparse_upload(&blocks, NULL);
    for (int i = 0; i < 18; ++i)
      check_get(matrix, &blocks, ALL_ARRAYS, memories[i % 3], memories[i / 3 % 3], i / 9);
    for (int chosen = 0; chosen < ALL_ARRAYS; ++chosen)
      check_get(matrix, &blocks, chosen, memories[chosen % 3], memories[chosen % 3],
                chosen / 3 % 2);
  }
}

TEST(transfers_of_more_than_64_mb_arrive_whole) {
  SCOPED_SIZES const struct sizes sizes = sizes_repeat(SIZES(101, 97, 103), 31);
  SCOPED struct sparse blocks = sparse_random(C_SMM_DOUBLE, sizes, sizes, 100, 1);
  for (int64_t i = 0; i < blocks.elements; ++i) blocks.values[i] = (double)i;
  assert_true(blocks.elements * 8 > 64 << 20);
  c_bsm_matrix matrix = new_matrix(C_SMM_DOUBLE, sizes, sizes);
  check_set(matrix, &blocks, (struct form){.is_compressed = true});
  if (chosen_scale() == SCALE_SMALL) return;
  check_set(matrix, &blocks, (struct form){.order = SHUFFLED, .has_offsets = true});
  check_get(matrix, &blocks, ALL_ARRAYS, C_BSM_HOST, C_BSM_PINNED, 1);
}

int test_transfers(void) {
  const struct CMUnitTest tests[] = {
      WITH_BSM(blocks_are_set_from_every_form), WITH_BSM(a_long_row_and_many_short_ones_are_sorted),
      WITH_BSM(repeated_blocks_are_summed_in_the_order_given),
      WITH_BSM(blocks_are_got_in_every_form), WITH_BSM(transfers_of_more_than_64_mb_arrive_whole)};
  return cmocka_run_group_tests_name("transfers", tests, NULL, NULL);
}
