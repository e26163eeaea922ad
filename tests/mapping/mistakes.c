/* The usual mistakes are named: some always, and the others in the checking mode. */
#include "suite.h"

#include <sys/mman.h>

enum { BYTES = 4096 };

static char data[BYTES];

/* What every launch and every library does with a pointer that it is to compute with. */
static c_acc_status use(const void *address) {
  return c_acc_memory_extent(C_ACC_SELECTED, address, &(size_t){0});
}

static void start_checking(const char *level) {
  setenv("C_ACC_CHECK_MEMORY", level, 1);
  OK(c_acc_init());
  memset(data, 1, BYTES);
}

static int stop_checking(void **state) {
  (void)state;
  unsetenv("C_ACC_CHECK_MEMORY");
  return c_acc_finalize();
}

TEST(the_two_addresses_of_a_mapping_are_told_apart) {
  start_checking("0");
  char *address = map_new(data, BYTES, 0, "field");
  REFUSED(c_acc_update_host(address + 8, 8, NULL), C_ACC_ERROR_NOT_MAPPED,
          "is the device's address of the mapping \"field\"");
  if (strcmp(selected_device().backend, "host") == 0)
    OK(use(data));
  else if (use(&address) != C_ACC_SUCCESS) /* some GPUs can use any memory too */
    REFUSED(use(data + 8), C_ACC_ERROR_ARGUMENT, "a host address in the mapping \"field\"");
  unmap(data, BYTES, 0);
  REFUSED(use(address), C_ACC_ERROR_ARGUMENT, "stale address of a mapping");
}

TEST(checking_refuses_host_memory_on_every_backend) {
  start_checking("1");
  REFUSED(use(data), C_ACC_ERROR_ARGUMENT, "is not memory of device 0");
  OK(use(map_new(data, BYTES, 0, "field")));
  REFUSED(c_acc_fill(data, 0, 8, NULL), C_ACC_ERROR_ARGUMENT,
          "a host address in the mapping \"field\"");
  assert_int_equal(data[0], 1);
}

TEST(checking_knows_an_old_address_after_the_array_is_mapped_again) {
  start_checking("1");
  const void *old = map_new(data, BYTES, 0, "field");
  unmap(data, BYTES, 0);
  OK(use(map_new(data, BYTES, 0, "field")));
  REFUSED(use(old), C_ACC_ERROR_ARGUMENT, "stale address of a mapping");
}

static void expect_freed(char *host, const void *address) {
  const char *cause = "the mapping \"lost\" is stale: its host array";
  REFUSED(use(address), C_ACC_ERROR_STALE, cause);
  REFUSED(c_acc_update_host(host, 8, NULL), C_ACC_ERROR_STALE, cause);
  REFUSED(c_acc_unmap(host, BYTES, C_ACC_MAP_OUT, NULL, NULL), C_ACC_ERROR_STALE, cause);
  assert_int_equal(unmap(host, BYTES, 0), C_ACC_UNMAP_RELEASED);
}

TEST(checking_finds_a_mapping_whose_array_was_freed) {
  start_checking("1");
  char *pinned = new_memory(C_ACC_MEMORY_PINNED, BYTES);
  const void *address = map_new(pinned, BYTES, 0, "lost");
  OK(c_acc_memory_free(pinned, NULL));
  expect_freed(pinned, address);

  char *pages = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  address = map_new(pages, BYTES, C_ACC_MAP_IN, "lost");
  munmap(pages, BYTES);
  expect_freed(pages, address);
}

TEST(checking_finds_a_pointer_that_is_attached_to_unmapped_data) {
  start_checking("2");
  NEEDS_POINTERS();
  char *holder[2] = {NULL, data};
  const void *address = map_new(holder, sizeof holder, C_ACC_MAP_IN, "holder");
  map_new(data, BYTES, 0, "target");
  holder[1] += 8;
  OK(c_acc_attach(&holder[1], NULL));
  OK(use(address));
  unmap(data, BYTES, 0);
  REFUSED(use(address), C_ACC_ERROR_STALE, "the pointer at its byte 8 is attached to data that");
  OK(c_acc_detach(&holder[1], 0, NULL));
  OK(use(address));
}

TEST(checking_contents_finds_a_missing_update) {
  start_checking("2");
  char *address = map_new(data, BYTES, C_ACC_MAP_IN, "field");
  OK(use(address));
  data[100] = data[300] = 2;
  REFUSED(use(address + 2000), C_ACC_ERROR_STALE, "the host has changed its byte 100");
  REFUSED(c_acc_map(data, BYTES, C_ACC_MAP_IN, NULL, NULL, NULL), C_ACC_ERROR_STALE,
          "a map does not copy what is present");
  const c_acc_section around = {sizeof around, 1, 1, {2}, {250}};
  OK(c_acc_update_device_strided(&data[100], &around, NULL));
  REFUSED(use(address), C_ACC_ERROR_STALE, "the host has changed its byte 300");
  OK(c_acc_copy_to_device(address + 300, &data[300], 1, NULL));
  OK(use(address));

  /* The device may be ahead of the host. */
  OK(c_acc_fill(address, 3, BYTES, NULL));
  OK(use(address));
  OK(c_acc_update_host(data, 200, NULL));
  OK(c_acc_fill(address, 4, BYTES, NULL));
  OK(use(address));
}

#define CHECKED(test) cmocka_unit_test_teardown(test, stop_checking)

int test_mistakes(void) {
  const struct CMUnitTest mistakes[] = {
      CHECKED(the_two_addresses_of_a_mapping_are_told_apart),
      CHECKED(checking_refuses_host_memory_on_every_backend),
      CHECKED(checking_knows_an_old_address_after_the_array_is_mapped_again),
      CHECKED(checking_finds_a_mapping_whose_array_was_freed),
      CHECKED(checking_finds_a_pointer_that_is_attached_to_unmapped_data),
      CHECKED(checking_contents_finds_a_missing_update),
  };
  return cmocka_run_group_tests(mistakes, NULL, NULL);
}
