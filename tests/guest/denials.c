/* The system denies a resource. The call takes a slower path or fails, and the process lives. */
#include "common/host/xsmm.h"
#include "tests/bsm/plain.h"
#include "tests/faults/scene.h"
#include "tests/sample.h"

#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

/* Returns the old limit. */
static rlim_t set_limit(int resource, rlim_t value) {
  struct rlimit limit;
  assert_int_equal(getrlimit(resource, &limit), 0);
  assert_int_equal(setrlimit(resource, &(struct rlimit){value, limit.rlim_max}), 0);
  return limit.rlim_cur;
}

static void start(const char *backend) {
  setenv("C_ACC_BACKEND", backend, 1);
  OK(c_bsm_init());
}

static struct sparse dense_matrix(void) {
  static const int32_t sizes[] = {23, 23, 23, 23, 23, 23, 23, 23, 23, 23, 23, 23};
  const struct sizes both = {COUNT_OF(sizes), sizes};
  return sparse_random(C_SMM_DOUBLE, both, both, 100, 1);
}

/* Both have work for several threads. */
static void multiply_on_the_host(void) {
  SCOPED struct sparse a = dense_matrix();
  start("host");
  check_recipe((struct recipe){23, 23, 23, .count = 2000});
  assert_true(product_is_right(&(struct product){&a, &a, &a, .alpha = 1, .quantum = 1}, NULL));
  OK(c_bsm_finalize());
}

static void multiply_without_threads(void) {
  deny_threads();
  multiply_on_the_host();
}

TEST(without_threads_the_host_uses_the_callers) { in_child(multiply_without_threads); }

/* The matrix is large enough to pass through pinned buffers. */
static void transfer_without_threads(void) {
  SCOPED struct sparse large = sparse_random(C_SMM_DOUBLE, SIZES(400), SIZES(400), 100, 1);
  deny_threads();
  setenv("C_ACC_TEST_ARCHITECTURE", "sm_80", 1);
  start("test");
  assert_true(matrix_holds(sparse_upload(&large, NULL), &large, NULL));
  OK(c_bsm_finalize());
}

TEST(without_threads_the_caller_stages_a_transfer) { in_child(transfer_without_threads); }

static void start_opencl_without_threads(void) {
  deny_threads();
  setenv("C_ACC_BACKEND", "opencl", 1);
  REFUSED(c_acc_init(), C_ACC_ERROR_UNAVAILABLE,
          strstr(BUILT_BACKENDS, "opencl") ? "the system allows only 0" : "there is no");
}

TEST(without_threads_opencl_is_not_started) { in_child(start_opencl_without_threads); }

/* Asks libxsmm itself, since the products prefer other kernels on some processors. */
static bool has_generated_code(int edge) {
  return xsmm_dispatch((struct xsmm_shape){false, false, edge, edge, edge, edge, edge, edge});
}

/* As under SELinux or systemd's MemoryDenyWriteExecute. The request came with Linux 6.3. */
static void multiply_without_generated_code(void) {
  enum { SET_MDWE = 65, REFUSE_EXEC_GAIN = 1 };
  if (prctl(SET_MDWE, REFUSE_EXEC_GAIN, 0, 0, 0) != 0) _exit(EXIT_SKIPPED);
  assert_false(has_generated_code(5));
  multiply_on_the_host();
}

TEST(without_executable_memory_the_host_still_multiplies) {
  in_child_or_skip(multiply_without_generated_code, "this kernel cannot deny executable memory");
}

static void write_past_the_size_limit(void) {
  SCOPED struct sparse a = dense_matrix();
  setenv("C_SMM_TRACE", "trace", 1);
  start("host");
  c_bsm_matrix matrix = sparse_upload(&a, NULL);
  check_recipe((struct recipe){.m = 5, .n = 5, .k = 5});
  const rlim_t limit = set_limit(RLIMIT_FSIZE, 16);
  const c_acc_status written = c_bsm_write(matrix, "a.mtx", NULL);
  const bool names_cause = strstr(c_acc_error_message(), "File too large");
  const c_acc_status traced = c_bsm_finalize();
  set_limit(RLIMIT_FSIZE, limit);
  assert_true(written == C_ACC_ERROR_FILE && names_cause && count_files("a.mtx") == 0);
  assert_true(traced != C_ACC_SUCCESS && strstr(c_acc_error_message(), "File too large"));
}

TEST(a_limit_on_the_size_of_files_is_an_error) { in_child(write_past_the_size_limit); }

static void *read_a_little(void *pipe_ends) {
  const int end = *(int *)pipe_ends;
  assert_int_equal(read(end, &(char){0}, 1), 1);
  close(end);
  return NULL;
}

static void write_to_a_reader_that_leaves(void) {
  SCOPED struct sparse a = dense_matrix();
  int ends[2];
  char path[32];
  pthread_t reader;
  start("host");
  assert_int_equal(pipe(ends), 0);
  assert_int_equal(pthread_create(&reader, NULL, read_a_little, ends), 0);
  snprintf(path, sizeof path, "/proc/self/fd/%d", ends[1]);
  REFUSED(c_bsm_write(sparse_upload(&a, NULL), path, NULL), C_ACC_ERROR_FILE, "Broken pipe");
}

TEST(a_broken_pipe_is_an_error) { in_child(write_to_a_reader_that_leaves); }

static void work_without_descriptors(void) {
  SCOPED struct sparse a = dense_matrix();
  setenv("C_ACC_BACKEND", "host", 1);
  const rlim_t limit = set_limit(RLIMIT_NOFILE, 0);
  REFUSED(c_bsm_init(), C_ACC_ERROR_UNAVAILABLE, "Too many open files");
  set_limit(RLIMIT_NOFILE, limit);
  start("host");
  set_limit(RLIMIT_NOFILE, 0);
  check_recipe((struct recipe){.m = 23, .n = 23, .k = 23});
  REFUSED(c_bsm_write(sparse_upload(&a, NULL), "a.mtx", NULL), C_ACC_ERROR_FILE,
          "Too many open files");
  OK(c_bsm_finalize());
}

TEST(without_descriptors_only_files_fail) { in_child(work_without_descriptors); }

static rlim_t mapped_bytes(void) {
  char line[256] = "";
  FILE *file = fopen("/proc/self/statm", "re");
  assert_true(file && fgets(line, sizeof line, file));
  fclose(file);
  return strtoul(line, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

/* Each attempt has more room than the one before, until the product succeeds. */
static void multiply_in_little_address_space(void) {
  SCOPED struct sparse a = dense_matrix();
  const struct product product = {&a, &a, &a, .alpha = 1, .quantum = 1};
  SCOPED struct sparse wanted = plain_multiply(&product, &(struct tally){0});
  start("host");
  c_bsm_matrix matrix = sparse_upload(&a, NULL);
  c_acc_status status = C_ACC_ERROR_OUT_OF_MEMORY;
  for (rlim_t room = 0; status == C_ACC_ERROR_OUT_OF_MEMORY; room += room / 4 + (64 << 10)) {
    const rlim_t limit = set_limit(RLIMIT_AS, mapped_bytes() + room);
    status = multiply_as(&product, matrix, matrix, matrix, NULL, NULL);
    set_limit(RLIMIT_AS, limit);
  }
  OK(status);
  assert_true(matrix_holds(matrix, &wanted, NULL));
}

TEST(a_limit_on_address_space_is_an_error) {
#ifdef __SANITIZE_ADDRESS__
  SKIP("AddressSanitizer cannot live with that limit");
#endif
  in_child(multiply_in_little_address_space);
}

/* The heap has room, so libxsmm puts its code there once it can map nothing. */
static void multiply_a_new_shape_without_address_space(void) {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  start("host");
  check_recipe((struct recipe){23, 23, 23, .count = 10});
  if (!has_generated_code(5)) _exit(EXIT_SKIPPED);
  void *volatile room = malloc(64 << 20);
  free(room);
  set_limit(RLIMIT_AS, mapped_bytes());
  assert_false(has_generated_code(6));
  check_recipe((struct recipe){22, 23, 23, .count = 10});
}

TEST(a_new_shape_needs_no_address_space_for_code) {
#ifdef __SANITIZE_ADDRESS__
  SKIP("AddressSanitizer cannot live with that limit");
#endif
  if (strstr(LIBXSMM_PATH, ".so")) SKIP("a shared libxsmm has this fault");
  in_child_or_skip(multiply_a_new_shape_without_address_space, "it needs libxsmm");
}

int main(void) {
  const struct CMUnitTest denials[] = {
      IN_SCENE(without_threads_the_host_uses_the_callers),
      IN_SCENE(without_threads_the_caller_stages_a_transfer),
      IN_SCENE(without_threads_opencl_is_not_started),
      IN_SCENE(without_executable_memory_the_host_still_multiplies),
      IN_SCENE(a_limit_on_the_size_of_files_is_an_error),
      IN_SCENE(a_broken_pipe_is_an_error),
      IN_SCENE(without_descriptors_only_files_fail),
      IN_SCENE(a_limit_on_address_space_is_an_error),
      IN_SCENE(a_new_shape_needs_no_address_space_for_code)};
  return cmocka_run_group_tests(denials, NULL, NULL);
}
