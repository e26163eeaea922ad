/* Pointers within mapped data. */
#include "suite.h"

/* As in kernels.cl. */
struct list {
  int value;
  struct list *next;
};

static void *next_on_device(const struct list *copy) {
  struct list list;
  OK(c_acc_copy_to_host(&list, copy, sizeof list, NULL));
  return list.next;
}

TEST(a_backend_without_pointers_says_so) {
  if (stores_pointers()) SKIP("the backend stores pointers");
  struct list list = {1, &list};
  map_new(&list, sizeof list, C_ACC_MAP_IN, NULL);
  REFUSED(c_acc_attach(&list.next, NULL), C_ACC_ERROR_UNSUPPORTED, "pointers in device memory");
  OK(c_acc_detach(&list.next, 0, NULL));
  unmap(&list, sizeof list, 0);
}

static void add_up_on_host(void *data) {
  struct list *head = *(struct list **)data;
  for (const struct list *at = head->next; at; at = at->next) head->value += at->value;
}

TEST(the_device_follows_attached_pointers) {
  NEEDS_POINTERS();
  struct list rest[2] = {{20, &rest[1]}, {300, NULL}}, head = {1, rest};
  void *copy = map_new(&head, sizeof head, C_ACC_MAP_IN, "head");
  map_new(rest, sizeof rest, C_ACC_MAP_IN, "rest");
  OK(c_acc_attach(&head.next, NULL));
  OK(c_acc_attach(&rest[0].next, NULL));
  OK(c_acc_attach(&rest[1].next, NULL));
  assert_int_equal(mapping_at(rest).attached_pointers, 2);
  rest[0].value = rest[1].value = -1; /* which the device must not see */

  c_acc_kernel kernel = new_kernel("add_up");
  OK(kernel
         ? c_acc_kernel_launch(kernel, &(c_acc_grid){{1}, {1}}, &(c_acc_argument){copy, 0}, 1, NULL)
         : c_acc_stream_call(NULL, add_up_on_host, &copy, sizeof copy));
  unmap(&head, sizeof head, C_ACC_MAP_OUT);
  unmap(rest, sizeof rest, C_ACC_MAP_OUT);
  assert_int_equal(head.value, 321);
  assert_true(head.next == rest && rest[0].next == &rest[1] && rest[1].value == 300);
  OK(c_acc_kernel_destroy(kernel));
}

TEST(attachments_are_counted_and_survive_updates) {
  NEEDS_POINTERS();
  struct list lists[3] = {{0, &lists[1]}};
  struct list *copies = map_new(lists, sizeof lists, C_ACC_MAP_IN, NULL);
  OK(c_acc_attach(&lists->next, NULL));
  OK(c_acc_attach(&lists->next, NULL));
  OK(c_acc_update_device(lists, sizeof lists, NULL));
  OK(c_acc_update_host(lists, sizeof lists, NULL));
  assert_ptr_equal(lists->next, &lists[1]);
  OK(c_acc_detach(&lists->next, 0, NULL));
  assert_ptr_equal(next_on_device(copies), &copies[1]);

  lists->next = &lists[2]; /* a new target starts a new count */
  OK(c_acc_attach(&lists->next, NULL));
  assert_ptr_equal(next_on_device(copies), &copies[2]);
  OK(c_acc_detach(&lists->next, 0, NULL));
  assert_ptr_equal(next_on_device(copies), &lists[2]);
  OK(c_acc_detach(&lists->next, 0, NULL));

  OK(c_acc_attach(&lists->next, NULL));
  OK(c_acc_attach(&lists->next, NULL));
  OK(c_acc_detach(&lists->next, C_ACC_MAP_FINALIZE, NULL));
  assert_int_equal(mapping_at(lists).attached_pointers, 0);
  unmap(lists, sizeof lists, 0);
}

TEST(an_absent_parent_or_target_is_named) {
  NEEDS_POINTERS();
  struct list tail = {0}, head = {0, &tail};
  REFUSED(c_acc_attach(&head.next, NULL), C_ACC_ERROR_NOT_MAPPED, "is not within data");
  OK(c_acc_detach(&head.next, 0, NULL));
  const struct list *copy = map_new(&head, sizeof head, C_ACC_MAP_IN, NULL);
  REFUSED(c_acc_attach(&head.next, NULL), C_ACC_ERROR_NOT_MAPPED, "points to");
  REFUSED(c_acc_attach(NULL, NULL), C_ACC_ERROR_ARGUMENT, "member is NULL");
  assert_ptr_equal(next_on_device(copy), &tail);
  unmap(&head, sizeof head, 0);
}

int test_attach(void) {
  const struct CMUnitTest attach[] = {
      INITIALISED(a_backend_without_pointers_says_so),
      INITIALISED(the_device_follows_attached_pointers),
      INITIALISED(attachments_are_counted_and_survive_updates),
      INITIALISED(an_absent_parent_or_target_is_named),
  };
  return cmocka_run_group_tests(attach, NULL, NULL);
}
