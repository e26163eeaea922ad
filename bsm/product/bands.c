#include "bands.h"

#include "bsm/device/transfer.h"
#include "common/arithmetic.h"
#include "common/status.h"

#include <string.h>

enum { MAX_STRIPS = BAND_SLOTS / SLOT_PITCH(1) };

/* Fills one band after the other. Without `bands`, it only counts them. */
struct filler {
  struct banding *banding;
  band *bands;
  int32_t *piece_places;
  int members, used[MAX_STRIPS]; /* of the last band: its members, and each strip's fragments */
};

static int pieces_of(int32_t size, struct band_shape shape) {
  return MAX(1, DIVIDE_UP(size, shape.piece_edge));
}

static void open_band(struct filler *filler, bool continues_block) {
  const int index = filler->banding->count++;
  filler->members = 0;
  memset(filler->used, 0, sizeof filler->used);
  if (!filler->bands) return;
  filler->banding->continues_block[index] = continues_block;
  band *opened = &filler->bands[index];
  for (int m = 0; m < BAND_MEMBERS; ++m) opened->members[m] = (member){.block = -1};
  for (int s = 0; s < BAND_SLOTS; ++s) opened->slots[s] = (slot){.member = NO_MEMBER};
}

/* The first strip of the last band that has room, or -1. */
static int find_strip(const struct filler *filler, int fragments) {
  const struct band_shape shape = filler->banding->shape;
  if (!filler->banding->count || filler->members == BAND_MEMBERS) return -1;
  for (int strip = 0; strip < shape.strips; ++strip)
    if (filler->used[strip] + fragments <= shape.strip_fragments) return strip;
  return -1;
}

/* Returns the piece's place, as in banding.piece_places. */
static int32_t add_piece(struct filler *filler, member piece) {
  struct banding *banding = filler->banding;
  const struct band_shape shape = banding->shape;
  const int fragments = DIVIDE_UP(piece.extent, shape.fragment_edge);
  if (find_strip(filler, fragments) < 0) open_band(filler, piece.start > 0);
  const int strip = find_strip(filler, fragments), index = filler->members++;
  const int first = strip * SLOT_PITCH(shape.strip_fragments) + filler->used[strip];
  filler->used[strip] += fragments;
  banding->members = MAX(banding->members, filler->members);
  if (!filler->bands) return 0;

  band *last = &filler->bands[banding->count - 1];
  for (int f = 0, offset = 0; f < fragments; ++f, offset += shape.fragment_edge) {
    piece.slots |= 1u << (first + f);
    last->slots[first + f] = (slot){(short)piece.edge,
                                    (short)(piece.start + offset),
                                    (unsigned char)index,
                                    (unsigned char)offset,
                                    (unsigned char)MIN(shape.fragment_edge, piece.extent - offset),
                                    (unsigned char)QUADS_OF(piece.extent)};
  }
  last->members[index] = piece;
  return (banding->count - 1) * BAND_MEMBERS + index;
}

static void add_blocks(struct filler *filler, const struct order *order,
                       const int32_t *piece_starts) {
  const struct partition *partition = filler->banding->partition;
  const struct band_shape shape = filler->banding->shape;
  filler->banding->count = 0;
  for (int32_t turn = 0; turn < partition->count; ++turn) {
    const int32_t block = order ? order->sequence[turn] : turn, edge = partition->sizes[block];
    for (int p = 0; p < pieces_of(edge, shape); ++p) {
      const int start = p * shape.piece_edge;
      const int32_t place = add_piece(filler, (member){block, edge, 0, (short)start,
                                                       (short)MIN(shape.piece_edge, edge - start)});
      if (piece_starts) filler->piece_places[piece_starts[block] + p] = place;
    }
  }
}

/* The three arrays are written on the host, one after the other, and uploaded as one. */
static c_acc_status upload(struct call *call, const struct order *order, int64_t pieces,
                           struct banding *banding) {
  const struct partition *partition = banding->partition;
  const size_t bytes = (size_t)banding->count * sizeof(band) +
                       (size_t)(partition->count + 1 + pieces) * sizeof(int32_t);
  TRY(call_allocate(call, C_ACC_MEMORY_DEVICE, bytes, &banding->bands));
  banding->piece_starts = (int32_t *)(banding->bands + banding->count);
  banding->piece_places = banding->piece_starts + partition->count + 1;
  band *bands = malloc(bytes);
  if (!bands) return FAIL_NO_HOST_MEMORY();
  int32_t *piece_starts = (int32_t *)(bands + banding->count);
  piece_starts[0] = 0;
  for (int32_t block = 0; block < partition->count; ++block)
    piece_starts[block + 1] =
        piece_starts[block] + pieces_of(partition->sizes[block], banding->shape);
  add_blocks(&(struct filler){banding, bands, piece_starts + partition->count + 1, 0, {0}}, order,
             piece_starts);
  const c_acc_status status = transfer_in(call, banding->bands, bands, C_BSM_HOST, bytes);
  free(bands);
  return status;
}

static c_acc_status make(struct call *call, const struct partition *partition,
                         const struct order *order, struct band_shape shape,
                         struct banding **made) {
  int64_t pieces = 0;
  for (int32_t block = 0; block < partition->count; ++block)
    pieces += pieces_of(partition->sizes[block], shape);
  if (pieces > INT32_MAX / BAND_MEMBERS)
    return FAIL(C_ACC_ERROR_UNSUPPORTED,
                "a matrix with %lld rows or columns is too large to multiply",
                (long long)partition->total);
  struct banding counted = {.partition = partition,
                            .shape = shape,
                            .is_ordered = order != NULL,
                            .has_cut_blocks = pieces > partition->count};
  add_blocks(&(struct filler){.banding = &counted}, order, NULL);

  *made = malloc(sizeof **made + (size_t)counted.count * sizeof(bool));
  if (!*made) return FAIL_NO_HOST_MEMORY();
  **made = counted;
  const c_acc_status status = upload(call, order, pieces, *made);
  if (status != C_ACC_SUCCESS) free(*made);
  return status;
}

c_acc_status bands_get(struct call *call, struct matrix *matrix, const struct partition *partition,
                       const struct order *order, struct band_shape shape,
                       struct banding **banding) {
  for (*banding = matrix->bandings; *banding; *banding = (*banding)->next)
    if ((*banding)->partition == partition && (*banding)->is_ordered == (order != NULL) &&
        memcmp(&(*banding)->shape, &shape, sizeof shape) == 0)
      return C_ACC_SUCCESS;
  struct banding *made = NULL;
  TRY(make(call, partition, order, shape, &made));
  *banding = made;
  return C_ACC_SUCCESS;
}

void bands_put_back(struct call *call, struct matrix *matrix, struct banding *banding,
                    bool has_succeeded) {
  if (!banding || banding->is_kept) return;
  if (!has_succeeded) {
    free(banding);
    return;
  }
  call_keep(call, banding->bands);
  banding->is_kept = true;
  banding->next = matrix->bandings;
  while (!atomic_compare_exchange_weak(&matrix->bandings, &banding->next, banding)) continue;
}
