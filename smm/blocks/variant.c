#include "variant.h"

#include "common/arithmetic.h"
#include "common/status.h"
#include "smm/base/kernel_source.h"

enum {
  USUAL_THREADS = 256,
  MOST_THREADS = 1024,
  THREAD_ELEMENTS = 8, /* that each thread loads at once */
  THREAD_BYTES = 128,  /* of a block, beyond which a transpose gets more threads */
  NORM_TEAM = 32
};

size_t transposed_block_bytes(const struct variant *variant) {
  return (size_t)(variant->rows | 1) * (size_t)variant->columns * (size_t)type_bytes(variant->type);
}

static struct group group_of(const struct variant *variant, const struct target *target) {
  const int most_threads = MIN(MOST_THREADS, target->group_threads);
  int threads = MIN(USUAL_THREADS, most_threads);
  if (variant->method == TRANSPOSE_IN_TILES) return (struct group){threads, 1};
  if (variant->method == NORMS_BY_WARPS)
    return (struct group){threads, MAX(1, threads / NORM_TEAM)};
  if (variant->method == NORMS_BY_GROUPS) return (struct group){most_threads, 1};

  /* Few large blocks fit on a compute unit, so each needs more threads to keep memory busy. */
  const size_t block_bytes = transposed_block_bytes(variant);
  while (2 * threads <= most_threads && block_bytes > THREAD_BYTES * (size_t)threads) threads *= 2;
  const size_t filling = (size_t)(THREAD_ELEMENTS * threads / (variant->rows * variant->columns));
  return (struct group){threads, (int)MAX(1, MIN(filling, target->shared_bytes / block_bytes))};
}

c_acc_status variant_source(const struct variant *variant, const struct target *target,
                            struct group *group, c_acc_kernel_source *source) {
  const bool finds_norms = variant->method == NORMS_BY_WARPS || variant->method == NORMS_BY_GROUPS;
  if (!type_is_single(variant->type) || (finds_norms && variant->norm_type == C_SMM_DOUBLE))
    TRY(target_require_double(target));
  *group = group_of(variant, target);
  *source = (c_acc_kernel_source){.size = sizeof *source, .flags = C_ACC_KERNEL_EARLY_START};
  struct constants constants;
  constants_start(&constants, variant->type, variant->has_wide_offsets, group->threads);

  if (finds_norms) {
    define(&constants, "TEAM", group->threads / group->blocks);
    define_word(&constants, "SUM", target->lacks_for_double ? "float" : "double");
    define_word(&constants, "NORM", type_name(variant->norm_type));
    source->entry = "smm_norms";
    return kernel_source_text(&constants, "norms.cl", &source->text);
  }
  if (variant->method == TRANSPOSE_IN_TILES) {
    define(&constants, "EDGE", TRANSPOSE_TILE_EDGE);
    source->entry = "smm_transpose_tiles";
    return kernel_source_text(&constants, "transpose_tiles.cl", &source->text);
  }
  define(&constants, "M", variant->rows);
  define(&constants, "N", variant->columns);
  define(&constants, "BLOCKS", group->blocks);
  source->entry = "smm_transpose";
  source->shared_bytes = (size_t)group->blocks * transposed_block_bytes(variant);
  return kernel_source_text(&constants, "transpose.cl", &source->text);
}
