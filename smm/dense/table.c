#include "table.h"

#include "common/try.h"

#include <stdlib.h>
#include <string.h>

static int by_falling_depth(const void *left, const void *right) {
  const int64_t one = ((const gemm_member *)left)->sizes.k,
                other = ((const gemm_member *)right)->sizes.k;
  return (one < other) - (one > other);
}

/* Tiles start in their order. With the deepest first, the short ones fill the gaps at the end. */
c_acc_status table_make(const struct call *call, const struct product *product, int tile_m,
                        int tile_n, struct table *table) {
  *table = (struct table){.launch = {product->strides, .slice_depth = INT64_MAX}};
  if (!product->members) {
    table->tiles = product->count * gemm_count_tiles(product->sizes, tile_m, tile_n);
    return C_ACC_SUCCESS;
  }
  const size_t count = (size_t)product->count,
               tiles = (size_t)product_totals(product, tile_m, tile_n).tiles;
  void *memory = NULL;
  table->bytes = count * sizeof *table->members + tiles * sizeof(int);
  TRY(c_acc_memory_allocate(C_ACC_MEMORY_PINNED, table->bytes, call->stream, &memory));
  table->members = memcpy(memory, product->members, count * sizeof *table->members);
  table->launch.table_members = product->count;
  qsort(table->members, count, sizeof *table->members, by_falling_depth);
  int *owners = (int *)(table->members + count);
  for (int i = 0; i < product->count; ++i) {
    gemm_member *member = &table->members[i];
    member->first_tile = table->tiles;
    table->tiles += gemm_count_tiles(member->sizes, tile_m, tile_n);
    for (int64_t tile = member->first_tile; tile < table->tiles; ++tile) owners[tile] = i;
  }
  return C_ACC_SUCCESS;
}

c_acc_status table_free(const struct call *call, const struct table *table, c_acc_status status) {
  TRY(c_acc_memory_free(table->members, call->stream));
  return status;
}
