#include "free_blocks.h"

#include "common/arithmetic.h"

enum {
  SMALLEST_BLOCK = 256,   /* and the alignment of all blocks within a segment */
  LARGEST_STEP = 2 << 20, /* caps what rounding can waste on a large block */
  BLOCKS_TRIED = 16       /* caps each walk over a list, and the questions to the device */
};

struct search {
  const struct need *need;
  int polls_left;
};

static int doublings(size_t bytes) { return 63 - __builtin_clzll(bytes); }

static size_t bin_width(size_t bytes) {
  return ((size_t)1 << doublings(bytes)) / BINS_PER_DOUBLING;
}

size_t capacity_for(size_t bytes) {
  if (bytes <= SMALLEST_BLOCK) return SMALLEST_BLOCK;
  const size_t step = MAX(SMALLEST_BLOCK, MIN(bin_width(bytes), LARGEST_STEP));
  return DIVIDE_UP(bytes, step) * step;
}

static int bin_of(size_t capacity) {
  const int power = doublings(capacity);
  return power * BINS_PER_DOUBLING + (int)(capacity / bin_width(capacity) % BINS_PER_DOUBLING);
}

void free_blocks_init(struct free_blocks *blocks) {
  blocks->bytes = 0;
  for (int i = 0; i < BIN_COUNT; ++i) list_init(&blocks->bins[i]);
  list_init(&blocks->unmerged);
}

static bool is_free(const struct block *block) { return block && block->is_free; }

void free_blocks_add(struct free_blocks *blocks, struct block *block) {
  block->is_free = true;
  blocks->bytes += block_capacity(block);
  list_append(&blocks->bins[bin_of(block_capacity(block))], &block->in_bin);
  if (is_free(block_below(block)) || is_free(block_above(block)))
    list_append(&blocks->unmerged, &block->in_unmerged);
  else
    list_init(&block->in_unmerged);
}

void free_blocks_remove(struct free_blocks *blocks, struct block *block) {
  block->is_free = false;
  blocks->bytes -= block_capacity(block);
  list_remove(&block->in_bin);
  list_remove(&block->in_unmerged);
}

static bool is_reusable(const struct block *block, struct search *search) {
  if (!is_free(block)) return false;
  if (fence_has_passed(&block->fence, search->need->ordered_by)) return true;
  if (!search->polls_left) return false;
  --search->polls_left;
  fence_poll(&block->fence);
  return fence_has_passed(&block->fence, search->need->ordered_by);
}

/* Both blocks are reusable, so only work on `ordered_by` can be pending. A fence that has passed
 * may seem not to have for a moment, while another thread gives one of its streams new work. */
static void merge_below(struct free_blocks *blocks, struct block *upper,
                        struct stream *ordered_by) {
  struct block *lower = block_below(upper);
  free_blocks_remove(blocks, lower);
  free_blocks_remove(blocks, upper);
  if (ordered_by && !fence_has_passed(&lower->fence, NULL)) {
    fence_clear(&upper->fence);
    fence_place(&upper->fence, ordered_by);
  }
  block_merge_below(upper);
  free_blocks_add(blocks, upper);
}

static void merge_neighbours(struct free_blocks *blocks, struct search *search) {
  struct stream *ordered_by = search->need->ordered_by;
  for (int misses = 0; misses < BLOCKS_TRIED && !list_is_empty(&blocks->unmerged);) {
    struct block *block = LIST_ITEM(blocks->unmerged.next, struct block, in_unmerged);
    const bool may_merge = is_reusable(block, search);
    if (may_merge && is_reusable(block_below(block), search)) {
      merge_below(blocks, block, ordered_by);
    } else if (may_merge && is_reusable(block_above(block), search)) {
      merge_below(blocks, block_above(block), ordered_by);
    } else {
      list_remove(&block->in_unmerged);
      list_init(&block->in_unmerged);
      if (!is_free(block_below(block)) && !is_free(block_above(block))) continue;
      list_append(&blocks->unmerged, &block->in_unmerged);
      ++misses;
    }
  }
}

/* By the counters, the newest block is the likeliest to be of the asking stream. If the device is
 * asked, the oldest is the likeliest to be done. */
static struct block *search_bin(const struct link *bin, struct search *search) {
  const bool starts_old = search->polls_left > 0;
  struct link *at = starts_old ? bin->next : bin->previous;
  for (int tried = 0; at != bin && tried < BLOCKS_TRIED; ++tried) {
    struct block *block = LIST_ITEM(at, struct block, in_bin);
    if (block_capacity(block) >= search->need->capacity &&
        block->segment->bytes <= search->need->largest_segment && is_reusable(block, search))
      return block;
    at = starts_old ? at->next : at->previous;
  }
  return NULL;
}

static struct block *search_all(struct free_blocks *blocks, struct search search) {
  merge_neighbours(blocks, &search);
  struct block *found = NULL;
  const int last = bin_of(search.need->largest_segment);
  for (int bin = bin_of(search.need->capacity); !found && bin <= last; ++bin)
    found = search_bin(&blocks->bins[bin], &search);
  return found;
}

struct block *free_blocks_find(struct free_blocks *blocks, const struct need *need) {
  struct search by_counters = {need, 0};
  struct block *found = search_bin(&blocks->bins[bin_of(need->capacity)], &by_counters);
  if (!found) found = search_all(blocks, by_counters);
  return found ? found : search_all(blocks, (struct search){need, BLOCKS_TRIED});
}

struct segment *free_blocks_idle_segment(const struct free_blocks *blocks, size_t least,
                                         size_t below, bool must_be_done) {
  for (int bin = bin_of(below); bin >= bin_of(least); --bin) {
    struct link *at = blocks->bins[bin].next;
    for (int tried = 0; at != &blocks->bins[bin] && tried < BLOCKS_TRIED; at = at->next, ++tried) {
      const struct block *block = LIST_ITEM(at, struct block, in_bin);
      const size_t bytes = block_capacity(block);
      if (bytes != block->segment->bytes || bytes < least || bytes >= below) continue;
      if (must_be_done) fence_poll(&block->fence);
      if (!must_be_done || fence_has_passed(&block->fence, NULL)) return block->segment;
    }
  }
  return NULL;
}

struct bin_usage free_blocks_usage(const struct free_blocks *blocks, int bin) {
  struct bin_usage usage = {0};
  for (struct link *at = blocks->bins[bin].next; at != &blocks->bins[bin]; at = at->next) {
    const size_t capacity = block_capacity(LIST_ITEM(at, struct block, in_bin));
    ++usage.count;
    usage.bytes += capacity;
    usage.largest = MAX(usage.largest, capacity);
  }
  return usage;
}
