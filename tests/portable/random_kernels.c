/* The translation of kernels into loops, on random kernels. TEST_SEEDS sets how many sources. */
/* NOLINTBEGIN(misc-no-recursion) */
#include "suite.h"

#include <stdio.h>

enum { KERNELS = 6, MAX_DEPTH = 4, MAX_VARIABLES = 64 };

/* Variable i is called v<i>. Those that are uniform have the same value in all threads. */
struct writer {
  FILE *file;
  uint64_t *seed;
  int depth, count;
  bool is_uniform[MAX_VARIABLES], is_fixed[MAX_VARIABLES];
  bool is_together; /* all threads get here, so a barrier may stand here */
  bool may_jump;    /* a thread may leave the innermost loop, or its pass, by itself */
  bool is_in_loop;
};

static int below(const struct writer *writer, int bound) {
  return random_below(writer->seed, bound);
}

static void put_value(const struct writer *w, bool is_uniform, int depth) {
  static const char *const leaves[] = {"n",
                                       "in[3]",
                                       "c_acc_group_index(0)",
                                       "x",
                                       "in[own]",
                                       "(int)c_acc_global_index(0)",
                                       "c_acc_thread_index(1)"};
  const int choice = below(w, depth > 0 ? 8 : 5), variable = below(w, w->count);
  if (choice >= 5) {
    fputs("(", w->file);
    put_value(w, is_uniform, depth - 1);
    fprintf(w->file, " %c ", "++-^"[below(w, 4)]);
    put_value(w, is_uniform || below(w, 2), depth - 1);
    fputs(below(w, 2) ? ")" : ") % 11", w->file);
  } else if (choice >= 3 && (!is_uniform || w->is_uniform[variable])) {
    fprintf(w->file, "v%d", variable);
  } else if (choice == 2) {
    fprintf(w->file, "%d", below(w, 9));
  } else {
    fputs(leaves[below(w, is_uniform ? 3 : COUNT_OF(leaves))], w->file);
  }
}

static void put_condition(const struct writer *w, bool is_uniform) {
  static const char *const relations[] = {"<", "<=", ">", ">=", "==", "!="};
  for (bool has_more = true; has_more;) {
    const bool is_swapped = below(w, 3) == 0;
    put_value(w, is_uniform || is_swapped, 1);
    fprintf(w->file, " %s ", relations[below(w, COUNT_OF(relations))]);
    put_value(w, is_uniform || (!is_swapped && below(w, 4)), 1);
    has_more = below(w, 4) == 0;
    fputs(!has_more ? "" : below(w, 2) ? " && " : " || ", w->file);
  }
}

static int declare(struct writer *w, bool is_uniform, bool is_fixed) {
  w->is_uniform[w->count] = is_uniform, w->is_fixed[w->count] = is_fixed;
  return w->count++;
}

static void put_block(struct writer w);

static void put_loop(struct writer w) {
  const bool is_uniform = below(&w, 2);
  const int i = w.count;
  fprintf(w.file, "for (int v%d = %s; v%d < 5 + (", i, is_uniform ? "0" : "x", i);
  put_value(&w, true, 1);
  fprintf(w.file, ") %% 4; v%d += %d) ", i, 1 + below(&w, 3));
  declare(&w, is_uniform, true);
  w.is_together &= is_uniform && below(&w, 3);
  w.may_jump = !w.is_together, w.is_in_loop = true;
  put_block(w);
}

static void put_if(struct writer w) {
  const bool is_uniform = below(&w, 2);
  fputs("if (", w.file);
  put_condition(&w, is_uniform);
  fputs(") ", w.file);
  w.is_together &= is_uniform;
  put_block(w);
  if (below(&w, 3) > 0) return;
  fputs("else ", w.file);
  put_block(w);
}

static void put_jump(const struct writer *w) {
  const bool leaves_loop = w->is_in_loop && below(w, 4) > 0;
  if (leaves_loop && !w->may_jump && !w->is_together) return;
  fputs("if (", w->file);
  put_condition(w, leaves_loop ? !w->may_jump : below(w, 2));
  fprintf(w->file, "%s) %s;\n", leaves_loop ? "" : " && in[own] > 50",
          !leaves_loop  ? "return"
          : below(w, 2) ? "break"
                        : "continue");
}

static void put_statement(struct writer *w) {
  const int choice = below(w, w->depth < MAX_DEPTH ? 10 : 7), variable = below(w, w->count);
  if (choice < 2 && w->count < MAX_VARIABLES - MAX_DEPTH) {
    const bool is_uniform = below(w, 2);
    fprintf(w->file, "int v%d = ", w->count);
    put_value(w, is_uniform, 2);
    declare(w, is_uniform, below(w, 2));
  } else if (choice < 4 && !w->is_fixed[variable] && (w->is_together || !w->is_uniform[variable])) {
    fprintf(w->file, "v%d %s ", variable, below(w, 2) ? "=" : "+=");
    put_value(w, w->is_uniform[variable], 2);
  } else if (choice == 4 && w->is_together) {
    fputs("out[own] ^= passed_on(out[own], slots)", w->file);
  } else if (choice == 5) {
    put_jump(w);
  } else if (choice >= 7) {
    (choice == 7 ? put_loop : put_if)(*w);
  } else {
    fputs("out[own] = out[own] * 3 + ", w->file);
    put_value(w, false, 2);
  }
  fputs(";\n", w->file);
}

static void put_block(struct writer w) {
  fputs("{\n", w.file);
  for (int count = (w.depth++ ? 1 : 6) + below(&w, 4); count > 0; --count) put_statement(&w);
  for (int i = 0; i < w.count; i += 1 + below(&w, 3)) fprintf(w.file, "out[own] += v%d;\n", i);
  fputs("}\n", w.file);
}

static char *random_source(uint64_t seed) {
  char *text = NULL;
  size_t bytes = 0;
  struct writer w = {open_memstream(&text, &bytes), .seed = &seed};
  fputs("#define IN_GROUP ((c_acc_thread_index(2) * 3 + c_acc_thread_index(1)) * 8 + x)\n"
        "C_ACC_FUNCTION int passed_on(int value, int *slots) {\n"
        "  const int x = c_acc_thread_index(0);\n"
        "  slots[IN_GROUP] = value; c_acc_barrier();\n"
        "  value = slots[IN_GROUP ^ 1]; c_acc_barrier();\n"
        "  return value;\n}\n",
        w.file);
  declare(&w, false, false);
  for (int kernel = 0; kernel < KERNELS; ++kernel) {
    fprintf(w.file,
            "C_ACC_KERNEL void k%d(const int *in, int *out, int n) {\n"
            "C_ACC_SHARED int slots[64];\nconst int x = c_acc_thread_index(0);\n"
            "const int own = (c_acc_group_index(1) * 8 + c_acc_group_index(0)) * 64 + IN_GROUP;\n"
            "int v0 = out[own] = n;\n",
            kernel);
    w.is_together = kernel % 3 > 0;
    if (w.is_together) fputs("slots[IN_GROUP ^ 1] = 0; c_acc_barrier();\n", w.file);
    put_block(w);
    fputs("}\n", w.file);
  }
  fclose(w.file);
  return text;
}

TEST(random_kernels_give_the_same_results_as_loops) {
  const char *seeds = getenv("TEST_SEEDS");
  for (int seed = 1; seed <= (seeds ? strtol(seeds, NULL, 10) : 1); ++seed) {
    char *text = random_source((uint64_t)seed), entry[16];
    for (int kernel = 0; kernel < KERNELS; ++kernel) {
      snprintf(entry, sizeof entry, "k%d", kernel);
      compare_with_written(text, entry, AS_LOOPS " -O0 -fwrapv");
    }
    free(text);
  }
}

int test_random_kernels(void) {
  const struct CMUnitTest random[] = {INITIALISED(random_kernels_give_the_same_results_as_loops)};
  return cmocka_run_group_tests(random, NULL, NULL);
}
/* NOLINTEND(misc-no-recursion) */
