/* Plans each tile: which of its blocks are computed, and which products each step has. A group
 * takes a tile, and has a thread for each pair of a row member and a column member. */
#define KEY_WINDOW 32768
#define KEY_THREADS (BAND_MEMBERS * BAND_MEMBERS)
#include "half.h"
#include "key_set.h"
#include "tile_list.h"

/* So many steps are in shared memory at once, and a word has a bit for each. */
enum { CHUNK = 32 };

typedef struct {
  member rows[BAND_MEMBERS], columns[BAND_MEMBERS];
  unsigned wanted[BAND_MEMBERS]; /* for each row member, a bit for each column member */
  union {
    key_memory keys; /* while the steps are sorted */
    struct {
      magnitude a[CHUNK][BAND_MEMBERS], b[CHUNK][BAND_MEMBERS];
    } weights;
  } by_phase;
  int depths[CHUNK];
  int has_infinity;
  unsigned counted[BAND_MEMBERS][BAND_MEMBERS]; /* the steps in which a pair's product counts */
} tile_memory;

typedef struct {
  C_ACC_GLOBAL const magnitude *a_weights, *b_weights;
  C_ACC_GLOBAL const int *a_keys, *depths;
  int rows, columns; /* members */
} operands;

/* Orders the steps by A's panel, and so by k. That fixes the order of each sum, and so its bits. */
C_ACC_FUNCTION void sort_steps(C_ACC_LOCAL key_memory *memory, operands from,
                               C_ACC_GLOBAL const c_acc_uint64 *unsorted,
                               C_ACC_GLOBAL tile_step *steps, int count, int first_panel,
                               int end_panel) {
  key_set set = key_set_of(memory, first_panel, end_panel);
  do {
    key_set_open(&set);
    FOR_EACH_IN_GROUP(at, 0, count) key_set_add(&set, unsorted[at] >> 32);
    key_set_close(&set);
    FOR_EACH_IN_GROUP(at, 0, count) {
      const int a = unsorted[at] >> 32;
      const tile_step step = {a, (int)unsorted[at], 0, (unsigned short)from.depths[from.a_keys[a]],
                              0};
      if (key_set_covers(&set, a)) steps[key_set_rank(&set, a)] = step;
    }
  } while (key_set_has_more(&set));
}

/* Four threads load the weights of a step. */
C_ACC_FUNCTION void load_chunk(C_ACC_LOCAL tile_memory *own, operands from,
                               C_ACC_GLOBAL const tile_step *steps, int count) {
  FOR_EACH_IN_GROUP(at, 0, count * 4) {
    const int s = (unsigned)at / 4;
    const tile_step step = steps[s];
    C_ACC_GLOBAL const magnitude *const a = from.a_weights + (c_acc_int64)step.a_panel * from.rows;
    C_ACC_GLOBAL const magnitude *const b =
        from.b_weights + (c_acc_int64)step.b_panel * from.columns;
    UNROLL
    for (int first = 0; first < BAND_MEMBERS; first += 4) {
      const int m = first + (unsigned)at % 4;
      if (m < from.rows) own->by_phase.weights.a[s][m] = a[m];
      if (m < from.columns) own->by_phase.weights.b[s][m] = b[m];
    }
    if (at % 4 == 0) own->depths[s] = step.depth;
  }
}

/* Over the products that count towards one block of C. */
typedef struct {
  magnitude weight;
  c_acc_int64 depth;
  bool is_reached;
} block_sums;

C_ACC_FUNCTION void sum_chunk(block_sums *sums, C_ACC_LOCAL tile_memory *own, int i, int j,
                              int count, magnitude eps) {
  unsigned counted = 0;
  int depth = 0;
  NO_UNROLL
  for (int first = 0; first < count; first += 8) {
    UNROLL
    for (int s = first; s < first + 8; ++s) {
      const magnitude weight = own->by_phase.weights.a[s][i] * own->by_phase.weights.b[s][j];
      if (!(s < count && weight >= eps)) continue;
      sums->weight += weight;
      depth += own->depths[s];
      counted |= 1u << s;
    }
  }
  own->counted[i][j] = counted;
  sums->depth += depth;
  sums->is_reached |= counted != 0;
}

/* Writes for each step and row member the column members whose product with it counts. */
C_ACC_FUNCTION void write_counted(C_ACC_LOCAL const tile_memory *own, operands from,
                                  C_ACC_GLOBAL unsigned *masks, int count) {
  FOR_EACH_IN_GROUP(at, 0, CHUNK * from.rows) {
    const int s = (unsigned)at % CHUNK, i = (unsigned)at / CHUNK;
    unsigned members = 0;
    UNROLL
    for (int j = 0; j < BAND_MEMBERS; ++j)
      if (j < from.columns) members |= (own->counted[i][j] >> s & 1) << j;
    if (s < count) masks[s * from.rows + i] = members;
  }
}

/* Keeps of a step's masks what is wanted, as slots instead of members, and completes the step. */
C_ACC_FUNCTION void complete_step(C_ACC_LOCAL const tile_memory *own, int row_members,
                                  C_ACC_GLOBAL tile_step *step, C_ACC_GLOBAL unsigned *masks) {
  unsigned rows = 0, columns = 0;
  int quads = 0;
  NO_UNROLL
  for (int i = 0; i < row_members; ++i) {
    const unsigned members = own->rows[i].extent ? masks[i] & own->wanted[i] : 0;
    unsigned slots = 0;
    NO_UNROLL
    for (unsigned left = members; left; left &= left - 1)
      slots |= own->columns[c_acc_trailing_zeros(left)].slots;
    masks[i] = slots;
    if (!slots) continue;
    rows |= 1u << i;
    columns |= members;
    quads += QUADS_OF(own->rows[i].extent);
  }
  NO_UNROLL
  for (unsigned left = columns; left; left &= left - 1)
    quads += QUADS_OF(own->columns[c_acc_trailing_zeros(left)].extent);
  step->needed = step->depth ? rows | columns << BAND_MEMBERS : 0;
  step->quads = quads;
}

/* A block is not computed if its weights sum to less than `least_bound` times the length of its row
 * of A, since the filter would drop it. `wanted` gets a bit for each that is. `masks` gets, for
 * each step and row member, the slots of the columns that it is multiplied with. */
C_ACC_KERNEL void
bsm_plan_steps(C_ACC_GLOBAL const band *row_bands, C_ACC_GLOBAL const band *column_bands,
               C_ACC_GLOBAL const c_tile *tiles, C_ACC_GLOBAL const c_acc_uint64 *unsorted,
               C_ACC_GLOBAL const c_acc_int64 *a_starts, C_ACC_GLOBAL const int *a_keys,
               C_ACC_GLOBAL const magnitude *a_weights, C_ACC_GLOBAL const magnitude *b_weights,
               C_ACC_GLOBAL const int *depths, C_ACC_GLOBAL const c_acc_int64 *a_row_starts,
               C_ACC_GLOBAL const c_acc_int64 *old_row_starts, C_ACC_GLOBAL const int *old_columns,
               C_ACC_GLOBAL tile_step *steps, C_ACC_GLOBAL unsigned *masks,
               C_ACC_GLOBAL unsigned short *wanted, C_ACC_GLOBAL const int *turns,
               C_ACC_GLOBAL c_acc_int64 *measures, C_ACC_GLOBAL const int *piece_starts,
               C_ACC_GLOBAL const int *piece_places, magnitude eps, magnitude least_bound,
               batch_shape batch, int old_blocks) {
  C_ACC_SHARED tile_memory own;
  C_ACC_SHARED c_acc_int64 scratch[C_ACC_GROUP_SCRATCH(KEY_THREADS)];
  const int thread = c_acc_thread_index(0), index = c_acc_group_index(0), turn = turns[index];
  const c_tile tile = tiles[index];
  const operands from = {a_weights, b_weights,         a_keys,
                         depths,    batch.row_members, batch.column_members};
  steps += tile.first_step;
  masks += (c_acc_int64)tile.first_step * from.rows;
  if (thread < BAND_MEMBERS) {
    own.rows[thread] = row_bands[tile.row_band / batch.slabs].members[thread];
    own.columns[thread] = column_bands[tile.column_band].members[thread];
    own.wanted[thread] = 0;
  }
  if (thread == 0) own.has_infinity = 0;
  sort_steps(&own.by_phase.keys, from, unsorted + tile.first_step, steps, tile.steps,
             a_starts[tile.row_band], a_starts[tile.row_band + 1]);
  c_acc_barrier();

  const bool has_block = thread < from.rows * from.columns;
  const int i = has_block ? thread / from.columns : 0, j = thread % from.columns;
  const member row = own.rows[i], column = own.columns[j];
  const int length =
      row.block < 0 || least_bound == 0 ? 0 : a_row_starts[row.block + 1] - a_row_starts[row.block];
  block_sums sums = {0, 0, false};
  int first = 0;
  do {
    const int count = MIN(CHUNK, tile.steps - first);
    load_chunk(&own, from, steps + first, count);
    c_acc_barrier();
    if (has_block) sum_chunk(&sums, &own, i, j, count, eps);
    c_acc_barrier();
    write_counted(&own, from, masks + (c_acc_int64)first * from.rows, count);
  } while ((first += CHUNK) < tile.steps);

  const computed_half part = {piece_starts, piece_places};
  const bool is_reached = sums.is_reached && is_computed(part, row.block, column.block);
  const bool is_old =
      is_reached && old_blocks != OLD_IGNORED &&
      find_stored(old_row_starts, old_columns, row.block, column.block, piece_places != 0) >= 0;
  const bool counts = is_old || (is_reached && old_blocks != OLD_KEPT);
  const bool is_wanted = is_old || (counts && sums.weight >= least_bound * length);
  if (is_wanted) c_acc_shared_atomic_or_uint(&own.wanted[i], 1u << j);
  if (sums.weight > GREATEST_MAGNITUDE) c_acc_shared_atomic_or_int(&own.has_infinity, 1);

  /* A block is measured with its first piece. The three small measures share one sum. */
  const bool is_first = is_wanted && row.start == 0 && column.start == 0;
  const c_acc_int64 size = c_acc_group_sum_int64(
      is_wanted + (is_first ? (1 << 10) + ((c_acc_int64)(row.edge * column.edge) << 20) : 0),
      scratch);
  const c_acc_int64 work = counts ? row.extent * column.extent * sums.depth : 0;
  const c_acc_int64 all_work = c_acc_group_sum_int64(work, scratch);
  const c_acc_int64 computed = c_acc_group_sum_int64(is_wanted ? work : 0, scratch);
  if (thread == 0) {
    measures[measure_at(batch, TILE_IS_LIVE, turn)] = size > 0;
    measures[measure_at(batch, TILE_BLOCKS, turn)] = size >> 10 & 1023;
    measures[measure_at(batch, TILE_ELEMENTS, turn)] = size >> 20;
    measures[measure_at(batch, TILE_MULTIPLY_ADDS, turn)] = all_work;
    measures[measure_at(batch, TILE_COMPUTED_MULTIPLY_ADDS, turn)] = computed;
    measures[measure_at(batch, TILE_INFINITIES, turn)] = own.has_infinity;
  }
  if (thread < from.rows) wanted[(c_acc_int64)index * from.rows + thread] = own.wanted[thread];
  FOR_EACH_IN_GROUP(s, 0, size > 0 ? tile.steps : 0)
    complete_step(&own, from.rows, &steps[s], masks + (c_acc_int64)s * from.rows);
}
