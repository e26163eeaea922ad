/* Random calls on the present table, against a model that keeps an owner for each byte. */
#include "suite.h"

enum { BYTES = 2048, LONGEST = 40, SCOPES = 3, MOST_IN_SCOPE = 8, CALLS = 20000 };

struct mapping {
  int start, end, dynamic, structured;
  char *address;
};

struct slice {
  int start, end;
  unsigned flags;
};

enum presence { ABSENT, PARTLY, PRESENT };

struct model {
  uint64_t seed;
  unsigned char data[BYTES];                   /* what the library maps */
  unsigned char host[BYTES], on_device[BYTES]; /* what both sides should hold */
  struct mapping by_start[BYTES], *owners[BYTES];
  struct scope {
    c_acc_scope handle;
    int count;
    struct slice slices[MOST_IN_SCOPE];
  } scopes[SCOPES];
  int seen[3]; /* how often each presence was drawn */
};

static size_t length(struct slice slice) { return (size_t)(slice.end - slice.start); }

static enum presence presence_of(const struct model *m, struct slice slice) {
  for (int i = slice.start; i < slice.end; ++i)
    if (m->owners[i] != m->owners[slice.start]) return PARTLY;
  return m->owners[slice.start] ? PRESENT : ABSENT;
}

/* Half of those that start in a mapping stay within it. */
static struct slice draw_slice(struct model *m) {
  const int start = random_below(&m->seed, BYTES - LONGEST);
  const struct mapping *owner = m->owners[start];
  const int room = owner && random_below(&m->seed, 2) ? owner->end - start : LONGEST;
  const struct slice slice = {start, start + 1 + random_below(&m->seed, room),
                              (unsigned)random_below(&m->seed, 8)};
  ++m->seen[presence_of(m, slice)];
  return slice;
}

static void move(unsigned char *to, const unsigned char *from, struct slice slice) {
  memcpy(to + slice.start, from + slice.start, length(slice));
}

static void set_owner(struct model *m, const struct mapping *range, struct mapping *owner) {
  for (int i = range->start; i < range->end; ++i) m->owners[i] = owner;
}

/* For the calls that need the slice to be present. Returns whether it is. */
static bool expect_present(const struct model *m, struct slice slice, c_acc_status status) {
  static const c_acc_status wanted[] = {C_ACC_ERROR_NOT_MAPPED, C_ACC_ERROR_PARTLY_MAPPED,
                                        C_ACC_SUCCESS};
  assert_int_equal(status, wanted[presence_of(m, slice)]);
  return status == C_ACC_SUCCESS;
}

static void write_on_device(struct model *m, struct slice slice) {
  const struct mapping *owner = m->owners[slice.start];
  const unsigned char value = (unsigned char)random_below(&m->seed, 256);
  OK(c_acc_fill(owner->address + (slice.start - owner->start), value, length(slice), NULL));
  memset(m->on_device + slice.start, value, length(slice));
}

/* `scope` is NULL for a dynamic reference. */
static void enter(struct model *m, struct slice slice, struct scope *scope) {
  const enum presence before = presence_of(m, slice);
  const void *host = m->data + slice.start;
  void *address = NULL;
  slice.flags &= C_ACC_MAP_IN | (scope ? C_ACC_MAP_OUT : 0);
  const c_acc_status status =
      scope ? c_acc_scope_map(scope->handle, host, length(slice), slice.flags, NULL, NULL, &address)
            : c_acc_map(host, length(slice), slice.flags, NULL, NULL, &address);
  assert_int_equal(status, before == PARTLY ? C_ACC_ERROR_PARTLY_MAPPED : C_ACC_SUCCESS);
  if (before == PARTLY) return;
  if (before == ABSENT) {
    struct mapping *created = &m->by_start[slice.start];
    *created = (struct mapping){slice.start, slice.end, .address = address};
    set_owner(m, created, created);
    if (slice.flags & C_ACC_MAP_IN)
      move(m->on_device, m->host, slice);
    else
      write_on_device(m, slice);
  }
  struct mapping *owner = m->owners[slice.start];
  assert_ptr_equal(address, owner->address + (slice.start - owner->start));
  ++*(scope ? &owner->structured : &owner->dynamic);
  if (scope) scope->slices[scope->count++] = slice;
}

static c_acc_unmap_outcome end_if_unreferenced(struct model *m, struct slice slice) {
  const struct mapping *owner = m->owners[slice.start];
  if (owner->dynamic || owner->structured) return C_ACC_UNMAP_KEPT;
  if (slice.flags & C_ACC_MAP_OUT) move(m->host, m->on_device, slice);
  set_owner(m, owner, NULL);
  return C_ACC_UNMAP_RELEASED;
}

static void leave(struct model *m, struct slice slice) {
  const enum presence before = presence_of(m, slice);
  c_acc_unmap_outcome outcome = -1;
  slice.flags &= C_ACC_MAP_OUT | C_ACC_MAP_FINALIZE;
  assert_int_equal(c_acc_unmap(m->data + slice.start, length(slice), slice.flags, NULL, &outcome),
                   before == PARTLY ? C_ACC_ERROR_PARTLY_MAPPED : C_ACC_SUCCESS);
  if (before == ABSENT) assert_int_equal(outcome, C_ACC_UNMAP_ABSENT);
  if (before != PRESENT) return;
  int *references = &m->owners[slice.start]->dynamic;
  if (*references) *references = slice.flags & C_ACC_MAP_FINALIZE ? 0 : *references - 1;
  assert_int_equal(outcome, end_if_unreferenced(m, slice));
}

static void release(struct model *m, struct scope *scope) {
  OK(c_acc_scope_release(scope->handle));
  scope->handle = NULL;
  while (scope->count) {
    const struct slice slice = scope->slices[--scope->count];
    --m->owners[slice.start]->structured;
    end_if_unreferenced(m, slice);
  }
}

static void enter_scope(struct model *m, struct slice slice) {
  struct scope *scope = &m->scopes[random_below(&m->seed, SCOPES)];
  if (scope->count == MOST_IN_SCOPE) release(m, scope);
  if (!scope->handle) scope->handle = new_scope(NULL);
  enter(m, slice, scope);
}

static void look_up(const struct model *m, struct slice slice) {
  const void *host = m->data + slice.start;
  void *address = NULL, *back = NULL;
  assert_int_equal(is_mapped(host, length(slice)), presence_of(m, slice) == PRESENT);
  if (!expect_present(m, slice,
                      c_acc_device_address(C_ACC_SELECTED, host, length(slice), &address)))
    return;
  const struct mapping *owner = m->owners[slice.start];
  assert_ptr_equal(address, owner->address + (slice.start - owner->start));
  OK(c_acc_host_address(C_ACC_SELECTED, address, &back));
  assert_ptr_equal(back, host);
}

static void update(struct model *m, struct slice slice) {
  unsigned char *host = m->data + slice.start;
  if (slice.flags & C_ACC_MAP_IN) {
    if (expect_present(m, slice, c_acc_update_device(host, length(slice), NULL)))
      move(m->on_device, m->host, slice);
  } else if (expect_present(m, slice, c_acc_update_host(host, length(slice), NULL))) {
    move(m->host, m->on_device, slice);
  }
}

static void write_on_both(struct model *m, struct slice slice) {
  for (int i = slice.start; i < slice.end; ++i)
    m->data[i] = m->host[i] = (unsigned char)random_below(&m->seed, 256);
  if (presence_of(m, slice) == PRESENT) write_on_device(m, slice);
}

static void compare_tables(const struct model *m) {
  uint64_t count = 0;
  c_acc_mapping_info info = mapping_at(NULL);
  for (int i = 0; i < BYTES; ++i) {
    const struct mapping *owner = m->owners[i];
    if (!owner || owner->start != i) continue;
    assert_ptr_equal(info.host, m->data + i);
    assert_ptr_equal(info.address, owner->address);
    assert_int_equal(info.bytes, owner->end - i);
    assert_int_equal(info.dynamic_references, owner->dynamic);
    assert_int_equal(info.structured_references, owner->structured);
    info = mapping_at(m->data + owner->end);
    ++count;
  }
  assert_int_equal(info.bytes, 0);
  assert_int_equal(mapping_count(), count);
}

static void make_random_call(struct model *m) {
  const struct slice slice = draw_slice(m);
  switch (random_below(&m->seed, 7)) {
  case 0: enter(m, slice, NULL); break;
  case 1: enter_scope(m, slice); break;
  case 2: look_up(m, slice); break;
  case 3: update(m, slice); break;
  case 4: write_on_both(m, slice); break;
  default: leave(m, slice);
  }
}

TEST(the_table_agrees_with_a_model) {
  static struct model m = {.seed = 5};
  for (int call = 0; call < CALLS; ++call) {
    make_random_call(&m);
    assert_int_equal(memcmp(m.data, m.host, BYTES), 0);
    if (call % 16 == 0) compare_tables(&m);
  }
  for (int i = 0; i < SCOPES; ++i) release(&m, &m.scopes[i]);
  for (int i = 0; i < BYTES; ++i)
    if (m.owners[i])
      leave(&m, (struct slice){i, m.owners[i]->end, C_ACC_MAP_OUT | C_ACC_MAP_FINALIZE});
  assert_memory_equal(m.data, m.host, BYTES);
  assert_int_equal(mapping_count(), 0);
  for (size_t i = 0; i < COUNT_OF(m.seen); ++i) assert_true(m.seen[i] > CALLS / 10);
}

/* Enough for a deep index, which grows and shrinks twice. */
TEST(many_mappings_come_and_go_in_any_order) {
  enum { COUNT = 20000, PHASES = 4 };
  static char data[COUNT][4], *addresses[COUNT];
  uint64_t seed = 11;
  for (int call = 0; call < PHASES * 2 * COUNT; ++call) {
    const int i = random_below(&seed, COUNT);
    const bool is_growing = call / (2 * COUNT) % 2 == 0;
    void *found = NULL;
    OK(c_acc_device_address(C_ACC_SELECTED, data[i], 0, &found));
    assert_ptr_equal(found, addresses[i]);
    assert_false(is_mapped(&data[i][3], 1));
    if (found) OK(c_acc_host_address(C_ACC_SELECTED, addresses[i] + 2, &found));
    if (found) assert_ptr_equal(found, &data[i][2]);
    if (is_growing && !found) addresses[i] = map_new(data[i], 3, 0, NULL);
    if (!is_growing && found && unmap(data[i], 3, 0) == C_ACC_UNMAP_RELEASED) addresses[i] = NULL;
  }
  for (int i = 0; i < COUNT; ++i) {
    if (!addresses[i]) continue;
    assert_ptr_equal(mapping_at(NULL).host, data[i]);
    unmap(data[i], 3, 0);
  }
  assert_int_equal(mapping_count(), 0);
}

int test_model(void) {
  const struct CMUnitTest model[] = {
      INITIALISED(the_table_agrees_with_a_model),
      INITIALISED(many_mappings_come_and_go_in_any_order),
  };
  return cmocka_run_group_tests(model, NULL, NULL);
}
