/* The index work of distributed matrices: which blocks go to which rank, and how a rank numbers the
 * rows that it works on. A thread takes a block, and a block with a negative row is left out. */
#include "routing.h"
#include "weights.h"

/* Gives each block the key of its rank, or plan.ranks if it is left out. With `kept_rows` instead,
 * it leaves out the blocks of other stages. `stripe_places` is NULL for the user's numbering. */
C_ACC_KERNEL void bsm_route(C_ACC_GLOBAL const int *rows, C_ACC_GLOBAL const int *columns,
                            C_ACC_GLOBAL const int *owners, C_ACC_GLOBAL const int *places,
                            C_ACC_GLOBAL const int *stripe_places, C_ACC_GLOBAL int *keys,
                            C_ACC_GLOBAL int *kept_rows, routing plan, int count) {
  const c_acc_int64 at = c_acc_global_index(0);
  if (at >= count) return;
  const int row = rows[at], column = columns[at];
  if (keys) keys[at] = plan.ranks;
  if (kept_rows) kept_rows[at] = -1;
  if (row < 0) return;
  const bool row_leads = plan.leader == LED_BY_TURN
                             ? turn_of(plan, places[row]) <= turn_of(plan, places[column])
                             : plan.leader == LED_BY_ROW;
  const rank_team members = team_of_rank(plan, owners[row_leads ? row : column]);
  const int other = row_leads ? column : row, place = stripe_places ? stripe_places[other] : other;
  if (keys) keys[at] = key_of_rank(plan, member_for(plan, members, place));
  if (kept_rows && stage_for(plan, members, place) == plan.stage) kept_rows[at] = row;
}

/* Counts the elements of each block, for a scan. With `items`, it first copies those blocks of the
 * given list. */
C_ACC_KERNEL void bsm_line_up(C_ACC_GLOBAL const int *items, C_ACC_GLOBAL const int *given_rows,
                              C_ACC_GLOBAL const int *given_columns,
                              C_ACC_GLOBAL const c_acc_int64 *given_links, C_ACC_GLOBAL int *rows,
                              C_ACC_GLOBAL int *columns, C_ACC_GLOBAL c_acc_int64 *links,
                              C_ACC_GLOBAL const int *row_sizes,
                              C_ACC_GLOBAL const int *column_sizes,
                              C_ACC_GLOBAL c_acc_int64 *lengths, int count) {
  const c_acc_int64 at = c_acc_global_index(0);
  if (at >= count) return;
  if (items) {
    rows[at] = given_rows[items[at]];
    columns[at] = given_columns[items[at]];
    links[at] = given_links[items[at]];
  }
  lengths[at] = row_sizes[rows[at]] * column_sizes[columns[at]];
}

/* Replaces each place by what the array has there. */
C_ACC_KERNEL void bsm_pick(C_ACC_GLOBAL const c_acc_int64 *array, C_ACC_GLOBAL c_acc_int64 *places,
                           int count) {
  const c_acc_int64 at = c_acc_global_index(0);
  if (at < count) places[at] = array[places[at]];
}

/* The level of a weight is its leading 32 bits, which ascend with it. It is above 0. */
typedef union {
  magnitude weight;
#if C_ACC_HAS_DOUBLE
  c_acc_int64 bits;
#else
  int bits;
#endif
} weight_bits;

enum { LEVEL_SHIFT = 8 * sizeof(weight_bits) - 32 };

/* The margin covers the lost bits, and a product that takes its norms in another way. */
C_ACC_FUNCTION int level_of(magnitude weight) {
  weight_bits both;
  both.weight = weight + weight / 1024;
  return both.bits >> LEVEL_SHIFT;
}

C_ACC_FUNCTION magnitude weight_at(int level) {
  weight_bits both;
  both.bits = (c_acc_int64)level << LEVEL_SHIFT;
  return both.weight;
}

/* Raises the mark of each block's line, which is its row or its column, to 1. With the norms of
 * whole rows of A, it raises it to the level of the block's weight instead. */
C_ACC_KERNEL void bsm_mark(C_ACC_GLOBAL const int *rows, C_ACC_GLOBAL const int *lines,
                           C_ACC_GLOBAL const magnitude *norms,
                           C_ACC_GLOBAL const c_acc_int64 *row_starts, C_ACC_GLOBAL int *marks,
                           magnitude alpha, int count) {
  const c_acc_int64 at = c_acc_global_index(0);
  if (at >= count || rows[at] < 0) return;
  int level = 1;
  if (norms) {
    const magnitude norm = norms[at] == norms[at] ? norms[at] : GREATEST_MAGNITUDE * 2;
    level = level_of(weight_in_a(norm, alpha, row_starts[rows[at] + 1] - row_starts[rows[at]]));
  }
  c_acc_atomic_max_int(&marks[lines[at]], level);
}

/* Lists the stored blocks that answer the requests, in this stage. Those of one rank begin at
 * request_starts[its key]. So many `lanes` share a request. It runs twice: without `rows`, each
 * thread counts its blocks into `starts`, and after the scan of that it writes them. Without
 * `norms`, every level is high enough. */
C_ACC_KERNEL void
bsm_select(C_ACC_GLOBAL const block_request *requests,
           C_ACC_GLOBAL const c_acc_int64 *request_starts,
           C_ACC_GLOBAL const c_acc_int64 *stored_starts, C_ACC_GLOBAL const int *stored_columns,
           C_ACC_GLOBAL const c_acc_int64 *stored_offsets, C_ACC_GLOBAL const magnitude *norms,
           C_ACC_GLOBAL const int *stripe_places, C_ACC_GLOBAL c_acc_int64 *starts,
           C_ACC_GLOBAL int *rows, C_ACC_GLOBAL int *columns, C_ACC_GLOBAL c_acc_int64 *links,
           routing plan, magnitude eps, int names_columns, int count, int lanes) {
  const c_acc_int64 thread = c_acc_global_index(0), index = thread / lanes;
  if (index >= count) return;
  const block_request request = requests[index];
  const int rank = rank_of_key(plan, range_at(request_starts, plan.ranks, index));
  const rank_team members = team_of_rank(plan, rank);
  const bool is_striped = members.size > 1 || plan.stages > 1;
  int first = stored_starts[request.row], end = stored_starts[request.row + 1];
  if (names_columns) {
    first = find_block(stored_starts, stored_columns, request.row, request.column_or_level);
    end = first + (first >= 0);
  }
  c_acc_int64 next = rows ? starts[thread] : 0;
  for (int block = first + thread % lanes; block < end; block += lanes) {
    if (norms && weight_at(request.column_or_level) * MAX(LEAST_MAGNITUDE, norms[block]) < eps)
      continue;
    const int column = stored_columns[block];
    const int place = is_striped && stripe_places ? stripe_places[column] : column;
    if (is_striped &&
        (member_for(plan, members, place) != rank || stage_for(plan, members, place) != plan.stage))
      continue;
    if (rows) {
      rows[next] = request.row;
      columns[next] = column;
      links[next] = stored_offsets[block];
    }
    ++next;
  }
  if (!rows) starts[thread] = next;
}

/* Gives each line its place among the ascending `lines`, or goes back from such a place. */
C_ACC_KERNEL void bsm_renumber(C_ACC_GLOBAL const int *from, C_ACC_GLOBAL int *to,
                               C_ACC_GLOBAL const c_acc_int64 *lines, int line_count, int goes_back,
                               int count) {
  const c_acc_int64 at = c_acc_global_index(0);
  if (at >= count) return;
  const int given = from[at];
  to[at] = given < 0 ? -1 : goes_back ? (int)lines[given] : range_at(lines, line_count, given);
}

/* Lets the blocks of a storage lie where those of a list do. */
C_ACC_KERNEL void bsm_place_offsets(C_ACC_GLOBAL const int *rows, C_ACC_GLOBAL const int *places,
                                    C_ACC_GLOBAL const c_acc_int64 *given_offsets,
                                    C_ACC_GLOBAL c_acc_int64 *offsets, int count) {
  const c_acc_int64 at = c_acc_global_index(0);
  if (at < count && rows[at] >= 0) offsets[places[at]] = given_offsets[at];
}
