/* Finds the tiles of C, and for each the pairs of panels that hold a product which counts. A group
 * takes a band of rows. It goes through its panels of A, and for each through the panels of B in
 * that block row. The host defines WIDE_THREADS, the size of the group. */
#define KEY_WINDOW 65536
#define KEY_THREADS WIDE_THREADS
#include "half.h"
#include "key_set.h"

typedef struct {
  int a_first, a_end;
  C_ACC_GLOBAL const int *a_keys, *b_keys;
  C_ACC_GLOBAL const c_acc_int64 *b_starts;
  C_ACC_GLOBAL const magnitude *a_largest, *b_largest;
  magnitude eps;
  int team_threads; /* that take one panel of A */
  int first_key;    /* of the panels of B that count */
} pairs;

/* Runs the statement that follows for each pair that counts, with its panels in `a` and `b`. */
#define FOR_EACH_PAIR(all)                                                                         \
  for (int a = (all).a_first + c_acc_thread_index(0) / (all).team_threads; a < (all).a_end;        \
       a += WIDE_THREADS / (all).team_threads)                                                     \
    for (int b = (all).b_starts[(all).a_keys[a]] + c_acc_thread_index(0) % (all).team_threads,     \
             b_end = (all).b_starts[(all).a_keys[a] + 1];                                          \
         b < b_end; b += (all).team_threads)                                                       \
      if ((all).a_largest[a] * (all).b_largest[b] >= (all).eps &&                                  \
          (all).b_keys[b] >= (all).first_key)

/* Counts each band's tiles, and its pairs, for a scan of two lists. */
C_ACC_KERNEL void C_ACC_BOUNDS(WIDE_THREADS, 1)
    bsm_count_tiles(C_ACC_GLOBAL const c_acc_int64 *a_starts, C_ACC_GLOBAL const int *a_keys,
                    C_ACC_GLOBAL const magnitude *a_largest,
                    C_ACC_GLOBAL const c_acc_int64 *b_starts, C_ACC_GLOBAL const int *b_keys,
                    C_ACC_GLOBAL const magnitude *b_largest, C_ACC_GLOBAL c_acc_int64 *band_starts,
                    C_ACC_GLOBAL const band *row_bands, C_ACC_GLOBAL const int *piece_starts,
                    C_ACC_GLOBAL const int *piece_places, magnitude eps, int team_threads,
                    int column_bands, int slabs) {
  C_ACC_SHARED key_memory memory;
  C_ACC_SHARED c_acc_int64 scratch[C_ACC_GROUP_SCRATCH(WIDE_THREADS)];
  const int row_band = c_acc_group_index(0);
  const computed_half part = {piece_starts, piece_places};
  const pairs all = {(int)a_starts[row_band],
                     (int)a_starts[row_band + 1],
                     a_keys,
                     b_keys,
                     b_starts,
                     a_largest,
                     b_largest,
                     eps,
                     team_threads,
                     first_column_band(part, &row_bands[row_band / slabs])};
  c_acc_int64 count = 0;
  key_set set = key_set_of(&memory, 0, column_bands);
  do {
    key_set_open(&set);
    FOR_EACH_PAIR(all) {
      key_set_add(&set, b_keys[b]);
      count += key_set_covers(&set, b_keys[b]);
    }
    key_set_close(&set);
  } while (key_set_has_more(&set));
  count = c_acc_group_sum_int64(count, scratch);
  if (c_acc_thread_index(0) > 0) return;
  band_starts[row_band] = set.count;
  band_starts[c_acc_group_count(0) + 1 + row_band] = count;
}

/* Gives each of the tiles from `first` to `end` the room for its steps, from *next_step on, and
 * sets their counts back to zero. */
C_ACC_FUNCTION void place_steps(C_ACC_GLOBAL c_tile *tiles, int first, int end, int *next_step,
                                C_ACC_LOCAL int *scratch) {
  for (int round = first; round < end; round += WIDE_THREADS) {
    const int at = round + c_acc_thread_index(0);
    int total = 0;
    const int before = c_acc_group_scan_int(at < end ? tiles[at].steps : 0, scratch, &total);
    if (at < end) {
      tiles[at].first_step = *next_step + before;
      tiles[at].steps = 0;
    }
    *next_step += total;
  }
}

/* Writes the tiles of a batch, which start as zeros, by band and then by ascending column band. The
 * pairs of a tile, as two panels each, come in no particular order. */
C_ACC_KERNEL void C_ACC_BOUNDS(WIDE_THREADS, 1)
    bsm_list_tiles(C_ACC_GLOBAL const c_acc_int64 *a_starts, C_ACC_GLOBAL const int *a_keys,
                   C_ACC_GLOBAL const magnitude *a_largest,
                   C_ACC_GLOBAL const c_acc_int64 *b_starts, C_ACC_GLOBAL const int *b_keys,
                   C_ACC_GLOBAL const magnitude *b_largest,
                   C_ACC_GLOBAL const c_acc_int64 *tile_starts,
                   C_ACC_GLOBAL const c_acc_int64 *pair_starts, C_ACC_GLOBAL c_tile *tiles,
                   C_ACC_GLOBAL c_acc_uint64 *unsorted, C_ACC_GLOBAL const band *row_bands,
                   C_ACC_GLOBAL const int *piece_starts, C_ACC_GLOBAL const int *piece_places,
                   magnitude eps, int team_threads, int column_bands, int slabs, int first_band) {
  C_ACC_SHARED key_memory memory;
  const int row_band = first_band + c_acc_group_index(0);
  const computed_half part = {piece_starts, piece_places};
  const pairs all = {(int)a_starts[row_band],
                     (int)a_starts[row_band + 1],
                     a_keys,
                     b_keys,
                     b_starts,
                     a_largest,
                     b_largest,
                     eps,
                     team_threads,
                     first_column_band(part, &row_bands[row_band / slabs])};
  tiles += tile_starts[row_band] - tile_starts[first_band];
  int next_step = pair_starts[row_band] - pair_starts[first_band];
  key_set set = key_set_of(&memory, 0, column_bands);
  do {
    key_set_open(&set);
    const int first_tile = set.count;
    FOR_EACH_PAIR(all) key_set_add(&set, b_keys[b]);
    key_set_close(&set);
    FOR_EACH_PAIR(all) {
      if (key_set_covers(&set, b_keys[b]))
        c_acc_atomic_add_int(&tiles[key_set_rank(&set, b_keys[b])].steps, 1);
    }
    c_acc_barrier();
    place_steps(tiles, first_tile, set.count, &next_step, memory.scratch);
    c_acc_barrier();
    FOR_EACH_PAIR(all) {
      if (!key_set_covers(&set, b_keys[b])) continue;
      C_ACC_GLOBAL c_tile *const tile = &tiles[key_set_rank(&set, b_keys[b])];
      const int turn = c_acc_atomic_add_int(&tile->steps, 1);
      unsorted[tile->first_step + turn] = (c_acc_uint64)a << 32 | b;
      if (turn > 0) continue;
      tile->row_band = row_band;
      tile->column_band = b_keys[b];
    }
  } while (key_set_has_more(&set));
}
