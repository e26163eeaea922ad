/* The resolver of includes. The host's preprocessor judges it: a resolved text must give what the
 * same files give from the disk, file names and line numbers included. */
#include "common/kernel_text.h"
#include "../support.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

extern const struct kernel_file sample_files[];

#define GUARDED(name, text) "/* A title. */\n#ifndef " name "\n#define " name "\n" text "#endif\n"
#define HERE " __FILE__ __LINE__\n"

static const struct kernel_file files[] = {
    {"top.h", GUARDED("TOP", "top" HERE)},
    {"a/top.h", GUARDED("A_TOP", "a_top" HERE)},
    {"a/both.h", GUARDED("BOTH", "#include \"top.h\"\n#include \"b/deep.h\"\nboth" HERE)},
    {"b/deep.h", GUARDED("DEEP", "#include \"top.h\"\n#include \"a/both.h\"\ndeep" HERE)},
    {"b/choice.h", GUARDED("CHOICE", "#if Y\n#include \"top.h\"\n#endif\nchoice" HERE)},
    {"again.h", "again __FILE__ __LINE__ // no end of line"},
    {"default.h", "#ifndef N\n#define N\n#endif\ndefault" HERE},
    {"either.h", "#ifndef E\n#define E\nfirst\n#else\nsecond\n#endif\n"},
    {"windows.h", "#ifndef W\r\n#define W \\\r\n 1\r\n#include \"top.h\"\r\nw" HERE "#endif\r\n"},
    {"loop.h", "#include \"loop.h\"\n"},
    {NULL, NULL}};

static void write_file(const char *name, const char *text) {
  FILE *file = fopen(name, "w");
  assert_non_null(file);
  fputs(text, file);
  assert_int_equal(fclose(file), 0);
}

static int enter_folder(void **state) {
  static char folder[] = P_tmpdir "/c_acc-kernel-text-XXXXXX";
  *state = mkdtemp(folder);
  if (!*state || chdir(folder) || mkdir("a", 0700) || mkdir("b", 0700) || mkdir("empty", 0700))
    return -1;
  for (const struct kernel_file *file = files; file->name; ++file)
    write_file(file->name, file->text);
  return 0;
}

static int remove_folder(void **state) {
  for (const struct kernel_file *file = files; file->name; ++file) remove(file->name);
  return remove("source") | remove("empty/resolved") | remove("empty") | remove("a") | remove("b") |
         remove(*state);
}

/* The words that the preprocessor prints, without the "./" of files that it finds by -I. */
static void preprocess(const char *options, int choices, char *words, size_t capacity) {
  char command[256];
  snprintf(command, sizeof command,
           "cc -E -P -w -xc -DX=%d -DY=%d %s 2>&1 | sed 's|\"[.]/|\"|g' | tr -s ' \\n' ' '",
           choices % 2, choices / 2, options);
  FILE *output = popen(command, "r");
  assert_non_null(output);
  words[fread(words, 1, capacity - 1, output)] = '\0';
  assert_int_equal(pclose(output), 0);
}

/* It resolves twice, as a library and then the core do. */
static void check_against_preprocessor(const char *text) {
  char *once = NULL, *twice = NULL, *named = NULL, wanted[4096], found[4096];
  OK(kernel_text_resolve(text, files + 1, &once));
  OK(kernel_text_resolve(once, (struct kernel_file[]){files[0], {NULL, NULL}}, &twice));
  assert_true(asprintf(&named, "#line 1 \"source\"\n%s", twice) > 0);
  write_file("source", text);
  write_file("empty/resolved", named);
  for (int choices = 0; choices < 4; ++choices) {
    preprocess("-I. source", choices, wanted, sizeof wanted);
    preprocess("empty/resolved", choices, found, sizeof found);
    assert_non_null(strstr(wanted, "end \"source\""));
    assert_string_equal(found, wanted);
  }
  free(once);
  free(twice);
  free(named);
}

TEST(nested_repeated_and_cyclic_includes_are_as_in_c) {
  check_against_preprocessor("#include \"a/both.h\"\n#include \"b/deep.h\"\n"
                             "#include \"again.h\"\n#include \"again.h\"\n"
                             "#include \"default.h\"\n#include \"default.h\"\n"
                             "#include \"either.h\"\n#include \"either.h\"\n"
                             "#include \"windows.h\"\nend" HERE);
}

TEST(includes_under_conditions_are_as_in_c) {
  check_against_preprocessor("#if X\n#include \"b/choice.h\"\nx" HERE "#elif Y\ny" HERE
                             "#include \"a/both.h\"\n#else\n# if 0\n#include \"top.h\"\n# endif\n"
                             "neither" HERE "#endif\nafter" HERE "#include \"b/choice.h\"\n"
                             "#include \"top.h\"\n#include \"a/both.h\"\nend" HERE);
}

TEST(comments_and_literals_hide_includes_as_in_c) {
  check_against_preprocessor("/*\n#include \"again.h\"\n*/\n// \\\n#include \"again.h\"\n"
                             "\"/*\" '\"'\n /* a */ # /* b */ include \\\n \"again.h\" /* c\n */\n"
                             "#define TEXT \\\n#include \"again.h\"\n#\nend" HERE);
}

TEST(a_guarded_file_is_copied_only_where_it_may_be_missing) {
  char *text = NULL;
  OK(kernel_text_resolve("#include \"a/both.h\"\n#if X\n#include \"top.h\"\n#endif\n"
                         "#include \"b/choice.h\"\n#include \"top.h\"\n",
                         files, &text));
  const char *first = strstr(text, "#define TOP");
  assert_non_null(first);
  assert_null(strstr(first + 1, "#define TOP"));
  free(text);
}

TEST(other_includes_and_broken_text_stay_as_they_are) {
  const char *const texts[] = {"#include <top.h>\n#include \"absent.h\"\n#include NAME",
                               "#include \"top.h",
                               "#include",
                               "#endif\n#else\n/* \\",
                               "\"\\",
                               ""};
  for (size_t i = 0; i < COUNT_OF(texts); ++i) {
    char *text = NULL;
    OK(kernel_text_resolve(texts[i], files, &text));
    assert_string_equal(text, texts[i]);
    free(text);
  }
}

TEST(an_endless_include_is_named) {
  char *text = NULL;
  REFUSED(kernel_text_resolve("#include \"loop.h\"", files, &text), C_ACC_ERROR_COMPILE,
          "loop.h includes itself");
}

TEST(a_set_holds_what_its_files_include) {
  char *text = NULL;
  OK(kernel_text_resolve("#include \"tests/kernels/sample/outer.h\"", sample_files, &text));
  assert_non_null(strstr(text, "inner text"));
  assert_non_null(strstr(text, "#define DIVIDE_UP"));
  free(text);
}

TEST(a_line_that_begins_like_else_is_no_directive) {
  const struct kernel_file set[] = {{"e.h", GUARDED("E", "element e;\n#include \"e.h\"\n")},
                                    {NULL, NULL}};
  char *text = NULL;
  OK(kernel_text_resolve("#include \"e.h\"\n", set, &text));
  free(text);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(nested_repeated_and_cyclic_includes_are_as_in_c),
      cmocka_unit_test(includes_under_conditions_are_as_in_c),
      cmocka_unit_test(comments_and_literals_hide_includes_as_in_c),
      cmocka_unit_test(a_guarded_file_is_copied_only_where_it_may_be_missing),
      cmocka_unit_test(other_includes_and_broken_text_stay_as_they_are),
      cmocka_unit_test(an_endless_include_is_named),
      cmocka_unit_test(a_line_that_begins_like_else_is_no_directive),
      cmocka_unit_test(a_set_holds_what_its_files_include),
  };
  return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
