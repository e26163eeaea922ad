/* tuning_tables FOLDER: how c_smm finds, reads and uses tuning tables. */
#include "../faults/scene.h"
#include "../sample.h"

#include <stdio.h>
#include <sys/stat.h>

#define HEADER "version,language,architecture,type,layout,m,n,k,plan"
#define KEY "1,hip,gfx1100,double,transposed,5,6,7,"
#define PLAN                                                                                       \
  "direct tile=fma rows=1 columns=2 depth=3 warps=2 batch=1 ahead=0 gather=0 overlap=1 groups=1 "  \
  "share=7 reach=0 prefetch=0"

static const char *fixtures;

static void write_table(const char *path, const char *text) {
  FILE *file = fopen(path, "w");
  assert_non_null(file);
  fputs(text, file);
  assert_int_equal(fclose(file), 0);
}

static void use_table(const char *text) {
  write_table("table.csv", text);
  setenv("C_SMM_PARAMS", "table.csv", 1);
}

/* Multiplies, and tells what with. */
static c_smm_statistics choice_for(struct recipe recipe) {
  c_smm_statistics line = {.size = sizeof line};
  pose_as("gfx1100:xnack-");
  OK(c_smm_init());
  check_recipe(recipe);
  OK(c_smm_statistics_query(0, &line));
  OK(c_smm_finalize());
  return line;
}

static const struct recipe keyed = {5, 6, 7, .layout = C_SMM_B_TRANSPOSED};

static void expect_tuned(bool is_tuned) {
  const c_smm_statistics line = choice_for(keyed);
  assert_int_equal(line.is_tuned, is_tuned);
  assert_int_equal(strcmp(line.plan, PLAN) == 0, is_tuned);
}

TEST(the_users_table_is_found_unless_a_variable_says_otherwise) {
  setenv("XDG_DATA_HOME", "", 1);
  setenv("HOME", scene_folder(), 1);
  expect_tuned(false);
  assert_false(mkdir(".local", 0700) || mkdir(".local/share", 0700) ||
               mkdir(".local/share/c_acc", 0700));
  write_table(".local/share/c_acc/params.csv", HEADER "\n" KEY PLAN);
  expect_tuned(true);
  setenv("C_SMM_PARAMS", "none", 1);
  expect_tuned(false);
  use_table(HEADER);
  expect_tuned(false);
  setenv("C_SMM_PARAMS", "", 1);
  setenv("XDG_DATA_HOME", scene_folder(), 1);
  expect_tuned(false);
  assert_int_equal(rename(".local/share/c_acc", "c_acc"), 0);
  expect_tuned(true);
}

TEST(the_users_table_is_not_passed_over_if_it_cannot_be_opened) {
  setenv("XDG_DATA_HOME", scene_folder(), 1);
  /* Unlike a file without permissions, this kind does not open for root either. */
  assert_false(mkdir("c_acc", 0700) || mknod("c_acc/params.csv", S_IFSOCK | 0600, 0));
  REFUSED(c_smm_init(), C_ACC_ERROR_ARGUMENT, "cannot read the tuning table");
}

TEST(a_row_counts_only_for_its_own_key) {
  use_table(HEADER "\n1,cuda,gfx1100,double,transposed,5,6,7," PLAN
                   "\n1,hip,gfx110,double,transposed,5,6,7," PLAN
                   "\n1,hip,gfx1100,float,transposed,5,6,7," PLAN
                   "\n1,hip,gfx1100,double,normal,5,6,7," PLAN
                   "\n1,hip,gfx1100,double,transposed,6,5,7," PLAN
                   "\n1,hip,gfx1100,double,transposed,5,6,8," PLAN);
  expect_tuned(false);
}

TEST(the_later_row_counts) {
  use_table(HEADER "\n" KEY "plain\n" HEADER "\n" KEY PLAN);
  expect_tuned(true);
  use_table(HEADER "\n" KEY PLAN "\n" KEY "heuristic");
  expect_tuned(false);
}

TEST(a_stack_can_ask_for_the_heuristic) {
  use_table(HEADER "\n" KEY PLAN);
  struct recipe recipe = keyed;
  recipe.plan = "heuristic";
  assert_false(choice_for(recipe).is_tuned);
}

TEST(a_row_that_does_not_fit_the_device_leaves_it_to_the_heuristic) {
  static const char *const tables[] = {HEADER "\n" KEY "direct tile=mma", HEADER "\n" KEY "libxsmm",
                                       HEADER "\n" KEY "staged warps_m=16 warps_n=16",
                                       HEADER "\n" KEY "mixed warps=3 teams=2"};
  for (size_t i = 0; i < COUNT_OF(tables); ++i) {
    use_table(tables[i]);
    expect_tuned(false);
  }
}

TEST(a_table_that_was_saved_again_gives_the_same_plan) {
  static const char *const tables[] = {
      "\xef\xbb\xbf" HEADER "\r\n" KEY PLAN "\r\n",
      HEADER "\r" KEY PLAN "\r",
      "sep=;\nPlans, by "
      "architecture\n;;\nVersion;Language;Architecture;Type;Layout;M;N;K;Plan;GFLOPS\n\n"
      "1;HIP;GFX1100;Double;Transposed;5,00;6;7;" PLAN ";12,5\n;;;;;;;;\n",
      "plan\tk\tn\tm\tlayout\ttype\tarchitecture\tlanguage\tversion\n" PLAN
      "\t7\t6\t5\ttransposed\tdouble\tgfx1100\thip\t1.0",
      "Old\n" HEADER "\n" KEY "plain\n\xef\xbb\xbf"
      "2026 results\nby hand, again\n" HEADER "\n" KEY PLAN,
      HEADER "\n\xef\xbb\xbf" HEADER "\n# a rack,\"19 inch\n" KEY "\"" PLAN "\"\n# a,\"b",
      "# mine\n,note," HEADER ",,\n0,\"two\nlines, \"\"quoted\"\"\",\"1\", hip , "
      "\"gfx1100\",double,transposed,5,6,7,\"" PLAN "\",,\n"};
  for (size_t i = 0; i < COUNT_OF(tables); ++i) {
    use_table(tables[i]);
    expect_tuned(true);
  }
}

TEST(a_bad_table_is_refused_with_its_file_and_line) {
  static const char *const cases[][2] = {
      {HEADER "\r\n\r\n" KEY "direct rows=0", "table.csv:3: plan: rows is \"0\"; use 1 to 16"},
      {HEADER "\n" KEY, "table.csv:2: plan: family is \"\""},
      {HEADER "\n2,metal", "table.csv:2: version 2 is of a later release"},
      {HEADER "\n1,metal",
       "table.csv:2: language is \"metal\"; use one of host, cuda, hip, opencl"},
      {HEADER "\n1,hip,,double", "table.csv:2: the architecture is empty"},
      {HEADER "\n1,hip,x,half", "table.csv:2: type is \"half\""},
      {HEADER "\n1,hip,x,double,normal,1.000,5,5,plain", "table.csv:2: m is \"1.000\""},
      {HEADER "\n1,hip,x,double,normal,5,5.5,5,plain", "table.csv:2: n is \"5.5\""},
      {HEADER "\n1,hip,x,double,normal,5,5,0,plain", "table.csv:2: k is 0, for mixed stacks"},
      {HEADER "\n" KEY "\"plain\n" KEY "plain", "table.csv:2: a quote is never closed"},
      {HEADER ",x\n" KEY "plain,\"a\nb\"\nTotal", "table.csv:4: version is \"total\""},
      {HEADER "\nNew\n" KEY PLAN "\n" HEADER, "table.csv:2: version is \"new\""},
      {HEADER "\n1,hip,x\n" HEADER, "table.csv:2: type is \"\""},
      {"version,language,type,m,n,k,plan",
       "table.csv:1: the header has no column \"architecture\""},
      {HEADER ",m", "table.csv:1: the header has more than one column \"m\""},
      {KEY PLAN "\n" HEADER, "table.csv:1: a row comes before the header"},
      {"some other text", "there is no header"}};
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    use_table(cases[i][0]);
    REFUSED(c_smm_init(), C_ACC_ERROR_ARGUMENT, cases[i][1]);
  }
  static const char *const paths[][2] = {{"absent.csv", "cannot read the tuning table absent.csv"},
                                         {".", "cannot read the tuning table ."},
                                         {"/dev/zero", "is larger than 16 MiB"},
                                         {"/proc/self/cmdline", "is not ASCII or UTF-8 text"}};
  for (size_t i = 0; i < COUNT_OF(paths); ++i) {
    setenv("C_SMM_PARAMS", paths[i][0], 1);
    REFUSED(c_smm_init(), C_ACC_ERROR_ARGUMENT, paths[i][1]);
  }
  REFUSED(c_acc_finalize(), C_ACC_ERROR_LIFECYCLE, "no init left");
}

TEST(a_table_of_version_1_opens) {
  char *path = NULL;
  assert_true(asprintf(&path, "%s/version-1.csv", fixtures) > 0);
  setenv("C_SMM_PARAMS", path, 1);
  free(path);
  expect_tuned(true);
  assert_true(choice_for((struct recipe){9, 13, 3, .type = C_SMM_FLOAT, .format = C_SMM_MIXED_32})
                  .is_tuned);
}

int main(int argc, char **argv) {
  if (argc != 2) return EXIT_FAILURE;
  fixtures = argv[1];
  const struct CMUnitTest tables[] = {
      IN_SCENE(the_users_table_is_found_unless_a_variable_says_otherwise),
      IN_SCENE(the_users_table_is_not_passed_over_if_it_cannot_be_opened),
      IN_SCENE(a_row_counts_only_for_its_own_key),
      IN_SCENE(the_later_row_counts),
      IN_SCENE(a_stack_can_ask_for_the_heuristic),
      IN_SCENE(a_row_that_does_not_fit_the_device_leaves_it_to_the_heuristic),
      IN_SCENE(a_table_that_was_saved_again_gives_the_same_plan),
      IN_SCENE(a_bad_table_is_refused_with_its_file_and_line),
      IN_SCENE(a_table_of_version_1_opens),
  };
  return cmocka_run_group_tests(tables, NULL, NULL);
}
