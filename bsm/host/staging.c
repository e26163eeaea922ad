#include "staging.h"

#include "common/arithmetic.h"
#include "common/status.h"
#include "triangle.h"

#include <string.h>

enum {
  PAGE_BYTES = 16 << 10,
  LOOKAHEAD = 8 /* blocks between a prefetch and its copy */
};

struct parcel {
  struct parcel *previous;
  int64_t count;
  struct keyed blocks[]; /* row and column, and the address of the values, which follow */
};

int64_t staging_bytes(const struct job *job, const struct tile *tile) {
  int64_t bytes =
      (int64_t)(sizeof(struct parcel) + (size_t)tile->cell_count * sizeof(struct keyed));
  for (int at = 0; at < tile->cell_count; ++at)
    bytes += cell_elements(tile, &tile->cells[at]) * type_bytes(job->product->type);
  return DIVIDE_UP(bytes, (int64_t)alignof(struct parcel)) * (int64_t)alignof(struct parcel);
}

c_acc_status staging_check_room(const struct call *call, double bytes) {
  if (staging_has_room(call, bytes)) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_OUT_OF_MEMORY, "that is more than half of the host's memory");
}

c_acc_status staging_grow(struct call *call, int64_t bytes, int threads, struct staging *staging) {
  staging->slab_bytes = bytes + threads * PAGE_BYTES;
  staging->used_bytes = 0;
  return ALLOCATE(call, staging->slab, staging->slab_bytes);
}

static char *take_from_slab(struct staging *staging, int64_t bytes) {
  const int64_t used = atomic_fetch_add(&staging->used_bytes, bytes);
  return used + bytes <= staging->slab_bytes ? staging->slab + used : NULL;
}

static void *reserve(struct staging *staging, struct shelf *shelf, int64_t bytes) {
  if (bytes > PAGE_BYTES / 8) return take_from_slab(staging, bytes);
  if (bytes > shelf->page_bytes) {
    shelf->page = take_from_slab(staging, PAGE_BYTES);
    shelf->page_bytes = shelf->page ? PAGE_BYTES : 0;
    if (!shelf->page) return NULL;
  }
  shelf->page_bytes -= bytes;
  shelf->page += bytes;
  return shelf->page - bytes;
}

/* Copies a block as C stores it, and returns its key. */
static uint64_t stage_block(const struct team *team, const struct job *job, const struct tile *tile,
                            const struct cell *cell, const char *sums, char *values) {
  const struct matrix *c = job->product->c;
  const int32_t row = tile->rows.lines[cell->i], column = tile->columns.lines[cell->j];
  const int height = tile->rows.sizes[cell->i], width = tile->columns.sizes[cell->j];
  const int column_bits = bits_for(c->columns.count);
  if (cell_is_mirrored(job, tile, cell)) {
    mirror_copy((struct mirrored_block){c, sums, height, width}, 0, cell_elements(tile, cell),
                values);
    return key_of(column, row, column_bits);
  }
  team_copy(team, values, sums, (size_t)(cell_elements(tile, cell) * type_bytes(c->type)));
  if (matrix_is_triangle(c) && row == column) mirror_upper_half(c, values, height);
  return key_of(row, column, column_bits);
}

bool staging_add(const struct team *team, const struct job *job, const struct tile *tile,
                 const char *sums, struct staging *staging, struct shelf *shelf) {
  if (!tile->cell_count) return true;
  struct parcel *parcel = reserve(staging, shelf, staging_bytes(job, tile));
  if (!parcel) return false;
  *parcel = (struct parcel){shelf->last, tile->cell_count};
  char *values = (char *)(parcel->blocks + tile->cell_count);
  for (int at = 0; at < tile->cell_count; ++at) {
    const struct cell *cell = &tile->cells[at];
    parcel->blocks[at] = (struct keyed){
        stage_block(team, job, tile, cell, sums + cell->offset, values), (intptr_t)values};
    values += cell_elements(tile, cell) * type_bytes(job->product->type);
    shelf->elements += cell_elements(tile, cell);
  }
  shelf->last = parcel;
  shelf->blocks += tile->cell_count;
  return true;
}

static void list_blocks(const struct team *team, const struct shelf *shelves,
                        struct keyed *blocks) {
#pragma omp parallel for num_threads(team->threads)
  for (int thread = 0; thread < team->threads; ++thread) {
    struct keyed *next = blocks;
    for (int before = 0; before < thread; ++before) next += shelves[before].blocks;
    for (const struct parcel *parcel = shelves[thread].last; parcel; parcel = parcel->previous) {
      memcpy(next, parcel->blocks, (size_t)parcel->count * sizeof *next);
      next += parcel->count;
    }
  }
}

/* Fills the elements from `first` up to `end`, which may begin and end within a block. */
static void copy_values(const struct keyed *blocks, int64_t element, int64_t first, int64_t end,
                        const struct storage *storage) {
  int64_t at = 0;
  for (int64_t high = storage->blocks; high - at > 1;) {
    const int64_t middle = (at + high) / 2;
    *(storage->offsets[middle] <= first ? &at : &high) = middle;
  }
  for (; first < end; ++at) {
    const int64_t next = at + 1 < storage->blocks ? MIN(end, storage->offsets[at + 1]) : end;
    const char *coming =
        (const char *)(intptr_t)blocks[MIN(at + LOOKAHEAD, storage->blocks - 1)].value;
    for (int line = 0; line < 4; ++line) __builtin_prefetch(coming + 64 * line);
    memcpy((char *)storage->values + first * element,
           (const char *)(intptr_t)blocks[at].value + (first - storage->offsets[at]) * element,
           (size_t)((next - first) * element));
    first = next;
  }
}

c_acc_status staging_store(const struct team *team, const struct matrix *c,
                           const struct shelf *shelves, struct storage *storage) {
  *storage = (struct storage){0};
  for (int thread = 0; thread < team->threads; ++thread) {
    storage->blocks += shelves[thread].blocks;
    storage->elements += shelves[thread].elements;
  }
  const int64_t count = storage->blocks;
  const int column_bits = bits_for(c->columns.count);
  struct keyed *blocks = NULL;
  TRY(ALLOCATE(team->call, blocks, count));
  list_blocks(team, shelves, blocks);
  TRY(team_sort(team, &blocks, count, bits_for(c->rows.count) + column_bits));
  TRY(storage_allocate(team->call, c->rows.count, c->type, storage));
  team_find_starts(team, blocks, count, column_bits, NULL, c->rows.count, storage->row_starts);
#pragma omp parallel for num_threads(team_for(team, count))
  for (int64_t at = 0; at < count; ++at) {
    storage->rows[at] = key_major(blocks[at].key, column_bits);
    storage->columns[at] = key_minor(blocks[at].key, column_bits);
    storage->offsets[at] =
        (int64_t)c->rows.sizes[storage->rows[at]] * c->columns.sizes[storage->columns[at]];
  }
  if (count) team_scan(team, storage->offsets, count - 1);
  const int parts = team_for(team, storage->elements);
#pragma omp parallel for num_threads(parts)
  for (int part = 0; part < parts; ++part)
    copy_values(blocks, type_bytes(c->type), part_start(storage->elements, part, parts),
                part_start(storage->elements, part + 1, parts), storage);
  return C_ACC_SUCCESS;
}
