/* What C_SMM_TRACE writes. */
#include "../faults/scene.h"
#include "../sample.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum { ROOM = 1 << 14 }; /* elements of each array */

/* The caller frees it. */
static char *text_of(const char *path) {
  char *text = NULL;
  FILE *file = fopen(path, "r");
  assert_non_null(file);
  assert_true(getdelim(&text, &(size_t){0}, '\0', file) > 0);
  fclose(file);
  return text;
}

static void expect_trace(const char *path, const char *wanted) {
  char *text = text_of(path);
  assert_string_equal(text, wanted);
  free(text);
}

static int count_in_trace(const char *part) {
  char *text = text_of("trace");
  int count = 0;
  for (const char *at = text; (at = strstr(at, part)); ++at) ++count;
  free(text);
  return count;
}

/* Finalize frees the memory. */
static c_smm_stack begin(const void *entries, size_t bytes) {
  static const double zeros[2 * ROOM];
  setenv("C_SMM_TRACE", "trace", 1);
  OK(c_smm_init());
  const void *input = upload(zeros, sizeof zeros);
  return (c_smm_stack){sizeof(c_smm_stack),
                       1,
                       upload(entries, bytes),
                       input,
                       input,
                       upload(zeros, sizeof zeros),
                       .m = 1,
                       .n = 1,
                       .k = 1,
                       .layout = C_SMM_B_TRANSPOSED};
}

static void multiply_one(void) {
  const c_smm_stack stack = begin((int32_t[]){7, 8, 9}, sizeof(int32_t[3]));
  OK(c_smm_multiply(&stack, NULL));
  OK(c_smm_finalize());
}

TEST(blocks_are_moved_together_and_keep_their_order_and_their_reuse) {
  const int64_t entries[][3] = {{901, 1, 501}, {101, 1, 501}, {901, 301, 21}};
  const int32_t tasks[][6] = {{1, 2, 3, 50, 60, 70}, {3, 1, 2, 10, 20, 30}};
  c_smm_stack stack = begin(entries, sizeof entries), mixed = stack;
  stack.count = 3, stack.m = 2, stack.n = 3, stack.k = 4;
  stack.format = C_SMM_UNIFORM_64, stack.index_base = 1;
  mixed.count = 2, mixed.entries = upload(tasks, sizeof tasks);
  mixed.format = C_SMM_MIXED_32, mixed.type = C_SMM_COMPLEX_FLOAT, mixed.layout = C_SMM_B_NORMAL;
  OK(c_smm_multiply(&stack, NULL));
  OK(c_acc_stream_synchronize(NULL));
  OK(c_smm_multiply(&mixed, NULL));
  OK(c_smm_finalize());
  expect_trace("trace", "version 1\nflops 2 3 4 144\nflops 8 8 0 96 complex-float normal\n"
                        "stack uniform 3\n2 3 4 8 0 6\n2 3 4 0 0 6\n2 3 4 8 12 0\n"
                        "stack mixed 2 complex-float normal\n1 2 3 22 26 15\n3 1 2 16 24 12\n");
}

TEST(all_flops_count_but_few_stacks_are_kept_from_across_the_run) {
  static const int32_t entries[100][3];
  c_smm_stack stack = begin(entries, sizeof entries);
  for (stack.count = 1; stack.count <= 100; ++stack.count) OK(c_smm_multiply(&stack, NULL));
  OK(c_smm_finalize());
  assert_int_equal(count_in_trace("flops 1 1 1 10100\n"), 1);
  assert_int_equal(count_in_trace("stack"), 4);
  assert_int_equal(count_in_trace("stack uniform 8\n") + count_in_trace("stack uniform 64\n"), 2);
}

TEST(a_long_stack_is_cut) {
  static const int32_t entries[40000][3];
  c_smm_stack stack = begin(entries, sizeof entries);
  stack.count = COUNT_OF(entries);
  OK(c_smm_multiply(&stack, NULL));
  OK(c_smm_finalize());
  assert_int_equal(count_in_trace("flops 1 1 1 80000\nstack uniform 32768\n"), 1);
}

TEST(of_many_shapes_those_with_the_most_flops_keep_their_stacks) {
  c_smm_stack stack = begin((int32_t[3]){0}, sizeof(int32_t[3]));
  for (int i = 0; i < 100; ++i) {
    stack.k = 1 + i * 37 % 100;
    OK(c_smm_multiply(&stack, NULL));
  }
  OK(c_smm_finalize());
  assert_int_equal(count_in_trace("flops"), 100);
  assert_int_equal(count_in_trace("stack"), 64);
  assert_int_equal(count_in_trace("\n1 1 37 "), 1);
  assert_int_equal(count_in_trace("\n1 1 36 "), 0);
}

TEST(a_later_init_adds_to_the_file) {
  multiply_one();
  multiply_one();
  expect_trace("trace", "version 1\nflops 1 1 1 2\nstack uniform 1\n1 1 1 0 0 0\n"
                        "version 1\nflops 1 1 1 2\nstack uniform 1\n1 1 1 1 1 1\n");
}

static void write_file(const char *path, const char *text) {
  FILE *file = fopen(path, "w");
  assert_non_null(file);
  fputs(text, file);
  fclose(file);
}

#define EARLIER "version 1\nflops 2 3 4 48\nstack uniform 1\n2 3 4 10 20 30\n"
#define ONE_AT(offsets) "version 1\nflops 1 1 1 2\nstack uniform 1\n1 1 1 " offsets "\n"

TEST(an_earlier_trace_is_kept_and_its_blocks_are_avoided) {
  write_file("trace", EARLIER);
  multiply_one();
  expect_trace("trace", EARLIER ONE_AT("18 32 36"));
}

TEST(a_file_that_cannot_be_extended_is_left_alone) {
  const char *const texts[] = {"notes\n",
                               "version 2\n",
                               "stack uniform 1\n1 1 1 0 0 0\n",
                               "version 1\nstack uniform 2\n1 1 1 0 0 0\n",
                               "version 1\nstack uniform 2\n1 1 1 0 0 0\nversion 1\n",
                               "version 1\nstack uniform 1\n1 1 1 0 0 1",
                               "version 1\nstack uniform 1\n1 1 1 0 0 2147483645\n"};
  for (size_t i = 0; i < COUNT_OF(texts); ++i) {
    write_file("trace", texts[i]);
    multiply_one();
    multiply_one();
    expect_trace("trace", texts[i]);
    expect_trace("trace-2", ONE_AT("0 0 0") ONE_AT("1 1 1"));
    remove("trace-2");
  }
}

TEST(the_file_stays_where_it_was_at_init) {
  const c_smm_stack stack = begin((int32_t[3]){0}, sizeof(int32_t[3]));
  OK(c_smm_multiply(&stack, NULL));
  assert_int_equal(chdir("/proc"), 0);
  OK(c_smm_finalize());
  assert_int_equal(chdir(scene_folder()), 0);
  expect_trace("trace", ONE_AT("0 0 0"));
}

static void die_before_finalize(void) {
  begin((int32_t[3]){0}, sizeof(int32_t[3]));
  raise(SIGKILL);
}

TEST(a_process_that_dies_leaves_the_file_as_it_was) {
  write_file("trace", EARLIER);
  assert_int_equal(await_child(start_child(die_before_finalize)), 128 + SIGKILL);
  expect_trace("trace", EARLIER);
}

static void run_out_of_room(void) {
  begin((int32_t[3]){0}, sizeof(int32_t[3]));
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){strlen(EARLIER) + 3, strlen(EARLIER) + 3});
  REFUSED(c_smm_finalize(), C_ACC_ERROR_ARGUMENT, "too large");
}

TEST(a_write_that_fails_leaves_the_file_as_it_was) {
  write_file("trace", EARLIER);
  in_child(run_out_of_room);
  expect_trace("trace", EARLIER);
}

enum { PROCESSES = 4, CYCLES = 16 };

static void multiply_in_cycles(void) {
  for (int i = 0; i < CYCLES; ++i) multiply_one();
}

TEST(processes_share_a_file) {
  pid_t children[PROCESSES];
  for (int i = 0; i < PROCESSES; ++i) children[i] = start_child(multiply_in_cycles);
  for (int i = 0; i < PROCESSES; ++i) assert_int_equal(await_child(children[i]), 0);
  char wanted[PROCESSES * CYCLES * 64], *end = wanted;
  for (int i = 0; i < PROCESSES * CYCLES; ++i) end += sprintf(end, ONE_AT("%d %d %d"), i, i, i);
  expect_trace("trace", wanted);
}

TEST(each_rank_has_its_own_file) {
  setenv("SLURM_PROCID", "0", 1);
  setenv("OMPI_COMM_WORLD_RANK", "3", 1);
  multiply_one();
  assert_int_equal(count_files("trace*"), 1);
  expect_trace("trace.3", "version 1\nflops 1 1 1 2\nstack uniform 1\n1 1 1 0 0 0\n");
}

TEST(a_file_that_cannot_be_written_is_named) {
  setenv("C_SMM_TRACE", "absent/trace", 1);
  REFUSED(c_smm_init(), C_ACC_ERROR_ARGUMENT, "C_SMM_TRACE: cannot write absent/trace");
  setenv("C_SMM_TRACE", "/dev/full", 1);
  OK(c_smm_init());
  REFUSED(c_smm_finalize(), C_ACC_ERROR_ARGUMENT, "No space left");
  REFUSED(c_acc_finalize(), C_ACC_ERROR_LIFECYCLE, "no init left");
}

int main(void) {
  const struct CMUnitTest traces[] = {
      /* These fork, so they come before this process has made an init. */
      IN_SCENE(a_process_that_dies_leaves_the_file_as_it_was),
      IN_SCENE(a_write_that_fails_leaves_the_file_as_it_was),
      IN_SCENE(processes_share_a_file),

      IN_SCENE(blocks_are_moved_together_and_keep_their_order_and_their_reuse),
      IN_SCENE(all_flops_count_but_few_stacks_are_kept_from_across_the_run),
      IN_SCENE(a_long_stack_is_cut),
      IN_SCENE(of_many_shapes_those_with_the_most_flops_keep_their_stacks),
      IN_SCENE(a_later_init_adds_to_the_file),
      IN_SCENE(an_earlier_trace_is_kept_and_its_blocks_are_avoided),
      IN_SCENE(a_file_that_cannot_be_extended_is_left_alone),
      IN_SCENE(the_file_stays_where_it_was_at_init),
      IN_SCENE(each_rank_has_its_own_file),
      IN_SCENE(a_file_that_cannot_be_written_is_named),
  };
  return cmocka_run_group_tests(traces, NULL, NULL);
}
