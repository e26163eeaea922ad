/* The portable kernel language, compilation and launches. */
#include "suite.h"

extern const char embedded_portable_cl[], embedded_signatures_cl[];

static c_acc_kernel_source source_of(const char *entry) {
  return (c_acc_kernel_source){.size = sizeof(c_acc_kernel_source),
                               .text = embedded_portable_cl,
                               .entry = entry,
                               .options = " -DUNUSED  -DFACTOR=2",
                               .shared_bytes = 32 * sizeof(double)};
}

static c_acc_kernel new_kernel(c_acc_kernel_source source) {
  c_acc_kernel kernel = NULL;
  OK(c_acc_kernel_create(C_ACC_SELECTED, &source, &kernel));
  return kernel;
}

TEST(a_backend_without_a_compiler_says_so) {
  if (*selected_device().compiler) SKIP("the backend has a compiler");
  const c_acc_kernel_source source = source_of("number");
  c_acc_kernel kernel = NULL;
  REFUSED(c_acc_kernel_create(0, &source, &kernel), C_ACC_ERROR_UNSUPPORTED, "c_acc_stream_call");
}

TEST(barriers_shared_memory_atomics_and_interior_pointers_work) {
  NEEDS_COMPILER();
  struct data {
    double x[101], total;
    float groups;
    int threads;
  } data = {.total = 0.5};
  for (size_t i = 0; i < COUNT_OF(data.x); ++i) data.x[i] = (double)i;
  struct data *on_device = upload(&data, sizeof data);
  c_acc_kernel_source source = source_of("reduce");
  source.flags = C_ACC_KERNEL_EARLY_START;
  c_acc_kernel kernel = new_kernel(source);

  int64_t count = 90;
  const c_acc_argument arguments[] = {{on_device->x + 11, 0},   {&count, sizeof count},
                                      {&on_device->total, 0},   {&on_device->groups, 0},
                                      {&on_device->threads, 0}, {NULL, 0}};
  for (int i = 0; i < 3; ++i)
    OK(c_acc_kernel_launch(kernel, &(c_acc_grid){{3}, {32}}, arguments, COUNT_OF(arguments), NULL));
  count = 0; /* the launches have a copy */
  OK(c_acc_kernel_launch(kernel, &(c_acc_grid){{0}, {32}}, arguments, COUNT_OF(arguments), NULL));
  OK(c_acc_kernel_destroy(kernel));
  OK(c_acc_copy_to_host(&data, on_device, sizeof data, NULL));
  assert_true(data.total == 0.5 + 3 * 2 * 45 * (11 + 100));
  assert_true(data.groups == 9);
  assert_int_equal(data.threads, 9 * 32);
  OK(c_acc_memory_free(on_device, NULL));
}

TEST(a_grid_has_three_dimensions) {
  NEEDS_COMPILER();
  int out[2 * 2][3 * 3][4 * 5];
  void *on_device = new_memory(C_ACC_MEMORY_DEVICE, sizeof out);
  OK(c_acc_kernel_launch(new_kernel(source_of("number")), &(c_acc_grid){{4, 3, 2}, {5, 3, 2}},
                         &(c_acc_argument){on_device, 0}, 1, NULL));
  OK(c_acc_copy_to_host(out, on_device, sizeof out, NULL));
  assert_int_equal(out[0][0][7], 12);
  assert_int_equal(out[2][5][0], 101200);
  assert_int_equal(out[3][8][19], 112234);
  OK(c_acc_memory_free(on_device, NULL));
}

TEST(streams_share_a_kernel_with_grids_of_different_sizes) {
  NEEDS_COMPILER();
  enum { NARROW = 3, ROUNDS = 300000, WIDE_GROUPS = 5 };
  c_acc_kernel kernel = new_kernel(source_of("count_up"));
  int found = 0;
  void *count = upload(&found, sizeof found);
  OK(c_acc_stream_synchronize(NULL));
  for (int i = 0; i <= NARROW; ++i) {
    const int rounds = i < NARROW ? ROUNDS : 1;
    const c_acc_argument arguments[] = {{count, 0}, {&rounds, sizeof rounds}};
    OK(c_acc_kernel_launch(kernel, &(c_acc_grid){{i < NARROW ? 1 : WIDE_GROUPS}, {1}}, arguments,
                           COUNT_OF(arguments), new_stream()));
  }
  OK(c_acc_kernel_destroy(kernel));
  OK(c_acc_copy_to_host(&found, count, sizeof found, NULL));
  assert_int_equal(found, NARROW * ROUNDS + WIDE_GROUPS);
  OK(c_acc_memory_free(count, NULL));
}

TEST(a_pointer_parameter_can_be_written_in_any_way) {
  NEEDS_COMPILER();
  static const char *const entries[] = {"as_arrays", "beside_macros", "in_branches",
                                        "of_two_headings", "made_by_a_macro"};
  int values[COUNT_OF(entries) + 2] = {0, 10};
  int *on_device = upload(values, sizeof values);
  for (size_t i = 0; i < COUNT_OF(entries); ++i) {
    c_acc_kernel_source source = source_of(entries[i]);
    source.text = embedded_signatures_cl;
    c_acc_kernel kernel = new_kernel(source);
    const c_acc_argument arguments[] = {
        {on_device + i + 2, 0}, {on_device + i + 1, 0}, {&(int){1}, sizeof(int)}};
    OK(c_acc_kernel_launch(kernel, &(c_acc_grid){{1}, {1}}, arguments, COUNT_OF(arguments), NULL));
    OK(c_acc_kernel_destroy(kernel));
  }
  OK(c_acc_copy_to_host(values, on_device, sizeof values, NULL));
  for (size_t i = 1; i < COUNT_OF(values); ++i) assert_int_equal(values[i], 9 + i);
  OK(c_acc_memory_free(on_device, NULL));
}

TEST(a_group_beyond_the_kernels_bounds_does_not_lose_the_device) {
  if (strcmp(selected_device().backend, "test") == 0 ||
      selected_device().language == C_ACC_LANGUAGE_HOST)
    SKIP("the backend ignores the bounds");
  c_acc_kernel_source source = source_of("bounded");
  source.text = "C_ACC_KERNEL void C_ACC_BOUNDS(64, 1) bounded(void) {}";
  c_acc_kernel kernel = new_kernel(source);
  assert_int_not_equal(c_acc_kernel_launch(kernel, &(c_acc_grid){{1}, {128}}, NULL, 0, NULL),
                       C_ACC_SUCCESS);
  OK(c_acc_kernel_launch(kernel, &(c_acc_grid){{1}, {64}}, NULL, 0, NULL));
  OK(c_acc_kernel_destroy(kernel));
  OK(c_acc_device_synchronize(C_ACC_SELECTED));
}

TEST(a_compile_error_has_the_clients_line_number) {
  NEEDS_COMPILER();
  c_acc_kernel_source source = source_of("broken");
  source.text = "#include \"c_acc_primitives.h\"\n"
                "C_ACC_KERNEL void broken(C_ACC_GLOBAL int *a,\n"
                "#if 0\n C_ACC_GLOBAL int *absent,\n#endif\n"
                "  C_ACC_GLOBAL int *b) {\n"
                "  *a = misspelt;\n}\n";
  c_acc_kernel kernel = NULL;
  REFUSED(c_acc_kernel_create(0, &source, &kernel), C_ACC_ERROR_COMPILE, "misspelt");
  const char *message = c_acc_error_message();
  if (!strstr(message, "source:7:") && !strstr(message, "source(7)")) fail_msg("%s", message);
  assert_non_null(strstr(message, selected_device().compiler));
  assert_non_null(strstr(message, selected_device().architecture));
}

TEST(a_bad_source_is_named) {
  NEEDS_COMPILER();
  c_acc_kernel kernel = NULL;
  c_acc_kernel_source source = source_of("absent");
  REFUSED(c_acc_kernel_create(0, &source, &kernel), C_ACC_ERROR_ARGUMENT, "named \"absent\"");
  source.shared_bytes = selected_device().shared_bytes + 1;
  REFUSED(c_acc_kernel_create(0, &source, &kernel), C_ACC_ERROR_UNSUPPORTED, "shared_bytes");
  source.text = NULL;
  REFUSED(c_acc_kernel_create(0, &source, &kernel), C_ACC_ERROR_ARGUMENT, "source->text is NULL");
  REFUSED(c_acc_kernel_create(0, NULL, &kernel), C_ACC_ERROR_ARGUMENT, "source is NULL");
}

TEST(a_bad_launch_is_named) {
  NEEDS_COMPILER();
  c_acc_kernel kernel = new_kernel(source_of("number"));
  const c_acc_grid one = {{1}, {1}};
  const c_acc_argument null[] = {{NULL, 0}, {NULL, 0}};
  const c_acc_status bad = C_ACC_ERROR_ARGUMENT;
  void *freed = new_memory(C_ACC_MEMORY_DEVICE, 8);
  OK(c_acc_memory_free(freed, NULL));
  REFUSED(c_acc_kernel_launch(kernel, &one, &(c_acc_argument){freed, 0}, 1, NULL), bad,
          "argument 0");
  REFUSED(c_acc_kernel_launch(kernel, &one, &(c_acc_argument){NULL, 4}, 1, NULL), bad,
          "value is NULL");
  REFUSED(c_acc_kernel_launch(kernel, &one, null, -1, NULL), bad, "count is -1");
  REFUSED(c_acc_kernel_launch(kernel, &(c_acc_grid){{1}, {4096, 4096}}, null, 1, NULL), bad,
          "threads");
  REFUSED(c_acc_kernel_launch(kernel, &(c_acc_grid){{1, 65536}, {1}}, null, 1, NULL), bad,
          "groups[1]");
  if (selected_device().language != C_ACC_LANGUAGE_HIP) /* which cannot list the parameters */
    REFUSED(c_acc_kernel_launch(kernel, &one, null, 2, NULL), bad, "the kernel takes");
  OK(c_acc_kernel_destroy(kernel));
  REFUSED(c_acc_kernel_launch(kernel, &one, null, 1, NULL), C_ACC_ERROR_HANDLE,
          "not a live kernel");
}

int test_kernels(void) {
  const struct CMUnitTest kernels[] = {
      INITIALISED(a_backend_without_a_compiler_says_so),
      INITIALISED(barriers_shared_memory_atomics_and_interior_pointers_work),
      INITIALISED(a_grid_has_three_dimensions),
      INITIALISED(streams_share_a_kernel_with_grids_of_different_sizes),
      INITIALISED(a_pointer_parameter_can_be_written_in_any_way),
      INITIALISED(a_group_beyond_the_kernels_bounds_does_not_lose_the_device),
      INITIALISED(a_compile_error_has_the_clients_line_number),
      INITIALISED(a_bad_source_is_named),
      INITIALISED(a_bad_launch_is_named),
  };
  return cmocka_run_group_tests(kernels, NULL, NULL);
}
