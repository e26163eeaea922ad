/* The arithmetic on sm_90. A group stays on its compute unit and draws tiles from a counter. Its
 * producer warps copy the pieces of each step into shared memory once, and all consumer warps that
 * need a piece read it there. That takes about a third of the loads from L2 that bsm_direct makes.
 * Consumers never wait for each other, so one that has nothing to do in a step runs ahead.
 *
 * strip.h and ring.h say what the host defines. It also defines GROUPS, on a compute unit, and
 * STATIC_SHARED_BYTES if the kernel is to declare its shared memory itself. */
#define OPERAND C_ACC_LOCAL
typedef int operand_place;
#include "ring.h"
#include "strip.h"

/* A command is a warp's mask and the depth in quads, or one of the flags. */
enum { COMMAND_QUADS_SHIFT = 25, COMMAND_STORE = 1 << 29, COMMAND_STOP = 1 << 30 };

/* A row's place has the height of its piece, in quads, above the byte offset. */
enum { PLACE_QUADS_SHIFT = 24 };

/* The last stage of a tile brings what store_sums needs. Its header has the stage's start as the
 * first row place. */
typedef struct {
  slot rows[BAND_SLOTS], columns[BAND_SLOTS];
  c_acc_int64 destinations[BAND_MEMBERS * BAND_MEMBERS];
} store_stage;

enum { QUAD_BITS = 4 };

/* What a producer's lane does in a tile. The low half of the warp copies for the row members, and
 * the high half for the column members. Each lane also writes the place of one row slot and one
 * column slot, and the command of one consumer. */
typedef struct {
  member own;
  C_ACC_GLOBAL const unsigned *sources; /* of this member, in the first panel */
  C_ACC_GLOBAL const element *packed;
  int members; /* in a panel */
  slot row, column;
  unsigned earlier[QUAD_BITS]; /* for each bit of a member's quads, the lower lanes that have it */
  int consumer_members[ROWS], consumer_column;
  unsigned consumer_gaps; /* the products of its slots that no member fills */
  /* A fragment is two quads wide, so it reaches past a piece with an odd number. A stage then has
   * room for one more, or its last piece would be read into the next stage while that is filled. */
  int spare_quads;
} lane_duties;

/* Of the needed members on lower lanes. Counting bits is faster than a scan by shuffles. */
C_ACC_FUNCTION int quads_before(const lane_duties *duties, unsigned needed) {
  int quads = 0;
  UNROLL
  for (int bit = 0; bit < QUAD_BITS; ++bit)
    quads += c_acc_popcount(needed & duties->earlier[bit]) << bit;
  return quads;
}

C_ACC_FUNCTION unsigned gaps_of(C_ACC_GLOBAL const slot *rows, C_ACC_GLOBAL const slot *columns) {
  unsigned gaps = 0;
  UNROLL
  for (int i = 0; i < ROWS; ++i) gaps |= rows[i].member == NO_MEMBER ? ROW_MASK << i * COLUMNS : 0;
  UNROLL
  for (int j = 0; j < COLUMNS; ++j) gaps |= columns[j].member == NO_MEMBER ? COLUMN_MASK << j : 0;
  return WHOLE_STRIPS ? 0 : gaps;
}

/* Fills the newest stage with the pieces at `k` of a step. */
C_ACC_FUNCTION void produce_pieces(const ring_writer *writer, const lane_duties *duties,
                                   tile_step step, C_ACC_GLOBAL const unsigned *row_masks, int k) {
  const int lane = writer->lane, quads = depth_quads(step.depth, k);
  const bool is_row = lane < BAND_MEMBERS, is_needed = step.needed >> lane & 1;
  const c_acc_int64 panel = is_row ? step.a_panel : step.b_panel;
  const c_acc_int64 source = is_needed ? duties->sources[panel * duties->members] : 0;
  const unsigned columns = is_needed && is_row ? row_masks[lane] : 0;

  const int bytes = is_needed ? QUADS_OF(duties->own.extent) * quads * QUAD_BYTES : 0;
  const int offset = quads_before(duties, step.needed) * quads * QUAD_BYTES;
  const int start = writer->start + offset;
  /* A slot with NO_MEMBER reads the stage's first piece, which keeps it within the stage. */
  const int row_start = c_acc_warp_shuffle_int(start, duties->row.member % BAND_MEMBERS);
  const int column_start = c_acc_warp_shuffle_int(start, BAND_MEMBERS + duties->column.member);
  C_ACC_LOCAL stage_header *const header = ring_await_room(writer);
  header->row_places[lane] = (row_start + fragment_of_a(duties->row) * QUAD_BYTES) |
                             (ROW_QUADS ? 0 : duties->row.quads << PLACE_QUADS_SHIFT);
  header->column_places[lane] = column_start + fragment_of_b(duties->column, quads) * QUAD_BYTES;

  unsigned mask = 0; /* NO_MEMBER is a lane of the high half, which has no columns */
  UNROLL
  for (int i = 0; i < ROWS; ++i) {
    const unsigned slots = c_acc_warp_shuffle_int(columns, duties->consumer_members[i]);
    mask |= (slots >> duties->consumer_column & ROW_MASK) << i * COLUMNS;
  }
  /* Sums in the gaps are never stored, and a few more products cost less than any mask. */
  if ((mask | duties->consumer_gaps) == FULL_MASK && 2 * c_acc_popcount(mask) > ROWS * COLUMNS)
    mask = FULL_MASK;
  header->commands[lane] = mask ? mask | quads << COMMAND_QUADS_SHIFT : 0;
  const int piece =
      is_row ? piece_of_a(duties->own, step.depth, k) : piece_of_b(duties->own, step.depth, k);
  ring_publish(writer, offset, duties->packed + (source + piece) * QUAD_ELEMENTS, bytes);
}

/* Each lane loads one of the next steps, and the warp goes through those that have products. */
C_ACC_FUNCTION void produce_steps(ring_writer *writer, const lane_duties *duties,
                                  C_ACC_GLOBAL const tile_step *steps,
                                  C_ACC_GLOBAL const unsigned *masks, int count, int row_members) {
  for (int first = 0; first < count; first += LANES) {
    const tile_step loaded = steps[MIN(first + writer->lane, count - 1)];
    unsigned left = c_acc_warp_vote(first + writer->lane < count && loaded.needed);
    for (; left; left &= left - 1) {
      const int from = c_acc_trailing_zeros(left);
      const int size = c_acc_warp_shuffle_int(loaded.depth | loaded.quads << 16, from);
      const int depth = size & 0xffff, quads = size >> 16, room = quads + duties->spare_quads;
      FOR_EACH_PIECE(k, depth) {
        if (!ring_append(writer, room * depth_quads(depth, k) * QUAD_BYTES)) continue;
        const tile_step step = {c_acc_warp_shuffle_int(loaded.a_panel, from),
                                c_acc_warp_shuffle_int(loaded.b_panel, from),
                                (unsigned)c_acc_warp_shuffle_int(loaded.needed, from),
                                (unsigned short)depth, (unsigned short)quads};
        produce_pieces(writer, duties, step, masks + (c_acc_int64)(first + from) * row_members, k);
      }
    }
  }
}

C_ACC_FUNCTION void produce_store(ring_writer *writer, C_ACC_GLOBAL const band *rows,
                                  C_ACC_GLOBAL const band *columns,
                                  C_ACC_GLOBAL const c_acc_int64 *destinations, int count) {
  const int lane = writer->lane, slot_bytes = sizeof rows->slots;
  const int bytes = count * sizeof *destinations;
  if (!ring_append(writer, 2 * slot_bytes + bytes)) return;
  C_ACC_LOCAL stage_header *const header = ring_await_room(writer);
  header->commands[lane] = COMMAND_STORE;
  header->row_places[lane] = writer->start;
  C_ACC_GLOBAL const void *const slots = lane == 0 ? rows->slots : columns->slots;
  ring_publish(writer, lane * slot_bytes,
               lane < 2 ? slots : (C_ACC_GLOBAL const void *)destinations,
               lane < 2    ? slot_bytes
               : lane == 2 ? bytes
                           : 0);
}

/* The groups start with the first tiles, and *next_tile counts those that were drawn since. */
C_ACC_FUNCTION int draw_tile(const ring_writer *writer, C_ACC_GLOBAL int *next_tile, int round) {
  C_ACC_LOCAL int *const drawn = &writer->memory->drawn[round % 2];
  if (writer->producer == 0 && writer->lane == 0) *drawn = c_acc_atomic_add_int(next_tile, 1);
  partial_barrier(PRODUCERS * LANES);
  return c_acc_group_count(0) + *drawn;
}

/* Multiplies the stages from *stage on, up to one with another command, which it returns. */
C_ACC_FUNCTION unsigned consume_steps(sums *piece, C_ACC_LOCAL ring_memory *memory, unsigned *stage,
                                      int warp, int lane) {
  const strips own = strips_of(warp);
  for (;; ring_release(memory, (*stage)++)) {
    C_ACC_LOCAL const stage_header *const header = ring_read(memory, *stage);
    const unsigned command = header->commands[warp];
    if (!command) continue;
    if (command >= COMMAND_STORE) return command;
    fragment_places at;
    UNROLL
    for (int i = 0; i < ROWS; ++i) {
      const unsigned place = header->row_places[own.row + i];
      at.a[i] = ROW_QUADS ? place : place % (1 << PLACE_QUADS_SHIFT);
      at.a_quads[i] = place >> PLACE_QUADS_SHIFT;
    }
    UNROLL
    for (int j = 0; j < COLUMNS; ++j) at.b[j] = header->column_places[own.column + j];
    multiply_pieces(piece, ring_data(memory), ring_data(memory), at,
                    DEPTH_QUADS ? DEPTH_QUADS : command >> COMMAND_QUADS_SHIFT, command & FULL_MASK,
                    lane);
  }
}

C_ACC_FUNCTION void consume(C_ACC_LOCAL ring_memory *memory, result c, int warp, int lane) {
  const strips own = strips_of(warp);
  for (unsigned stage = 0;; ring_release(memory, stage++)) {
    sums piece;
    sums_clear(&piece);
    if (consume_steps(&piece, memory, &stage, warp, lane) == COMMAND_STOP) return;
    C_ACC_LOCAL const stage_header *const header = &memory->headers[stage % STAGES];
    C_ACC_LOCAL const store_stage *const store =
        (C_ACC_LOCAL const store_stage *)(ring_data(memory) + header->row_places[0]);
    const tile_targets targets = {store->rows + own.row, store->columns + own.column,
                                  store->destinations};
    store_sums(&piece, c, targets, lane);
  }
}

C_ACC_KERNEL void C_ACC_BOUNDS((WARPS + PRODUCERS) * LANES, GROUPS)
    bsm_staged(C_ACC_GLOBAL const band *row_bands, C_ACC_GLOBAL const band *column_bands,
               C_ACC_GLOBAL const c_tile *tiles, C_ACC_GLOBAL const c_acc_int64 *destinations,
               C_ACC_GLOBAL const tile_step *steps, C_ACC_GLOBAL const unsigned *masks,
               C_ACC_GLOBAL const unsigned *a_sources, C_ACC_GLOBAL const unsigned *b_sources,
               C_ACC_GLOBAL const element *a, C_ACC_GLOBAL const element *b,
               C_ACC_GLOBAL element *c, C_ACC_GLOBAL int *c_rows, C_ACC_GLOBAL int *next_tile,
               element alpha, magnitude least_squares, batch_shape batch, int tile_count) {
#if STATIC_SHARED_BYTES
  C_ACC_SHARED c_acc_uint64 shared[STATIC_SHARED_BYTES / 8] __attribute__((aligned(128)));
#else
  C_ACC_SHARED_BUFFER(c_acc_uint64, shared);
#endif
  C_ACC_LOCAL ring_memory *const memory = (C_ACC_LOCAL ring_memory *)shared;
  const int lane = c_acc_thread_index(0) % LANES;
  /* By the shuffle, the compiler knows that a branch on the warp is the same for all its lanes. */
  const int warp = c_acc_warp_shuffle_int(c_acc_thread_index(0) / LANES, 0);
  ring_setup(memory, WARPS);
  if (warp < WARPS) {
    const result to = {c, c_rows, alpha, least_squares, batch.column_members};
    consume(memory, to, warp, lane);
    return;
  }

  ring_writer writer = ring_writer_of(memory, warp - WARPS, lane);
  const strips consumer = strips_of(lane % WARPS);
  const bool is_row = lane < BAND_MEMBERS;
  lane_duties duties;
  duties.sources = (is_row ? a_sources : b_sources) + lane % BAND_MEMBERS;
  duties.packed = is_row ? a : b;
  duties.members = is_row ? batch.row_members : batch.column_members;
  duties.consumer_column = consumer.column;
  for (int index = c_acc_group_index(0), round = 0; index < tile_count;
       index = draw_tile(&writer, next_tile, round++)) {
    const c_tile tile = tiles[index];
    C_ACC_GLOBAL const band *const rows = &row_bands[tile.row_band];
    C_ACC_GLOBAL const band *const columns = &column_bands[tile.column_band];
    duties.own = (is_row ? rows : columns)->members[lane % BAND_MEMBERS];
    UNROLL
    for (int bit = 0; bit < QUAD_BITS; ++bit)
      duties.earlier[bit] =
          c_acc_warp_vote(QUADS_OF(duties.own.extent) >> bit & 1) & ((1u << lane) - 1);
    duties.spare_quads = c_acc_warp_vote(!is_row && QUADS_OF(duties.own.extent) % 2) != 0;
    duties.row = rows->slots[lane];
    duties.column = columns->slots[lane];
    UNROLL
    for (int i = 0; i < ROWS; ++i)
      duties.consumer_members[i] = rows->slots[consumer.row + i].member;
    duties.consumer_gaps = gaps_of(rows->slots + consumer.row, columns->slots + consumer.column);
    produce_steps(&writer, &duties, steps + tile.first_step,
                  masks + (c_acc_int64)tile.first_step * batch.row_members, tile.steps,
                  batch.row_members);
    produce_store(&writer, rows, columns,
                  destinations + (c_acc_int64)index * DESTINATION_PITCH(batch),
                  DESTINATION_PITCH(batch));
  }
  if (!ring_append(&writer, 0)) return;
  ring_await_room(&writer)->commands[lane] = COMMAND_STOP;
  ring_publish(&writer, 0, a, 0);
}
