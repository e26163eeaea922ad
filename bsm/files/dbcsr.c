/* Reads what dbcsr_binary_write writes. Integers have 4 bytes, and nothing is padded:
 * - a version of 10 letters, a name of 80, and a letter for the symmetry;
 * - the counts of ranks, the type, and the counts of block rows and of block columns;
 * - the sizes of the block rows, and those of the block columns;
 * - for each rank, its counts of blocks and of elements;
 * - for each rank, its index: the starts of its rows, its blocks' columns, and their offsets;
 * - for each rank, its elements. */
#include "common/arithmetic.h"
#include "formats.h"

#include <stdlib.h>
#include <string.h>

static const char version[] = DBCSR_SIGNATURE "1.0";
enum { SYMMETRY_AT = 90, LABEL_BYTES };
enum { RANKS, TYPE, BLOCK_COUNTS, HEADER_INTEGERS = BLOCK_COUNTS + AXIS_COUNT };

struct rank {
  int32_t blocks, elements;
};

struct reader {
  struct source *source;
  struct entries *entries;
  bool is_swapped; /* the writer had the other byte order */
  int32_t rank_count;
  struct rank *ranks;
  int32_t *index;              /* of all ranks */
  void *part;                  /* the latest other part of the file */
  int32_t *firsts[AXIS_COUNT]; /* the first row of each block row, and likewise for columns */
  uint64_t *keys;              /* of the blocks that have been read */
  int64_t key_count;
};

static void swap_bytes(void *numbers, int64_t count, int bytes_each) {
  for (char *number = numbers; count-- > 0; number += bytes_each)
    for (int low = 0, high = bytes_each - 1; low < high; ++low, --high) {
      const char byte = number[low];
      number[low] = number[high];
      number[high] = byte;
    }
}

/* `pointer` is the address of a pointer of any type. */
static c_acc_status take(const struct reader *reader, const char *part, int64_t count,
                         int bytes_each, void *pointer) {
  void *numbers = NULL;
  memcpy(&numbers, pointer, sizeof numbers);
  const c_acc_status status = source_take(reader->source, part, count * bytes_each, &numbers);
  memcpy(pointer, &numbers, sizeof numbers);
  if (status == C_ACC_SUCCESS && reader->is_swapped) swap_bytes(numbers, count, bytes_each);
  return status;
}

static c_acc_status check(const struct reader *reader, const char *name, int64_t value,
                          int64_t least, int64_t most) {
  if (value >= least && value <= most) return C_ACC_SUCCESS;
  return FAIL_IN(reader->source, "%s is %" PRId64 ", but must be from %" PRId64 " to %" PRId64,
                 name, value, least, most);
}

static c_acc_status read_label(struct reader *reader) {
  static const char letters[] = {[MIRROR_NONE] = 'N',
                                 [MIRROR_SYMMETRIC] = 'S',
                                 [MIRROR_HERMITIAN] = 'H',
                                 [MIRROR_SKEW] = 'A',
                                 [MIRROR_SKEW_HERMITIAN] = 'K'};
  TRY(take(reader, "the header", LABEL_BYTES, 1, &reader->part));
  const char *label = reader->part;
  if (memcmp(label, version, strlen(version)) != 0)
    return FAIL_IN(reader->source, "the version is %.10s, and only %s is known", label, version);
  const char *letter = memchr(letters, label[SYMMETRY_AT], sizeof letters);
  if (!letter) return FAIL_IN(reader->source, "%s", "the symmetry is not N, S, A, H or K");
  reader->entries->mirror = (enum mirror)(letter - letters);
  return C_ACC_SUCCESS;
}

static c_acc_status read_sizes(struct reader *reader, enum axis axis, int32_t count) {
  TRY(check(reader, "the count of block rows or columns", count, 0, C_BSM_MAX_BLOCK_ROWS));
  TRY(take(reader, "the block sizes", count, sizeof(int32_t), &reader->part));
  reader->firsts[axis] = malloc(((size_t)count + 1) * sizeof(int32_t));
  if (!reader->firsts[axis]) return FAIL_NO_HOST_MEMORY();
  struct sizes *sizes = &reader->entries->sizes[axis];
  for (int32_t block = 0; block < count; ++block) {
    const int32_t size = ((const int32_t *)reader->part)[block];
    reader->firsts[axis][block] = (int32_t)sizes->total;
    TRY(check(reader, "a block size", size, 0, C_SMM_MAX_EDGE));
    TRY(sizes_append(sizes, size));
    TRY(check(reader, "the count of rows or columns", sizes->total, 0, MAX_ROWS));
  }
  reader->entries->extent[axis] = (int32_t)sizes->total;
  return C_ACC_SUCCESS;
}

static c_acc_status read_header(struct reader *reader) {
  static const c_smm_type types[] = {C_SMM_FLOAT, C_SMM_DOUBLE, C_SMM_COMPLEX_FLOAT,
                                     C_SMM_COMPLEX_DOUBLE};
  struct entries *entries = reader->entries;
  int32_t header[HEADER_INTEGERS];
  TRY(take(reader, "the header", HEADER_INTEGERS, sizeof *header, &reader->part));
  memcpy(header, reader->part, sizeof header);
  reader->is_swapped = (uint32_t)header[TYPE] >> 24;
  if (reader->is_swapped) swap_bytes(header, HEADER_INTEGERS, sizeof *header);
  if (header[TYPE] % 2 != 1 || header[TYPE] > 7)
    return FAIL_IN(reader->source, "the type is %d, but must be 1, 3, 5 or 7", header[TYPE]);
  entries->type = types[header[TYPE] / 2];
  reader->rank_count = header[RANKS];
  TRY(check(reader, "the count of ranks", reader->rank_count, 1, INT32_MAX));
  TRY(read_sizes(reader, ROWS, header[BLOCK_COUNTS + ROWS]));
  TRY(read_sizes(reader, COLUMNS, header[BLOCK_COUNTS + COLUMNS]));
  if (entries->mirror == MIRROR_NONE ||
      sizes_are_equal(&entries->sizes[ROWS], &entries->sizes[COLUMNS]))
    return C_ACC_SUCCESS;
  return FAIL_IN(reader->source, "%s",
                 "the matrix has a symmetry, but unequal row and column sizes");
}

static c_acc_status read_index(struct reader *reader) {
  TRY(take(reader, "the ranks' counts", 2 * (int64_t)reader->rank_count, sizeof(int32_t),
           &reader->ranks));
  int64_t blocks = 0, elements = 0;
  for (const struct rank *rank = reader->ranks; rank < reader->ranks + reader->rank_count; ++rank) {
    TRY(check(reader, "a rank's count of blocks", rank->blocks, 0, INT32_MAX));
    TRY(check(reader, "a rank's count of elements", rank->elements, 0, INT32_MAX));
    blocks += rank->blocks;
    elements += rank->elements;
  }
  TRY(check(reader, "the count of blocks", blocks, 0, C_BSM_MAX_BLOCKS));
  if (elements > reader->source->most_bytes / type_bytes(reader->entries->type))
    return FAIL_IN(reader->source,
                   "the header promises %" PRId64 " elements, more than the file can hold",
                   elements);
  const int64_t starts = reader->rank_count * (reader->entries->sizes[ROWS].count + (int64_t)1);
  TRY(take(reader, "the index", starts + 2 * blocks, sizeof(int32_t), &reader->index));
  reader->keys = malloc(((size_t)blocks + 1) * sizeof *reader->keys);
  return reader->keys ? C_ACC_SUCCESS : FAIL_NO_HOST_MEMORY();
}

/* A negative offset marks a block that is stored transposed. dbcsr_make_untransposed_blocks negates
 * such a block if the matrix is skew, and never conjugates it. Of a diagonal block with a symmetry,
 * the lower half counts. */
static c_acc_status add_block(const struct reader *reader, int32_t row, int32_t column,
                              int64_t offset) {
  struct entries *entries = reader->entries;
  const int32_t height = entries->sizes[ROWS].of[row], width = entries->sizes[COLUMNS].of[column];
  const int parts = type_parts(entries->type);
  const bool is_transposed = offset < 0, is_halved = row == column && entries->mirror;
  for (int32_t j = 0; height && j < width; ++j)
    for (int32_t i = is_halved ? j : 0; i < height; ++i) {
      const int64_t at = llabs(offset) - 1 + (is_transposed ? i * width + j : j * height + i);
      double value[2] = {0, 0};
      for (int part = 0; part < parts; ++part)
        value[part] = real_at(entries->type, reader->part, (size_t)(at * parts + part));
      if (is_transposed && is_skew(entries->mirror)) reflect(MIRROR_SKEW, value);
      TRY(entries_add(entries, reader->firsts[ROWS][row] + i, reader->firsts[COLUMNS][column] + j,
                      value));
    }
  return C_ACC_SUCCESS;
}

static c_acc_status read_rank(struct reader *reader, const struct rank *rank,
                              const int32_t *starts) {
  const struct entries *entries = reader->entries;
  const struct sizes *sizes = entries->sizes;
  const int32_t *columns = starts + sizes[ROWS].count + 1, *offsets = columns + rank->blocks;
  TRY(take(reader, "the elements", (int64_t)rank->elements * type_parts(entries->type),
           type_real_bytes(entries->type), &reader->part));
  TRY(check(reader, "the start of a rank's first row", starts[0], 0, 0));
  TRY(check(reader, "the end of a rank's last row", columns[-1], rank->blocks, rank->blocks));
  int64_t used = 0;
  for (int32_t row = 0; row < sizes[ROWS].count; ++row) {
    TRY(check(reader, "the start of a row", starts[row + 1], starts[row], rank->blocks));
    for (int32_t at = starts[row]; at < starts[row + 1]; ++at) {
      if (!offsets[at]) continue; /* the block has been deleted */
      TRY(check(reader, "a block's column", columns[at], 1, sizes[COLUMNS].count));
      const int32_t column = columns[at] - 1;
      const int64_t elements = (int64_t)sizes[ROWS].of[row] * sizes[COLUMNS].of[column];
      if (!elements) continue;
      TRY(check(reader, "a block's last element", llabs(offsets[at]) - 1 + elements, 1,
                rank->elements));
      /* Blocks that share their elements could make a small file into a huge matrix. */
      TRY(check(reader, "the size of a rank's blocks", used += elements, 0, rank->elements));
      TRY(add_block(reader, row, column, offsets[at]));
      reader->keys[reader->key_count++] =
          entries->mirror ? place_key(MIN(row, column), MAX(row, column)) : place_key(row, column);
    }
  }
  return C_ACC_SUCCESS;
}

/* The ranks of a replicated matrix may hold copies of a block, or terms of it. */
static c_acc_status check_repeats(const struct reader *reader) {
  const uint64_t *keys = reader->keys;
  keys_sort(reader->keys, reader->key_count);
  for (int64_t at = 1; at < reader->key_count; ++at)
    if (keys[at] == keys[at - 1])
      return FAIL_IN(reader->source, "block (%d, %d) is stored twice, as in a replicated matrix",
                     key_row(keys[at]) + 1, key_column(keys[at]) + 1);
  return C_ACC_SUCCESS;
}

static c_acc_status read_parts(struct reader *reader) {
  TRY(read_label(reader));
  TRY(read_header(reader));
  TRY(read_index(reader));
  const int32_t *index = reader->index;
  for (const struct rank *rank = reader->ranks; rank < reader->ranks + reader->rank_count; ++rank) {
    TRY(read_rank(reader, rank, index));
    index += reader->entries->sizes[ROWS].count + 1 + 2 * (int64_t)rank->blocks;
  }
  TRY(check_repeats(reader));
  /* DBCSR does not shorten a file that it overwrites, so more bytes are no error. */
  return source_skip_rest(reader->source);
}

c_acc_status read_dbcsr(struct source *source, struct entries *entries) {
  struct reader reader = {.source = source, .entries = entries};
  const c_acc_status status = read_parts(&reader);
  free(reader.ranks);
  free(reader.index);
  free(reader.part);
  free(reader.firsts[ROWS]);
  free(reader.firsts[COLUMNS]);
  free(reader.keys);
  return status;
}
