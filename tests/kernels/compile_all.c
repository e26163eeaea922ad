/* compile_for_VENDOR ARCHITECTURE...: compiles every kernel family, the heuristic's plans, and the
 * kernels of libc_bsm, with the plugin's own prelude and compiler. That needs no device. */
#include "../plans.h"
#include "../support.h"
#include "common/kernel_text.h"
#include "compile.h"
#include "smm/blocks/variant.h"
#include "smm/dense/tiling.h"
#include "smm/planning/heuristic.h"
#include "smm/planning/source.h"
#include "smm/tuning/table_text.h"
#include "smm/vectors/source.h"

#include <stdio.h>

extern const char embedded_h100_csv[], embedded_primitives_cl[];

static void compile_and_free(const char *architecture, const c_acc_kernel_source *source) {
  OK(compile_source(architecture, source));
  free((char *)source->text);
}

static c_acc_status compile_plan(const char *architecture, const struct problem *problem,
                                 const struct plan *plan) {
  const struct target target = target_for(architecture);
  struct geometry geometry;
  c_acc_kernel_source source;
  TRY(geometry_of(plan, problem, &target, &geometry));
  OK(source_of(plan, problem, &target, &geometry, &source));
  compile_and_free(architecture, &source);
  return C_ACC_SUCCESS;
}

static void the_primitives_compile(void **state) {
  OK(compile_text(*state, embedded_primitives_cl));
}

/* Other libraries rely on this. */
static void a_warp_multiplies_without_the_headers_of_stacks(void **state) {
  extern const struct kernel_file smm_kernel_files[];
  char text[1024], *resolved = NULL;
  snprintf(text, sizeof text,
           "#define REAL double\n#define REAL_BYTES 8\n#define PARTS 2\n"
           "#define TILE %d\n#define ROWS 3\n#define COLUMNS 3\n"
           "#include \"smm/kernels/warp.h\"\n"
           "C_ACC_KERNEL void multiply(const fragments *step, sums *piece) {\n"
           "  sums_add_product(piece, step, WARP_M, WARP_N, 0);\n}\n",
           target_for(*state).tile);
  OK(kernel_text_resolve(text, smm_kernel_files, &resolved));
  OK(compile_text(*state, resolved));
  free(resolved);
}

static void each_family_compiles(void **state) {
  const c_acc_device_info device = device_of(*state);
  for (const struct planned *at = plans; at < plans + COUNT_OF(plans); ++at) {
    struct plan plan;
    OK(plan_parse(at->plan, &plan));
    const struct problem problem = {at->m,    at->n,      at->k,
                                    at->type, at->layout, .format = at->format};
    assert_int_equal(compile_plan(*state, &problem, &plan) == C_ACC_SUCCESS,
                     device_suits(&device, at->plan));
  }
}

static void the_heuristics_plans_compile(void **state) {
  static const struct problem problems[] = {
      {5, 5, 5, .layout = C_SMM_B_TRANSPOSED},
      {23, 23, 23, .format = C_SMM_UNIFORM_64},
      {78, 78, 78, .layout = C_SMM_B_TRANSPOSED},
      {32, 32, 0, C_SMM_COMPLEX_DOUBLE, .format = C_SMM_MIXED_32, .is_deterministic = true},
      {128, 128, 0, .format = C_SMM_MIXED_COMPACT, .proportion = PROPORTION_TALL},
      {.format = C_SMM_MIXED_64, .operation = OPERATION_ORDER},
      {.format = C_SMM_MIXED_32, .operation = OPERATION_BIN},
      {.m = 1000, .n = 130, .k = 1}};
  const struct target target = target_for(*state);
  for (size_t i = 0; i < COUNT_OF(problems); ++i) {
    struct plan chosen[MAX_PLANS] = {plain_plan};
    if (problems[i].operation == OPERATION_MULTIPLY) heuristic_plans(&problems[i], &target, chosen);
    OK(compile_plan(*state, &problems[i], &chosen[0]));
  }
}

static void transposes_and_norms_compile(void **state) {
  static const struct variant variants[] = {{TRANSPOSE_IN_SHARED_MEMORY, .rows = 23, .columns = 5},
                                            {TRANSPOSE_IN_TILES, .type = C_SMM_COMPLEX_FLOAT},
                                            {NORMS_BY_WARPS, .norm_type = C_SMM_FLOAT},
                                            {NORMS_BY_GROUPS, .has_wide_offsets = true}};
  const struct target target = target_for(*state);
  for (size_t i = 0; i < COUNT_OF(variants); ++i) {
    struct group group;
    c_acc_kernel_source source;
    OK(variant_source(&variants[i], &target, &group, &source));
    compile_and_free(*state, &source);
  }
}

static void dense_products_and_vectors_compile(void **state) {
  const struct target target = target_for(*state);
  c_acc_kernel_source source;
  for (int size = 0; size <= PLAIN_TILE; ++size) {
    const struct product product = {size % TYPE_COUNT, size % 2, .transb = size / 2};
    struct tiling tiling;
    if (!tiling_of_size(size, &product, &target, &tiling)) continue;
    OK(tiling_source(&tiling, &product, &target, &source));
    compile_and_free(*state, &source);
  }
  OK(slices_source(C_SMM_DOUBLE, &target, &source));
  compile_and_free(*state, &source);
  OK(vector_source(KERNEL_CHANGE, C_SMM_COMPLEX_FLOAT, &target, &source));
  compile_and_free(*state, &source);
  OK(vector_source(KERNEL_REDUCE, C_SMM_DOUBLE, &target, &source));
  compile_and_free(*state, &source);
}

static void the_heuristics_plans_fit_any_shape(void **state) {
  const struct target target = target_for(*state);
  uint64_t seed = 1;
  for (int i = 0; i < 20000; ++i) {
    int edges[3];
    for (int j = 0; j < 3; ++j) edges[j] = 1 + random_below(&seed, 4 << random_below(&seed, 13));
    const struct problem problem = {edges[0], edges[1], edges[2], i / 2 % TYPE_COUNT,
                                    .layout = i % 2};
    struct plan chosen[MAX_PLANS], parsed;
    struct geometry geometry;
    char text[C_SMM_MAX_PLAN_BYTES];
    for (int at = heuristic_plans(&problem, &target, chosen) - 1; at >= 0; --at) {
      plan_print(&chosen[at], text);
      OK(plan_parse(text, &parsed));
      OK(geometry_of(&parsed, &problem, &target, &geometry));
    }
  }
}

static void only_coarse_grained_memory_of_amd_gets_unsafe_atomics(void **state) {
  const struct target target = target_for(*state);
  for (int is_fine = 0; is_fine < 2; ++is_fine) {
    const struct problem problem = {5, 5, 5, .has_fine_grained_c = is_fine};
    struct geometry geometry;
    c_acc_kernel_source source;
    OK(geometry_of(&plain_plan, &problem, &target, &geometry));
    OK(source_of(&plain_plan, &problem, &target, &geometry, &source));
    assert_int_equal(source.options != NULL, target.is_amd && !is_fine);
    free((char *)source.text);
  }
}

TEST(models_with_slow_fp64_do_not_widen_floats) {
  static const char *const names[] = {"NVIDIA H20", "NVIDIA H20-3e", "NVIDIA H800 PCIe",
                                      "NVIDIA H200", "NVIDIA GH200 480GB"};
  c_acc_device_info device = device_of("sm_90");
  for (size_t i = 0; i < COUNT_OF(names); ++i) {
    device.name = names[i];
    assert_int_equal(target_of(&device).tile, i < 3 ? TILE_FMA : TILE_MMA);
  }
}

TEST(the_embedded_table_fits_its_device) {
  struct target target = target_for("sm_90");
  target.shared_bytes = 227 << 10;
  char *text = strdup(embedded_h100_csv);
  struct table_rows rows = {0};
  OK(table_text_read("h100.csv", text, strlen(embedded_h100_csv), &rows));
  assert_true(rows.count > 0);
  for (size_t i = 0; i < rows.count; ++i) {
    const struct table_key key = rows.items[i].key;
    const struct problem problem = {
        key.m,    key.n,      key.k,
        key.type, key.layout, .format = key.k ? C_SMM_UNIFORM_32 : C_SMM_MIXED_32};
    struct geometry geometry;
    assert_string_equal(key.architecture, "sm_90");
    OK(geometry_of(&rows.items[i].plan, &problem, &target, &geometry));
  }
  free(rows.items);
  free(text);
}

/* NVRTC then makes PTX for the newest that it knows. */
static void an_unknown_architecture_compiles_or_is_named(void **state) {
  const char *kernel = "C_ACC_KERNEL void empty(void) {}";
  if (strncmp(*state, "gfx", 3) == 0) {
    REFUSED(compile_text("gfx1999", kernel), C_ACC_ERROR_COMPILE, "gfx1999");
  } else {
    OK(compile_text("sm_990", kernel));
    REFUSED(compile_text("sm_20", kernel), C_ACC_ERROR_COMPILE, "sm_20");
  }
  assert_non_null(strstr(c_acc_error_message(), "RTC"));
}

int main(int argc, char **argv) {
  int failures = argc < 2;
  for (int i = 1; i < argc; ++i) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(the_primitives_compile, argv[i]),
        cmocka_unit_test_prestate(a_warp_multiplies_without_the_headers_of_stacks, argv[i]),
        cmocka_unit_test_prestate(each_family_compiles, argv[i]),
        cmocka_unit_test_prestate(the_heuristics_plans_compile, argv[i]),
        cmocka_unit_test_prestate(transposes_and_norms_compile, argv[i]),
        cmocka_unit_test_prestate(dense_products_and_vectors_compile, argv[i]),
        cmocka_unit_test_prestate(the_heuristics_plans_fit_any_shape, argv[i]),
        cmocka_unit_test_prestate(only_coarse_grained_memory_of_amd_gets_unsafe_atomics, argv[i]),
        cmocka_unit_test(models_with_slow_fp64_do_not_widen_floats),
        cmocka_unit_test(the_embedded_table_fits_its_device),
        cmocka_unit_test_prestate(an_unknown_architecture_compiles_or_is_named, argv[i]),
    };
    failures += cmocka_run_group_tests_name(argv[i], tests, NULL, NULL);
    failures += test_matrix_kernels(argv[i]);
  }
  return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
