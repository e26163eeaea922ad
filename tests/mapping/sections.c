/* Strided copies and updates, against a model that moves one byte at a time. */
#include "../plugin/controls.h"
#include "suite.h"

enum { EDGE = 6, MOST_ELEMENT = 16, BYTES = 2 * EDGE * EDGE * EDGE * MOST_ELEMENT, ROUNDS = 300 };

struct part {
  size_t offset;
  c_acc_section section;
};

static size_t bytes_of(const c_acc_section *section) {
  size_t bytes = section->element_bytes;
  for (int i = 0; i < section->rank; ++i) bytes *= section->counts[i];
  return bytes;
}

static size_t offset_of(const struct part *part, size_t byte) {
  const c_acc_section *section = &part->section;
  int64_t offset = (int64_t)(part->offset + byte % section->element_bytes);
  size_t rest = byte / section->element_bytes;
  for (int i = 0; i < section->rank; rest /= section->counts[i++])
    offset += (int64_t)(rest % section->counts[i]) * section->strides[i];
  return (size_t)offset;
}

static c_acc_section random_shape(uint64_t *seed) {
  static const size_t elements[] = {1, 3, 4, 8, MOST_ELEMENT};
  c_acc_section shape = {sizeof shape, elements[random_below(seed, COUNT_OF(elements))],
                         .rank = random_below(seed, C_ACC_MAX_RANK + 1)};
  for (int i = 0; i < shape.rank; ++i) shape.counts[i] = 1 + (size_t)random_below(seed, 3);
  return shape;
}

/* A section of a small array, with steps of either sign, and now and then transposed. */
static struct part random_part(c_acc_section shape, uint64_t *seed) {
  struct part part = {(size_t)random_below(seed, 2) * 5, shape};
  const int first = random_below(seed, 4) ? 0 : 1;
  int64_t stride = (int64_t)shape.element_bytes;
  for (int at = 0; at < shape.rank; ++at) {
    const int i = (at + first) % shape.rank, step = 1 + random_below(seed, 2);
    const int reach = step * ((int)shape.counts[i] - 1);
    const int edge = reach + 1 + random_below(seed, EDGE - reach);
    const bool falls = random_below(seed, 5) == 0;
    part.offset += (size_t)(stride * (random_below(seed, edge - reach) + (falls ? reach : 0)));
    part.section.strides[i] = stride * (falls ? -step : step);
    stride *= edge;
  }
  return part;
}

static struct part packed(const c_acc_section *like) {
  return (struct part){7, {sizeof *like, bytes_of(like), .rank = 0}};
}

static void scramble(char *bytes, uint64_t *seed) {
  for (int i = 0; i < BYTES; ++i) bytes[i] = (char)random_below(seed, 256);
}

static void model_copy(char *destination, const struct part *to, const char *source,
                       const struct part *from) {
  for (size_t i = 0; i < bytes_of(&to->section); ++i)
    destination[offset_of(to, i)] = source[offset_of(from, i)];
}

static void expect_on_device(const char *device, const char *wanted) {
  static char found[BYTES];
  OK(c_acc_copy_to_host(found, device, BYTES, NULL));
  assert_memory_equal(found, wanted, BYTES);
}

TEST(copies_move_the_elements_of_any_two_sections_and_nothing_else) {
  static char host[BYTES], first[BYTES], second[BYTES], wanted[BYTES];
  uint64_t seed = 1;
  scramble(host, &seed);
  char *a = upload(first, BYTES), *b = upload(second, BYTES);
  for (int round = 0; round < ROUNDS; ++round) {
    const c_acc_section shape = random_shape(&seed);
    const struct part x = round % 3 == 1 ? packed(&shape) : random_part(shape, &seed);
    const struct part y = round % 3 == 2 ? packed(&shape) : random_part(shape, &seed);
    const c_acc_section *of_x = round % 3 == 1 ? NULL : &x.section;
    const c_acc_section *of_y = round % 3 == 2 ? NULL : &y.section;
    OK(c_acc_copy_to_device_strided(a + x.offset, of_x, host + y.offset, of_y, NULL));
    model_copy(first, &x, host, &y);
    expect_on_device(a, first);
    OK(c_acc_copy_on_device_strided(b + y.offset, of_y, a + x.offset, of_x, NULL));
    model_copy(second, &y, first, &x);
    expect_on_device(b, second);
    model_copy(memcpy(wanted, host, BYTES), &x, second, &y);
    OK(c_acc_copy_to_host_strided(host + x.offset, of_x, b + y.offset, of_y, NULL));
    assert_memory_equal(host, wanted, BYTES);
  }
  OK(c_acc_memory_free(a, NULL));
  OK(c_acc_memory_free(b, NULL));
}

static bool share_a_byte(const struct part *x, const struct part *y) {
  bool is_in_x[BYTES] = {0}, is_shared = false;
  for (size_t i = 0; i < bytes_of(&x->section); ++i) is_in_x[offset_of(x, i)] = true;
  for (size_t i = 0; i < bytes_of(&y->section); ++i) is_shared |= is_in_x[offset_of(y, i)];
  return is_shared;
}

TEST(sections_of_one_array_may_interleave_but_not_overlap) {
  static char model[BYTES];
  uint64_t seed = 2;
  scramble(model, &seed);
  char *array = upload(model, BYTES);
  int refusals = 0;
  for (int round = 0; round < ROUNDS; ++round) {
    const c_acc_section shape = random_shape(&seed);
    const struct part x = random_part(shape, &seed);
    struct part y = round % 2 ? x : random_part(shape, &seed);
    y.offset += (size_t)random_below(&seed, 60);
    const c_acc_status status = c_acc_copy_on_device_strided(array + x.offset, &x.section,
                                                             array + y.offset, &y.section, NULL);
    if (share_a_byte(&x, &y)) {
      REFUSED(status, C_ACC_ERROR_ARGUMENT, "overlap");
      ++refusals;
    } else {
      OK(status);
      model_copy(model, &x, model, &y);
    }
    expect_on_device(array, model);
  }
  assert_in_range(refusals, ROUNDS / 10, ROUNDS - ROUNDS / 10);
  OK(c_acc_memory_free(array, NULL));
}

TEST(updates_leave_the_gaps_alone_on_both_sides) {
  static char host[BYTES], on_device[BYTES], wanted[BYTES];
  uint64_t seed = 3;
  const char *address = map_new(host, BYTES, C_ACC_MAP_IN, "grid");
  for (int round = 0; round < ROUNDS / 3; ++round) {
    const struct part in = random_part(random_shape(&seed), &seed);
    const struct part out = random_part(random_shape(&seed), &seed);
    scramble(host, &seed);
    OK(c_acc_update_device_strided(host + in.offset, &in.section, NULL));
    model_copy(on_device, &in, host, &in);
    expect_on_device(address, on_device);
    model_copy(memcpy(wanted, host, BYTES), &out, on_device, &out);
    OK(c_acc_update_host_strided(host + out.offset, &out.section, NULL));
    assert_memory_equal(host, wanted, BYTES);
  }
  unmap(host, BYTES, 0);
}

TEST(an_update_of_a_section_leaves_attached_pointers_alone) {
  NEEDS_POINTERS();
  struct {
    int64_t before;
    void *pointer;
    int64_t after, gap;
  } items[3] = {{1, NULL, 2, 3}, {4, &items, 5, 6}, {7, NULL, 8, 9}};
  map_new(items, sizeof items, C_ACC_MAP_IN, "items");
  OK(c_acc_attach(&items[1].pointer, NULL));
  items[1].before = items[1].after = items[1].gap = items[2].after = 0;
  const c_acc_section section = {sizeof section, 24, 1, {3}, {sizeof *items}};
  OK(c_acc_update_host_strided(items, &section, NULL));
  assert_ptr_equal(items[1].pointer, &items);
  assert_true(items[1].before == 4 && items[1].after == 5 && !items[1].gap && items[2].after == 8);
  unmap(items, sizeof items, 0);
}

TEST(a_graph_holds_the_halo_of_a_pinned_array_as_one_command_for_each_face) {
  static double grid[EDGE][EDGE][EDGE];
  const c_acc_section face = {
      sizeof face, sizeof(double), 2, {EDGE - 2, EDGE - 2}, {sizeof **grid, sizeof *grid}};
  c_acc_stream stream = new_stream();
  OK(c_acc_memory_pin(grid, sizeof grid));
  double(*copy)[EDGE][EDGE] = map_new(grid, sizeof grid, C_ACC_MAP_IN, "grid");
  OK(c_acc_graph_begin(stream));
  const c_acc_status status = c_acc_update_device_strided(&grid[1][1][1], &face, stream);
  if (status == C_ACC_ERROR_RECORDING) { /* as with a plugin that cannot pin */
    assert_true(strcmp(chosen_backend(), "tiny") == 0 || getenv("C_ACC_TEST_FIRST_TABLE"));
    OK(c_acc_graph_end(stream, NULL));
  } else {
    OK(status);
    OK(c_acc_copy_on_device_strided(&copy[1][1][EDGE - 1], &face, &copy[1][1][1], &face, stream));
    OK(c_acc_update_host_strided(&grid[1][1][EDGE - 1], &face, stream));
    c_acc_graph graph = end_graph(stream);
    assert_int_equal(graph_info(graph).commands, 3);
    for (int round = 1; round <= 2; ++round) {
      grid[4][2][1] = round;
      OK(c_acc_graph_launch(graph, stream));
      OK(c_acc_stream_synchronize(stream));
      assert_true(grid[4][2][EDGE - 1] == round && grid[2][4][EDGE - 1] == 0);
    }
    OK(c_acc_memory_unpin(grid));
    REFUSED(c_acc_graph_launch(graph, stream), C_ACC_ERROR_ARGUMENT, "record it anew");
    OK(c_acc_graph_destroy(graph));
    OK(c_acc_memory_pin(grid, sizeof grid));
  }
  unmap(grid, sizeof grid, 0);
  OK(c_acc_memory_unpin(grid));
  OK(c_acc_stream_destroy(stream));
}

TEST(the_rows_before_a_failed_one_are_waited_for) {
  if (!getenv("C_ACC_TEST_FIRST_TABLE")) SKIP("only the test backend's first table fails by rows");
  const c_acc_section rows = {sizeof rows, 1, 1, {3}, {2}};
  struct controls *controls = NULL;
  char *host = memset(new_memory(C_ACC_MEMORY_PINNED, 5), 0, 5), *device = upload("abc", 3);
  OK(c_acc_device_native(C_ACC_SELECTED, (void **)&controls));
  controls->fail_at = controls->calls + 2;
  REFUSED(c_acc_copy_to_host_strided(host, &rows, device, NULL, NULL), C_ACC_ERROR_BACKEND,
          "injected failure");
  OK(c_acc_device_synchronize(C_ACC_SELECTED));
  assert_memory_equal(host, "a\0\0\0", 5);
  OK(c_acc_memory_free(host, NULL));
  OK(c_acc_memory_free(device, NULL));
}

TEST(a_bad_section_is_named_and_changes_nothing) {
  char host[64] = {0}, *device = new_memory(C_ACC_MEMORY_DEVICE, sizeof host);
  OK(c_acc_fill(device, 7, sizeof host, NULL));
  const size_t size = sizeof(c_acc_section);
  const struct {
    c_acc_section section;
    const char *cause;
  } cases[] = {{{size, 8, .rank = 4}, "to->rank is 4"},
               {{size, 0, 1, .counts = {2}}, "to->element_bytes is 0"},
               {{size, 8, 1, {2}, {2}}, "strides count bytes"},
               {{size, 1, 2, {3, 2}, {2, 3}}, "stride 3, which is less than the 5 bytes"},
               {{size, 8, 1, {5}, {16}}, "64 bytes left in its allocation, not 72"},
               {{size, 8, 1, .counts = {(size_t)-1}}, "negative or has overflowed"},
               {{size, 8, 1, {2}, {INT64_MIN}}, "negative or has overflowed"},
               {{size, 8, 1, {2}, {-((int64_t)1 << 58)}}, "below address 0"}};
  for (size_t i = 0; i < COUNT_OF(cases); ++i)
    REFUSED(c_acc_copy_to_device_strided(device, &cases[i].section, host, NULL, NULL),
            C_ACC_ERROR_ARGUMENT, cases[i].cause);

  const c_acc_section twos = {size, 2, 1, {3}, {4}}, threes = {size, 3, 1, {2}, {4}};
  const c_acc_section eight = {size, 8, .rank = 0}, empty = {size, 8, 2, .counts = {5, 0}};
  const c_acc_status bad = C_ACC_ERROR_ARGUMENT;
  REFUSED(c_acc_copy_to_device_strided(device, &twos, host, &threes, NULL), bad, "shapes differ");
  REFUSED(c_acc_copy_to_device_strided(device, &twos, host, &eight, NULL), bad, "source has 8");
  REFUSED(c_acc_copy_to_device_strided(device, NULL, host, NULL, NULL), bad, "both sections");
  REFUSED(c_acc_update_host_strided(host, NULL, NULL), bad, "section is NULL");
  REFUSED(c_acc_update_host_strided(host, &twos, NULL), C_ACC_ERROR_NOT_MAPPED, "not mapped");
  OK(c_acc_copy_to_device_strided(NULL, &empty, NULL, NULL, NULL));
  OK(c_acc_update_device_strided(NULL, &empty, NULL));
  expect_bytes(device, sizeof host, 7, NULL);
  OK(c_acc_memory_free(device, NULL));
}

int test_sections(void) {
  const struct CMUnitTest sections[] = {
      INITIALISED(copies_move_the_elements_of_any_two_sections_and_nothing_else),
      INITIALISED(sections_of_one_array_may_interleave_but_not_overlap),
      INITIALISED(updates_leave_the_gaps_alone_on_both_sides),
      INITIALISED(an_update_of_a_section_leaves_attached_pointers_alone),
      INITIALISED(a_graph_holds_the_halo_of_a_pinned_array_as_one_command_for_each_face),
      INITIALISED(the_rows_before_a_failed_one_are_waited_for),
      INITIALISED(a_bad_section_is_named_and_changes_nothing),
  };
  return cmocka_run_group_tests(sections, NULL, NULL);
}
