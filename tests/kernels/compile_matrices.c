/* Every kernel of libc_bsm, and the arithmetic in the tilings that typical block sizes lead to. */
#include "bsm/product/tiling.h"
#include "compile.h"

/* A file is compiled with all its kernels, and many cases lead to one variant. So the texts that
 * were compiled are remembered, in a list that ends with NULL. */
enum { MOST_TEXTS = KERNEL_COUNT * 2 };

static void compile_once(const char *architecture, enum kernel kernel,
                         struct kernel_variant variant, char **texts) {
  c_acc_kernel_source source;
  OK(kernel_source_of(kernel, &variant, &source));
  while (*texts && strcmp(*texts, source.text) != 0) ++texts;
  if (!*texts) OK(compile_source(architecture, &source));
  free(*texts);
  *texts = (char *)source.text;
}

static void free_texts(char **texts) {
  while (*texts) free(*texts++);
}

static void the_kernels_around_a_product_compile(void **state) {
  char *texts[MOST_TEXTS + 1] = {0};
  for (enum kernel kernel = 0; kernel < KERNEL_COUNT; ++kernel) {
    if (kernel == KERNEL_DIRECT || kernel == KERNEL_STAGED) continue;
    struct kernel_variant variant = {.type = C_SMM_DOUBLE, .wide_threads = 1024};
    compile_once(*state, kernel, variant, texts);
    variant.type = C_SMM_COMPLEX_FLOAT;
    compile_once(*state, kernel, variant, texts);
  }
  free_texts(texts);
}

/* A partition of many blocks, of two sizes in turn. It has only what a tiling depends on. */
static struct partition partition_of(int smallest, int largest) {
  const int few = DIVIDE_UP(smallest, 8), many = DIVIDE_UP(largest, 8);
  return (struct partition){.smallest = smallest,
                            .largest = largest,
                            .octets = (int64_t)1000 * (few + many),
                            .common_octets = few == many ? few : 1};
}

/* The cases differ in their layout on tensor cores. The first also compiles what a product falls
 * back to, and the last the variant for operands that are not finite. */
static void the_tilings_of_products_compile(void **state) {
  static const struct {
    c_smm_type type;
    int smallest, largest;
  } cases[] = {{C_SMM_DOUBLE, 23, 23},        {C_SMM_DOUBLE, 6, 6},          {C_SMM_FLOAT, 64, 64},
               {C_SMM_COMPLEX_DOUBLE, 5, 13}, {C_SMM_COMPLEX_FLOAT, 23, 23}, {C_SMM_DOUBLE, 5, 13},
               {C_SMM_DOUBLE, 5, 300}};
  struct target target = target_for(*state);
  if (target.has_tma) target.shared_bytes = TMA_SHARED_BYTES;
  char *texts[MOST_TEXTS + 1] = {0};
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    const struct partition sizes = partition_of(cases[i].smallest, cases[i].largest);
    struct tiling tilings[MAX_TILINGS];
    const int offered = tilings_choose(&target, cases[i].type,
                                       (struct block_sizes){&sizes, &sizes, &sizes}, tilings);
    assert_int_equal(tilings[0].tile, target.tile);
    if (i + 1 == COUNT_OF(cases)) tilings[0].has_finite_operands = false;
    for (int t = 0; t < (i ? 1 : offered); ++t)
      compile_once(*state, tiling_kernel(&tilings[t]),
                   (struct kernel_variant){.type = cases[i].type, .tiling = tilings[t]}, texts);
  }
  free_texts(texts);
}

int test_matrix_kernels(char *architecture) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_prestate(the_kernels_around_a_product_compile, architecture),
      cmocka_unit_test_prestate(the_tilings_of_products_compile, architecture)};
  return cmocka_run_group_tests_name(architecture, tests, NULL, NULL);
}
