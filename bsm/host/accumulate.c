#include "accumulate.h"

#include "common/arithmetic.h"
#include "vectorised.h"

#include <string.h>

enum {
  CHUNK_BYTES = 256 << 10, /* of operands; a chunk ends with the pair that exceeds this */
  MOST_PREFETCHED_BYTES = 2 * CHUNK_BYTES,
  KERNEL_DEPTH = 128 /* of the terms in one call, so that a patch's part of A stays in L1 */
};

/* Gives slots to the first pairs, and marks each block's. Returns how many pairs it took. */
VECTORISED static int64_t fill_slots(const struct job *job, struct pairs pairs,
                                     uint64_t (*slots)[LANES], struct chunk *chunk) {
  const struct factors *factors = &job->factors;
  const double threshold = factors->threshold;
  const int64_t most_elements = CHUNK_BYTES / type_bytes(job->product->type);
  int64_t taken = 0, elements = 0;
  int slot = 0, depth = 0;
  uint32_t rows = 0, columns = 0;
  for (; taken < pairs.count && slot < SLOTS && elements < most_elements; ++taken) {
    const struct pair pair = item_pair(job, pairs.items[taken]);
    if (!pair.a->depth) continue;
    alignas(64) double b_weights[LANES];
    columns |= spread_weights(job, pair.b, b_weights);
    for (int32_t at = pair.b->first; at < pair.b[1].first; ++at)
      chunk->b[factors->b.entries[at].lane][slot] =
          factor_block(&factors->b, factors->b.entries[at]);
    const uint64_t bit = (uint64_t)1 << slot;
    for (int32_t at = pair.a->first; at < pair.a[1].first; ++at) {
      const struct entry a = factors->a.entries[at];
      uint64_t *row = slots[a.lane];
      rows |= 1U << a.lane;
      chunk->a[a.lane][slot] = factor_block(&factors->a, a);
#pragma omp simd
      for (int j = 0; j < LANES; ++j) row[j] |= a.weight * b_weights[j] < threshold ? 0 : bit;
    }
    elements += (int64_t)(pair.a->extent + pair.b->extent) * pair.a->depth;
    depth += chunk->depths[slot++] = pair.a->depth;
  }
  chunk->mean_depth = (double)depth / MAX(1, slot);
  chunk->rows = rows;
  chunk->columns = columns;
  return taken;
}

/* Lists the blocks of one line that are `used`. Each has `bytes` for each step of k. */
static void add_spans(const char *const *blocks, uint64_t used, int64_t bytes,
                      struct chunk *chunk) {
  for (; used && chunk->span_count < MOST_SPANS; used &= used - 1) {
    const int slot = __builtin_ctzll(used);
    const int64_t length =
        MIN(bytes * chunk->depths[slot], MOST_PREFETCHED_BYTES - chunk->span_bytes);
    const uintptr_t start = (uintptr_t)blocks[slot], line = CACHE_LINE;
    chunk->spans[chunk->span_count++] =
        (struct span){start / line * line, DIVIDE_UP(start + (uintptr_t)length, line) * line, 0};
    chunk->span_bytes += length;
  }
}

/* Makes a chunk of the first pairs, and takes them off the list. */
VECTORISED static void take_chunk(const struct job *job, const struct tile *tile,
                                  struct pairs *pairs, uint64_t (*slots)[LANES],
                                  struct chunk *chunk) {
  chunk->visit_count = chunk->span_count = 0;
  chunk->span_bytes = 0;
  if (!pairs->count) return;
  const int64_t taken = fill_slots(job, *pairs, slots, chunk);
  *pairs = (struct pairs){pairs->items + taken, pairs->count - taken};
  uint64_t used_a[LANES] = {0}, used_b[LANES] = {0};
  int visits = 0;
  for (const struct cell *cell = tile->cells; cell < tile->cells + tile->cell_count; ++cell) {
    const uint64_t own = slots[cell->i][cell->j];
    chunk->visits[visits] = (struct visit){cell, own};
    visits += own != 0;
    used_a[cell->i] |= own;
    used_b[cell->j] |= own;
  }
  chunk->visit_count = visits;
  const int64_t element = type_bytes(job->product->type);
  for (uint32_t left = chunk->columns; left; left &= left - 1) {
    const int j = __builtin_ctz(left);
    add_spans(chunk->b[j], used_b[j], tile->columns.sizes[j] * element, chunk);
  }
  for (uint32_t left = chunk->rows; left; left &= left - 1) {
    const int i = __builtin_ctz(left);
    add_spans(chunk->a[i], used_a[i], tile->rows.sizes[i] * element, chunk);
    memset(slots[i], 0, sizeof *slots);
  }
}

/* Roughly, the steps of k that the kernel takes. It is vectorised for the sake of the bit count. */
VECTORISED static double count_steps(const struct job *job, const struct tile *tile,
                                     const struct chunk *chunk) {
  if (!chunk->visit_count) return 0;
  const c_smm_type type = job->product->type;
  int row_patches[LANES], column_patches[LANES];
  for (uint32_t left = chunk->rows; left; left &= left - 1) {
    const int i = __builtin_ctz(left);
    row_patches[i] = DIVIDE_UP(tile->rows.sizes[i] * type_bytes(type), job->kernel.patch_bytes);
  }
  for (uint32_t left = chunk->columns; left; left &= left - 1) {
    const int j = __builtin_ctz(left);
    column_patches[j] = DIVIDE_UP(tile->columns.sizes[j], job->kernel.patch_columns);
  }
  int64_t patches = 0;
  for (const struct visit *visit = chunk->visits; visit < chunk->visits + chunk->visit_count;
       ++visit)
    patches += (int64_t)__builtin_popcountll(visit->slots) * row_patches[visit->cell->i] *
               column_patches[visit->cell->j];
  return (double)patches * type_parts(type) * chunk->mean_depth;
}

/* Spreads the prefetches over most of so many steps, since a burst would stall the core. */
static struct span *pace_spans(struct chunk *chunk, double steps) {
  const double step =
      1 + 1.25 * (double)(chunk->span_bytes + chunk->span_count * CACHE_LINE) / (1 + steps);
  for (int at = 0; at < chunk->span_count; ++at)
    chunk->spans[at].step = (uintptr_t)MIN(step, CACHE_LINE);
  chunk->spans[chunk->span_count] = (struct span){(uintptr_t)chunk, UINTPTR_MAX, 0};
  return chunk->spans;
}

static void prefetch_rest(const struct span *span) {
  for (; span->step; ++span)
    for (uintptr_t at = span->start; at < span->end; at += CACHE_LINE)
      __builtin_prefetch((const char *)at, 0, 2);
}

/* Adds one block's products with one part of B, real or imaginary. */
static inline void add_products(const struct job *job, const struct tile *tile,
                                const struct chunk *chunk, struct visit visit, struct window window,
                                int part, struct term *terms, char *sums, struct sum *sum) {
  const c_smm_type type = job->product->type;
  const ptrdiff_t real = type_real_bytes(type), element = type_bytes(type);
  const int i = visit.cell->i, j = visit.cell->j, m = tile->rows.sizes[i],
            n = tile->columns.sizes[j];
  const ptrdiff_t column = part * n + window.column;
  sum->height = MIN(window.rows, m - window.row) * type_parts(type);
  sum->width = MIN(window.columns, n - window.column);
  sum->stride = m * type_parts(type);
  sum->sums = sums + visit.cell->offset + (window.row + column * m) * element;
  int count = 0, depth = 0;
  for (uint64_t slots = visit.slots; slots; slots &= slots - 1) {
    const int slot = __builtin_ctzll(slots), k = chunk->depths[slot];
    struct term term = {chunk->a[i][slot] + window.row * element,
                        chunk->b[j][slot] + column * k * real, k, k};
    for (int left = k; left > 0; left -= term.depth) {
      term.depth = left > KERNEL_DEPTH + KERNEL_DEPTH / 2 ? KERNEL_DEPTH : left;
      if (count && depth + term.depth > KERNEL_DEPTH) {
        sum->count = count;
        job->kernel.add(sum);
        count = depth = 0;
      }
      terms[count++] = term;
      depth += term.depth;
      term.a += term.depth * element * m;
      term.b += term.depth * real;
    }
  }
  sum->count = count;
  job->kernel.add(sum);
}

void accumulate(const struct job *job, const struct tile *tile, struct pairs pairs,
                struct window window, struct accumulator *scratch, char *sums) {
  if (!tile->computed_flops) return;
  const bool prefetches = window.rows == C_SMM_MAX_EDGE && window.columns == C_SMM_MAX_EDGE;
  struct chunk *chunk = &scratch->chunks[0], *next = &scratch->chunks[1];
  struct sum sum = {.terms = scratch->terms};
  chunk->visit_count = 0;
  for (bool is_last = false; !is_last;) {
    is_last = !pairs.count;
    take_chunk(job, tile, &pairs, scratch->slots, next);
    if (!prefetches) next->span_count = 0;
    sum.coming = pace_spans(next, count_steps(job, tile, chunk));
    for (int at = 0; at < chunk->visit_count; ++at)
      for (int part = 0; part < type_parts(job->product->type); ++part)
        add_products(job, tile, chunk, chunk->visits[at], window, part, scratch->terms, sums, &sum);
    prefetch_rest(sum.coming);
    struct chunk *done = chunk;
    chunk = next;
    next = done;
  }
}
