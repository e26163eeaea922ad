/* Groups the blocks of the operands into panels. A panel of A is what a band of rows has in one
 * block column, and a panel of B is what a band of columns has in one block row. Those of A are
 * listed by band, and those of B by block row, each with the other index as its ascending key.
 *
 * Each kernel runs twice. Without `keys`, it counts the panels of each list into `panel_starts`.
 * After the scan of that, it writes each panel's key and its largest weight and, for each member,
 * its weight and where its packed block starts. The weights start as ABSENT.
 *
 * The blocks of row r are items[row_starts[r]] and so on; `items` is NULL if they are in order. */
#define KEY_WINDOW 65536
#define KEY_THREADS ROW_THREADS
#include "key_set.h"
#include "weights.h"

C_ACC_FUNCTION int item_at(C_ACC_GLOBAL const int *items, int at) { return items ? items[at] : at; }

C_ACC_FUNCTION void end_list(C_ACC_GLOBAL c_acc_int64 *panel_starts, int count,
                             C_ACC_GLOBAL const magnitude *weights, C_ACC_GLOBAL magnitude *largest,
                             int members) {
  c_acc_barrier();
  if (!largest) {
    if (c_acc_thread_index(0) == 0) panel_starts[c_acc_group_index(0)] = count;
    return;
  }
  const int first = panel_starts[c_acc_group_index(0)];
  FOR_EACH_IN_GROUP(panel, first, first + count) {
    magnitude most = 0;
    for (int m = 0; m < members; ++m) most = fmax(most, weights[(c_acc_int64)panel * members + m]);
    largest[panel] = most;
  }
}

/* Gives each block of A the key row * slabs + slab. The slabs have equal shares of B's blocks. */
C_ACC_KERNEL void bsm_find_slabs(C_ACC_GLOBAL const int *rows, C_ACC_GLOBAL const int *columns,
                                 C_ACC_GLOBAL const c_acc_int64 *b_row_starts,
                                 C_ACC_GLOBAL int *keys, int count, int b_blocks, int slabs) {
  const c_acc_int64 block = c_acc_global_index(0);
  if (block >= count) return;
  keys[block] =
      rows[block] * slabs + MIN(slabs - 1, b_row_starts[columns[block]] * slabs / b_blocks);
}

/* A group takes one slab of a band, and its threads are divided among the members. Here
 * `row_starts` has a start for each slab of each row. `whole_starts` is NULL, unless the rows have
 * more blocks on other ranks. */
C_ACC_KERNEL void C_ACC_BOUNDS(ROW_THREADS, 1)
    bsm_panels_of_a(C_ACC_GLOBAL const band *bands, C_ACC_GLOBAL const c_acc_int64 *row_starts,
                    C_ACC_GLOBAL const c_acc_int64 *whole_starts, C_ACC_GLOBAL const int *items,
                    C_ACC_GLOBAL const int *columns, C_ACC_GLOBAL const magnitude *norms,
                    C_ACC_GLOBAL const c_acc_int64 *starts, C_ACC_GLOBAL c_acc_int64 *panel_starts,
                    C_ACC_GLOBAL int *keys, C_ACC_GLOBAL magnitude *largest,
                    C_ACC_GLOBAL magnitude *weights, C_ACC_GLOBAL unsigned *sources,
                    magnitude alpha, unsigned quads_each, int members, int key_limit, int slabs) {
  C_ACC_SHARED key_memory memory;
  const int stride = ROW_THREADS / members, m = c_acc_thread_index(0) / stride;
  const int row = m < members ? bands[c_acc_group_index(0) / slabs].members[m].block : -1;
  const int list = row * slabs + c_acc_group_index(0) % slabs;
  const int start = row < 0 ? 0 : row_starts[list], end = row < 0 ? 0 : row_starts[list + 1];
  const int length = row < 0        ? 0
                     : whole_starts ? whole_starts[row + 1] - whole_starts[row]
                                    : row_starts[(row + 1) * slabs] - row_starts[row * slabs];
  const int first = start + c_acc_thread_index(0) % stride;
  key_set set = key_set_of(&memory, 0, key_limit);
  do {
    key_set_open(&set);
    for (int at = first; at < end; at += stride) key_set_add(&set, columns[item_at(items, at)]);
    key_set_close(&set);
    for (int at = first; at < end && keys; at += stride) {
      const int block = item_at(items, at), key = columns[block];
      if (!key_set_covers(&set, key)) continue;
      const c_acc_int64 panel = panel_starts[c_acc_group_index(0)] + key_set_rank(&set, key);
      keys[panel] = key;
      weights[panel * members + m] = weight_in_a(norms[block], alpha, length);
      sources[panel * members + m] = packed_start(starts, quads_each, block);
    }
  } while (key_set_has_more(&set));
  end_list(panel_starts, set.count, weights, largest, members);
}

/* A group takes a block row. The pieces of block column c are piece_places[piece_starts[c]] and so
 * on, each as band * BAND_MEMBERS + member. */
C_ACC_KERNEL void C_ACC_BOUNDS(ROW_THREADS, 1)
    bsm_panels_of_b(C_ACC_GLOBAL const int *piece_starts, C_ACC_GLOBAL const int *piece_places,
                    C_ACC_GLOBAL const c_acc_int64 *row_starts, C_ACC_GLOBAL const int *items,
                    C_ACC_GLOBAL const int *columns, C_ACC_GLOBAL const magnitude *norms,
                    C_ACC_GLOBAL const c_acc_int64 *starts, C_ACC_GLOBAL c_acc_int64 *panel_starts,
                    C_ACC_GLOBAL int *keys, C_ACC_GLOBAL magnitude *largest,
                    C_ACC_GLOBAL magnitude *weights, C_ACC_GLOBAL unsigned *sources,
                    unsigned quads_each, int members, int key_limit) {
  C_ACC_SHARED key_memory memory;
  const int row = c_acc_group_index(0), first = row_starts[row], end = row_starts[row + 1];
  key_set set = key_set_of(&memory, 0, first < end ? key_limit : 0);
  do {
    key_set_open(&set);
    FOR_EACH_IN_GROUP(at, first, end) {
      const int column = columns[item_at(items, at)];
      for (int piece = piece_starts[column]; piece < piece_starts[column + 1]; ++piece)
        key_set_add(&set, piece_places[piece] / BAND_MEMBERS);
    }
    key_set_close(&set);
    FOR_EACH_IN_GROUP(at, first, keys ? end : first) {
      const int block = item_at(items, at), column = columns[block];
      for (int piece = piece_starts[column]; piece < piece_starts[column + 1]; ++piece) {
        const int key = piece_places[piece] / BAND_MEMBERS, m = piece_places[piece] % BAND_MEMBERS;
        if (!key_set_covers(&set, key)) continue;
        const c_acc_int64 panel = panel_starts[row] + key_set_rank(&set, key);
        keys[panel] = key;
        weights[panel * members + m] = weight_of(norms[block]);
        sources[panel * members + m] = packed_start(starts, quads_each, block);
      }
    }
  } while (key_set_has_more(&set));
  end_list(panel_starts, set.count, weights, largest, members);
}
