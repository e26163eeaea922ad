/* The kernel cache on disk can only save time. Each test is a process of its own. */
#include "scene.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <linux/capability.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PROCESSES = 32, NOBODY = 65534 };

/* Runs a kernel within an init of its own, and returns the number of compilations. */
static long run_text(const char *text) {
  const c_acc_kernel_source source = {sizeof source, text, .entry = "mark"};
  c_acc_kernel kernel = NULL;
  OK(c_acc_init());
  void *out = new_memory(C_ACC_MEMORY_DEVICE, 1);
  OK(c_acc_kernel_create(C_ACC_SELECTED, &source, &kernel));
  OK(c_acc_kernel_launch(kernel, &(c_acc_grid){{1}, {1}}, &(c_acc_argument){out, 0}, 1, NULL));
  expect_bytes(out, 1, 7, NULL);
  const long compilations = plugin_controls()->compilations;
  OK(c_acc_finalize());
  return compilations;
}

#define MARK "C_ACC_KERNEL void mark(C_ACC_GLOBAL char *out) { *out = 7; }"

static long run_kernel(void) { return run_text(MARK); }
static void expect_miss(void) { assert_int_equal(run_kernel(), 1); }
static void expect_hit(void) { assert_int_equal(run_kernel(), 0); }
static void expect_either(void) { assert_in_range(run_kernel(), 0, 1); }

/* Fills the cache, and returns the path of its only file. */
static const char *cached_file(void) {
  static char path[PATH_MAX];
  glob_t files;
  expect_miss();
  assert_int_equal(glob("cache/*", 0, NULL, &files), 0);
  assert_int_equal(files.gl_pathc, 1);
  snprintf(path, sizeof path, "%s", *files.gl_pathv);
  globfree(&files);
  return path;
}

static void expect_repair(void) {
  expect_miss();
  expect_hit();
}

static void die_in_the_compiler(void) {
  setenv("C_ACC_TEST_DIE_IN_COMPILER", "1", 1);
  run_kernel();
}

static int gate[2];

static void start_together(void) {
  close(gate[1]);
  assert_int_equal(read(gate[0], &(char){0}, 1), 0);
  expect_either();
}

static void share_a_cache(void) {
  pid_t children[PROCESSES - 1];
  assert_int_equal(await_child(start_child(die_in_the_compiler)), 128 + SIGKILL);
  assert_int_equal(pipe(gate), 0);
  for (size_t i = 0; i < COUNT_OF(children); ++i) children[i] = start_child(start_together);
  close(gate[1]);
  for (size_t i = 0; i < COUNT_OF(children); ++i) assert_int_equal(await_child(children[i]), 0);
  assert_int_equal(count_files("cache/*"), 1);
  expect_hit();
}

static void damage_a_file(void) {
  const char *path = cached_file();
  struct stat file;
  assert_int_equal(stat(path, &file), 0);
  const off_t places[] = {0, 16, 24, 31, 32, 40, file.st_size / 4, file.st_size - 9};
  for (size_t i = 0; i < COUNT_OF(places); ++i) {
    const int descriptor = open(path, O_RDWR);
    char byte = 0;
    assert_int_equal(pread(descriptor, &byte, 1, places[i]), 1);
    assert_int_equal(pwrite(descriptor, &(char){(char)(byte ^ 1)}, 1, places[i]), 1);
    close(descriptor);
    expect_repair();
    assert_int_equal(truncate(path, places[i]), 0);
    expect_repair();
  }
  assert_int_equal(truncate(path, file.st_size + 1), 0);
  expect_repair();
  assert_int_equal(unlink(path) | mkfifo(path, S_IRWXU), 0);
  expect_repair();
}

static void expose_a_file(void) {
  const char *path = cached_file();
  struct stat folder;
  assert_int_equal(stat("cache", &folder), 0);
  assert_int_equal(folder.st_mode & (S_IRWXG | S_IRWXO), 0);
  assert_int_equal(chmod(path, 0620), 0);
  expect_repair();
  assert_int_equal(chmod(path, 0602), 0);
  expect_repair();
  assert_int_equal(rename(path, "elsewhere") | symlink("../elsewhere", path), 0);
  expect_repair();
  if (chown(path, NOBODY, NOBODY) == 0)
    expect_repair();
  else
    print_message("skipped in part: only root can give a file to another user\n");
}

/* Root writes anywhere. As another user it might not reach the plugins, so it stays root. */
static void give_up_overriding_permissions(void) {
  struct __user_cap_header_struct process = {_LINUX_CAPABILITY_VERSION_3, 0};
  struct __user_cap_data_struct rights[_LINUX_CAPABILITY_U32S_3] = {{0}};
  assert_int_equal(syscall(SYS_capget, &process, rights), 0);
  rights[CAP_TO_INDEX(CAP_DAC_OVERRIDE)].effective &= ~CAP_TO_MASK(CAP_DAC_OVERRIDE);
  assert_int_equal(syscall(SYS_capset, &process, rights), 0);
}

static void use_a_read_only_cache(void) {
  cached_file();
  assert_int_equal(chmod("cache", S_IRUSR | S_IXUSR), 0);
  give_up_overriding_permissions();
  expect_hit();
  pose_as("another");
  expect_miss();
  expect_miss();
  assert_int_equal(count_files("cache/*"), 1);
  chmod("cache", S_IRWXU);
}

/* A limit on the size of files fails a write as a full disk does. */
static void fill_the_disk(void) {
  unlink(cached_file());
  signal(SIGXFSZ, SIG_IGN);
  assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100}), 0);
  expect_miss();
  expect_miss();
  assert_int_equal(count_files("cache/*"), 0);
}

static void block_the_folder(void) {
  close(creat("cache", S_IRUSR));
  expect_miss();
  expect_miss();
}

static void change_the_compilers_variables(void) {
  expect_repair();
  setenv("HIPRTC_COMPILE_OPTIONS_APPEND", "-O1", 1);
  expect_repair();
  setenv("HIPRTC_COMPILE_OPTIONS_APPEND", "-O2", 1);
  expect_miss();
  setenv("UNRELATED", "1", 1);
  expect_hit();
}

static void include_a_file(void) {
  for (int run = 0; run < 2; ++run) assert_int_equal(run_text(" # include <stddef.h>\n" MARK), 1);
}

TEST(the_compilers_variables_are_in_the_key) { in_child(change_the_compilers_variables); }
TEST(a_source_that_includes_files_is_not_kept) { in_child(include_a_file); }
TEST(many_processes_share_it_though_one_is_killed) { in_child(share_a_cache); }
TEST(a_damaged_file_is_replaced) { in_child(damage_a_file); }
TEST(what_another_user_can_write_is_not_loaded) { in_child(expose_a_file); }
TEST(a_read_only_cache_is_read) { in_child(use_a_read_only_cache); }
TEST(a_full_disk_is_left_without_a_partial_file) { in_child(fill_the_disk); }
TEST(a_folder_that_cannot_be_made_is_done_without) { in_child(block_the_folder); }

int main(void) {
  const struct CMUnitTest cache[] = {
      IN_SCENE(the_compilers_variables_are_in_the_key),
      IN_SCENE(a_source_that_includes_files_is_not_kept),
      IN_SCENE(many_processes_share_it_though_one_is_killed),
      IN_SCENE(a_damaged_file_is_replaced),
      IN_SCENE(what_another_user_can_write_is_not_loaded),
      IN_SCENE(a_read_only_cache_is_read),
      IN_SCENE(a_full_disk_is_left_without_a_partial_file),
      IN_SCENE(a_folder_that_cannot_be_made_is_done_without),
  };
  return cmocka_run_group_tests(cache, NULL, NULL);
}
