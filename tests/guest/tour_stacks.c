#include "bindings/dbcsr/dbcsr.h"
#include "tests/sample.h"
#include "tour_parts.h"

/* The shapes are those of other tests, so that a slow compiler finds them in the cache. */
static void visit_products(void) {
  check_recipe((struct recipe){23, 23, 23, .count = 400});
  check_recipe((struct recipe){23, 23, 23, .count = 400, .format = C_SMM_MIXED_32});
  check_recipe((struct recipe){5, 5, 5, .order = ORDER_SHUFFLED, .flags = C_SMM_DETERMINISTIC});
  if (selected_device().language != C_ACC_LANGUAGE_HOST) return;
  for (c_smm_type type = 0; type < TYPE_COUNT; ++type)
    for (c_smm_layout layout = 0; layout <= C_SMM_B_TRANSPOSED; ++layout) {
      check_recipe((struct recipe){70, 45, 33, 9, type, layout, .alpha = 2});
      check_recipe((struct recipe){40, 40, 40, 30, type, layout, .format = C_SMM_MIXED_64});
    }
}

static void visit_blocks(void) {
  const double values[] = {1, 2, 3, 4, 5, 6}, transposed[] = {1, 3, 5, 2, 4, 6};
  const int32_t offset_and_length[] = {0, COUNT_OF(values)};
  double found[COUNT_OF(values) + 1] = {0};
  double *data = new_memory(C_ACC_MEMORY_DEVICE, sizeof found);
  int32_t *indices = upload(offset_and_length, sizeof offset_and_length);
  const c_smm_blocks blocks = {sizeof blocks, 1,         data,        indices,
                               indices + 1,   .rows = 2, .columns = 3};
  OK(c_acc_copy_to_device(data, values, sizeof values, NULL));
  OK(c_smm_transpose(&blocks, NULL));
  OK(c_smm_norms(&blocks, C_SMM_DOUBLE, data + COUNT_OF(values), NULL));
  OK(c_acc_copy_to_host(found, data, sizeof found, NULL));
  assert_memory_equal(found, transposed, sizeof transposed);
  assert_true(found[COUNT_OF(values)] == 91);
  OK(c_acc_memory_free(data, NULL));
  OK(c_acc_memory_free(indices, NULL));
}

static void visit_adapter(void) {
  enum { EDGE = 23 };
  struct sample sample;
  void *stream = NULL;
  sample_create(&sample,
                (struct recipe){EDGE, EDGE, EDGE, .layout = C_SMM_B_TRANSPOSED, .index_base = 1});
  const c_smm_stack *stack = &sample.stack;
  assert_int_equal(c_dbcsr_acc_init(), 0);
  assert_int_equal(c_dbcsr_acc_stream_create(&stream, "tour", 0), 0);
  assert_true(libsmm_acc_process(NULL, stack->entries, (int)stack->count, DBCSR_REAL8, stack->a,
                                 stack->b, stack->c, EDGE, EDGE, EDGE, 80, 1, stream, stream) >= 0);
  assert_int_equal(c_dbcsr_acc_stream_destroy(stream), 0);
  assert_int_equal(c_dbcsr_acc_finalize(), 0);
  sample_expect(&sample, 1, NULL);
  sample_destroy(&sample);
}

void visit_stacks(void) {
  c_smm_statistics statistics = {.size = sizeof statistics};
  int count = 0;
  visit_products();
  visit_blocks();
  visit_adapter();
  OK(c_smm_statistics_count(&count));
  for (int i = 0; i < count; ++i) OK(c_smm_statistics_query(i, &statistics));
  assert_true(statistics.flops > 0);
}
