/* The constants and records that the host and the kernels share. It is C for both.
 * docs/products.md explains the terms. */
#ifndef BSM_KERNELS_LAYOUT_H
#define BSM_KERNELS_LAYOUT_H

enum {
  GROUP_THREADS = 256,  /* of the kernels that give an item to a thread, or a block to a team */
  ROW_THREADS = 128,    /* of those that give a row, a band or a tile to a group */
  SCAN_ITEMS = 8,       /* that a thread of a scan takes at once */
  COORDINATES = 32,     /* that place a row when an order is found */
  NEIGHBOUR_THREADS = 8 /* that share a row when its nearest neighbour is found */
};

/* The first of each kind of fault in a client's index. */
enum input_fault { FAULT_ROW_START, FAULT_PLACE, FAULT_OFFSET, FAULT_UNSORTED, INPUT_FAULTS };

/* The values of c_bsm_symmetry. */
enum symmetry { SYMMETRY_NONE, SYMMETRY_PLAIN, SYMMETRY_HERMITIAN };

/* A packed block is cut into pieces, and a piece into quads of 4 x 4 elements, padded with zeros.
 * The elements of a quad, the quads of a piece and the pieces of a block are all column-major. Half
 * a warp reads exactly one quad whether it loads a fragment of A or of B, so the same copy serves
 * as both, and no load has a bank conflict. */
enum { QUAD_EDGE = 4, QUAD_ELEMENTS = 16 };

#define QUADS_OF(edge) (((edge) + QUAD_EDGE - 1) / QUAD_EDGE)

enum { BAND_MEMBERS = 16, BAND_SLOTS = 32, NO_MEMBER = BAND_MEMBERS };

/* The rows of one piece of a block row, or the columns of one piece of a block column. */
typedef struct {
  int block;      /* the block row or column; -1 if the band has fewer members */
  int edge;       /* its size */
  unsigned slots; /* a bit for each slot that the member fills */
  short start, extent;
} member;

/* The rows or columns of one fragment. */
typedef struct {
  short edge, start;    /* the size of the block, and the slot's first row or column in it */
  unsigned char member; /* or NO_MEMBER */
  unsigned char offset; /* the same start, within the member */
  unsigned char extent;
  unsigned char quads; /* of the member's extent */
} slot;

/* Neighbouring rows, or columns, that one group computes together. They are divided into strips, of
 * which each warp has one. A strip's slots begin at a multiple of SLOT_PITCH. */
typedef struct {
  member members[BAND_MEMBERS];
  slot slots[BAND_SLOTS];
} band;

#define SLOT_PITCH(fragments) ((fragments) <= 4 ? 4 : 8)

/* The part of C where a band of rows meets a band of columns. */
typedef struct {
  int row_band, column_band;
  int first_step, steps;
} c_tile;

/* What one block column of A, and so one block row of B, adds to a tile. */
typedef struct {
  int a_panel, b_panel;
  unsigned needed;      /* the members of A's panel in the low half, and those of B's in the high */
  unsigned short depth; /* the size of that block column */
  unsigned short quads; /* in the extents of all needed members */
} tile_step;

/* What is counted for each tile, and then scanned. */
enum tile_measure {
  TILE_IS_LIVE,
  TILE_BLOCKS,
  TILE_ELEMENTS,
  TILE_MULTIPLY_ADDS,
  TILE_COMPUTED_MULTIPLY_ADDS,
  TILE_INFINITIES, /* 1 if a block that it multiplies may hold an infinity or a NaN */
  TILE_MEASURES
};

/* How C's old blocks bear on which blocks are computed. */
enum old_blocks { OLD_IGNORED, OLD_ADDED, OLD_KEPT };

/* The bands from `first_band` to `end_band`, whose tiles are planned and computed together.
 *
 * A long k can be cut into slabs. Each band of rows is then planned once for each slab, under the
 * number band * slabs + slab, and each of those gives its own share of the band's blocks. */
typedef struct {
  int first_band, end_band;
  int tiles;
  int row_members, column_members; /* the most that a band has */
  int slabs;
} batch_shape;

/* A destination is -1, or tells a block of a batch: its offset in the low bits, and its number
 * above them. */
enum { OFFSET_BITS = 36, MOST_BATCH_BLOCKS = 1 << (63 - OFFSET_BITS) };

/* The room that a tile has for its destinations, which is a multiple of 128 bytes. */
#define DESTINATION_PITCH(shape) (((shape).row_members * (shape).column_members + 15) / 16 * 16)

/* The staged kernel's shared memory has this much room before the ring, for so many stages. */
#define STAGE_HEADER_BYTES (3 * 32 * 4)
#define RING_START(stages) (128 + (stages) * (16 + STAGE_HEADER_BYTES))

/* A fragment may reach past the end of its piece. That only spoils sums which are never stored, but
 * the packed operands must have the memory. */
enum { OVERREAD_ELEMENTS = 384 };

#endif
