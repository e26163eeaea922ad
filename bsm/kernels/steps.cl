/* Plans each tile: which of its blocks are computed, and which products each step has. A group
 * takes a tile, and has a thread for each pair of a row member and a column member. */
#define KEY_WINDOW 16384
#define KEY_THREADS (BAND_MEMBERS * BAND_MEMBERS)
#include "key_set.h"
#include "tile_list.h"

enum {
  CHUNK = 32, /* steps whose weights are in shared memory at once */
  /* Tiles are computed column by column through so many bands of rows. Those that run at the same
   * time then form a patch of C, and find each other's panels in L2. */
  BANDS_TOGETHER = 8
};

typedef struct {
  magnitude a[CHUNK * BAND_MEMBERS], b[CHUNK * BAND_MEMBERS];
  int depths[CHUNK];
  unsigned needed[CHUNK];
} chunk_memory;

typedef struct {
  member rows[BAND_MEMBERS], columns[BAND_MEMBERS];
  unsigned wanted[BAND_MEMBERS]; /* for each row member, a bit for each column member */
} tile_memory;

typedef struct {
  C_ACC_GLOBAL const magnitude *a_weights, *b_weights;
  C_ACC_GLOBAL const int *a_keys, *depths;
  int rows, columns; /* members */
} operands;

/* Orders the steps by A's panel, and so by k. That fixes the order of each sum, and so its bits. */
C_ACC_FUNCTION void sort_steps(C_ACC_LOCAL key_memory *memory,
                               C_ACC_GLOBAL const c_acc_uint64 *unsorted,
                               C_ACC_GLOBAL tile_step *steps, int count, int first_panel,
                               int end_panel) {
  key_set set = key_set_of(memory, first_panel, end_panel);
  do {
    key_set_open(&set);
    FOR_EACH_IN_GROUP(at, 0, count) key_set_add(&set, unsorted[at] >> 32);
    key_set_close(&set);
    FOR_EACH_IN_GROUP(at, 0, count) {
      const tile_step step = {(int)(unsorted[at] >> 32), (int)unsorted[at], 0, 0, 0};
      if (key_set_covers(&set, step.a_panel)) steps[key_set_rank(&set, step.a_panel)] = step;
    }
  } while (key_set_has_more(&set));
}

C_ACC_FUNCTION void load_chunk(C_ACC_LOCAL chunk_memory *chunk, operands from,
                               C_ACC_GLOBAL const tile_step *steps, int count) {
  c_acc_barrier();
  FOR_EACH_IN_GROUP(at, 0, count * from.rows) {
    chunk->a[at] =
        from.a_weights[(c_acc_int64)steps[at / from.rows].a_panel * from.rows + at % from.rows];
  }
  FOR_EACH_IN_GROUP(at, 0, count * from.columns) {
    chunk->b[at] = from.b_weights[(c_acc_int64)steps[at / from.columns].b_panel * from.columns +
                                  at % from.columns];
  }
  FOR_EACH_IN_GROUP(s, 0, count) {
    chunk->depths[s] = from.depths[from.a_keys[steps[s].a_panel]];
    chunk->needed[s] = 0;
  }
  c_acc_barrier();
}

/* Over the products that count towards one block of C. */
typedef struct {
  magnitude weight;
  c_acc_int64 depth;
  bool is_reached;
} block_sums;

C_ACC_FUNCTION void sum_chunk(block_sums *sums, C_ACC_LOCAL const chunk_memory *chunk,
                              operands from, int i, int j, int count, magnitude eps) {
  int depth = 0;
  for (int s = 0; s < count; ++s) {
    const magnitude weight = chunk->a[s * from.rows + i] * chunk->b[s * from.columns + j];
    const bool counts = weight >= eps;
    sums->weight += counts ? weight : 0;
    depth += counts ? chunk->depths[s] : 0;
    sums->is_reached |= counts;
  }
  sums->depth += depth;
}

/* Writes for each step and row member the slots of the columns that it is multiplied with, and then
 * completes the steps. */
C_ACC_FUNCTION void write_chunk(C_ACC_LOCAL chunk_memory *chunk,
                                C_ACC_LOCAL const tile_memory *tile, operands from,
                                C_ACC_GLOBAL tile_step *steps, C_ACC_GLOBAL unsigned *masks,
                                int count, magnitude eps) {
  FOR_EACH_IN_GROUP(at, 0, count * from.rows) {
    const int s = at / from.rows, i = at % from.rows;
    const magnitude weight = chunk->a[at];
    unsigned members = 0, slots = 0;
    for (unsigned left = weight > 0 ? tile->wanted[i] : 0; left; left &= left - 1) {
      const int j = c_acc_trailing_zeros(left);
      if (!(weight * chunk->b[s * from.columns + j] >= eps)) continue;
      members |= 1u << j;
      slots |= tile->columns[j].slots;
    }
    masks[at] = slots;
    if (slots) c_acc_shared_atomic_or_uint(&chunk->needed[s], 1u << i | members << BAND_MEMBERS);
  }
  c_acc_barrier();
  FOR_EACH_IN_GROUP(s, 0, count) {
    const unsigned needed = chunk->depths[s] ? chunk->needed[s] : 0;
    int quads = 0;
    for (unsigned left = needed; left; left &= left - 1) {
      const int m = c_acc_trailing_zeros(left);
      quads += QUADS_OF(m < BAND_MEMBERS ? tile->rows[m].extent
                                         : tile->columns[m - BAND_MEMBERS].extent);
    }
    steps[s].needed = needed;
    steps[s].depth = chunk->depths[s];
    steps[s].quads = quads;
  }
}

/* This thread's share of the number of tiles that are computed before the given one. */
C_ACC_FUNCTION int count_earlier(tile_list list, c_tile tile) {
  const int first = tile.row_band - (tile.row_band - list.batch.first_band) % BANDS_TOGETHER;
  const int other = first + c_acc_thread_index(0);
  if (other >= MIN(first + BANDS_TOGETHER, list.batch.end_band)) return 0;
  return find_tile(list, other, tile.column_band + (other < tile.row_band)) -
         (other == first ? 0 : first_tile_of(list, other));
}

/* A block is not computed if its weights sum to less than `hopeless` times the length of its row of
 * A, since the filter would drop it. `wanted` gets a bit for each that is. */
C_ACC_KERNEL void
bsm_plan_steps(C_ACC_GLOBAL const band *row_bands, C_ACC_GLOBAL const band *column_bands,
               C_ACC_GLOBAL const c_tile *tiles, C_ACC_GLOBAL const c_acc_int64 *tile_starts,
               C_ACC_GLOBAL const c_acc_uint64 *unsorted, C_ACC_GLOBAL const c_acc_int64 *a_starts,
               C_ACC_GLOBAL const int *a_keys, C_ACC_GLOBAL const magnitude *a_weights,
               C_ACC_GLOBAL const magnitude *b_weights, C_ACC_GLOBAL const int *depths,
               C_ACC_GLOBAL const c_acc_int64 *a_row_starts,
               C_ACC_GLOBAL const c_acc_int64 *old_row_starts, C_ACC_GLOBAL const int *old_columns,
               C_ACC_GLOBAL tile_step *steps, C_ACC_GLOBAL unsigned *masks,
               C_ACC_GLOBAL unsigned short *wanted, C_ACC_GLOBAL int *turns,
               C_ACC_GLOBAL c_acc_int64 *measures, magnitude eps, magnitude hopeless,
               batch_shape batch, int old_blocks) {
  C_ACC_SHARED key_memory keys;
  C_ACC_SHARED chunk_memory chunk;
  C_ACC_SHARED tile_memory own;
  C_ACC_SHARED c_acc_int64 scratch[C_ACC_GROUP_SCRATCH(KEY_THREADS)];
  const int thread = c_acc_thread_index(0), index = c_acc_group_index(0);
  const c_tile tile = tiles[index];
  const tile_list list = {tiles, tile_starts, batch};
  const operands from = {a_weights, b_weights,         a_keys,
                         depths,    batch.row_members, batch.column_members};
  steps += tile.first_step;
  masks += (c_acc_int64)tile.first_step * from.rows;
  if (thread < BAND_MEMBERS) {
    own.rows[thread] = row_bands[tile.row_band].members[thread];
    own.columns[thread] = column_bands[tile.column_band].members[thread];
    own.wanted[thread] = 0;
  }
  const int turn = c_acc_group_sum_int(count_earlier(list, tile), keys.scratch);
  sort_steps(&keys, unsorted + tile.first_step, steps, tile.steps, a_starts[tile.row_band],
             a_starts[tile.row_band + 1]);

  const bool has_block = thread < from.rows * from.columns;
  const int i = has_block ? thread / from.columns : 0, j = thread % from.columns;
  block_sums sums = {0, 0, false};
  for (int first = 0; first < tile.steps; first += CHUNK) {
    load_chunk(&chunk, from, steps + first, MIN(CHUNK, tile.steps - first));
    sum_chunk(&sums, &chunk, from, i, j, has_block ? MIN(CHUNK, tile.steps - first) : 0, eps);
  }

  const member row = own.rows[i], column = own.columns[j];
  bool counts = sums.is_reached, is_wanted = false;
  if (counts) {
    const bool is_old = old_blocks != OLD_IGNORED &&
                        find_block(old_row_starts, old_columns, row.block, column.block) >= 0;
    const int length = a_row_starts[row.block + 1] - a_row_starts[row.block];
    counts = is_old || old_blocks != OLD_KEPT;
    is_wanted = is_old || (counts && sums.weight >= hopeless * length);
  }
  if (is_wanted) c_acc_shared_atomic_or_uint(&own.wanted[i], 1u << j);

  /* A block is measured with its first piece. The three small measures share one sum. */
  const bool is_first = is_wanted && row.start == 0 && column.start == 0;
  const c_acc_int64 size = c_acc_group_sum_int64(
      is_wanted + (is_first ? (1 << 10) + ((c_acc_int64)(row.edge * column.edge) << 20) : 0),
      scratch);
  const c_acc_int64 work = counts ? row.extent * column.extent * sums.depth : 0;
  const c_acc_int64 all_work = c_acc_group_sum_int64(work, scratch);
  const c_acc_int64 computed = c_acc_group_sum_int64(is_wanted ? work : 0, scratch);
  if (thread == 0) {
    turns[index] = turn;
    measures[measure_at(batch, TILE_IS_LIVE, turn)] = size > 0;
    measures[measure_at(batch, TILE_BLOCKS, turn)] = size >> 10 & 1023;
    measures[measure_at(batch, TILE_ELEMENTS, turn)] = size >> 20;
    measures[measure_at(batch, TILE_MULTIPLY_ADDS, turn)] = all_work;
    measures[measure_at(batch, TILE_COMPUTED_MULTIPLY_ADDS, turn)] = computed;
  }
  if (thread < from.rows) wanted[(c_acc_int64)index * from.rows + thread] = own.wanted[thread];
  c_acc_barrier();
  if (thread < from.rows && own.rows[thread].extent == 0) own.wanted[thread] = 0;
  c_acc_barrier();

  /* Backwards, since the last chunk is still in shared memory. */
  const int last = (tile.steps - 1) / CHUNK * CHUNK;
  for (int first = size > 0 ? last : -1; first >= 0; first -= CHUNK) {
    const int count = MIN(CHUNK, tile.steps - first);
    load_chunk(&chunk, from, steps + first, first == last ? 0 : count);
    write_chunk(&chunk, &own, from, steps + first, masks + (c_acc_int64)first * from.rows, count,
                eps);
  }
}
