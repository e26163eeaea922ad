#include "sample.h"

#include <float.h>
#include <math.h>

enum { BLOCKS = 5 /* of A, and of B */ };

static void store_value(c_smm_type type, void *elements, size_t index, double complex value) {
  const size_t parts = (size_t)type_parts(type);
  real_set(type, elements, index * parts, creal(value));
  if (parts == 2) real_set(type, elements, index * parts + 1, cimag(value));
}

void *upload_values(c_smm_type type, const double complex *values, size_t count) {
  void *elements = calloc(count + 1, (size_t)type_bytes(type));
  for (size_t i = 0; i < count; ++i) store_value(type, elements, i, values[i]);
  void *copy = upload(elements, count * (size_t)type_bytes(type));
  free(elements);
  return copy;
}

double complex *download_values(c_smm_type type, const void *device, size_t count,
                                c_acc_stream stream) {
  void *elements = calloc(count + 1, (size_t)type_bytes(type));
  double complex *values = calloc(count + 1, sizeof *values);
  OK(c_acc_copy_to_host(elements, device, count * (size_t)type_bytes(type), stream));
  for (size_t i = 0; i < count; ++i)
    values[i] = type_parts(type) == 1
                    ? real_at(type, elements, i)
                    : real_at(type, elements, 2 * i) + real_at(type, elements, 2 * i + 1) * I;
  free(elements);
  return values;
}

void *upload_indices(const int64_t *indices, size_t count, bool is_wide) {
  if (is_wide) return upload(indices, count * sizeof *indices);
  int32_t *narrow = calloc(count + 1, sizeof *narrow);
  for (size_t i = 0; i < count; ++i) narrow[i] = (int32_t)indices[i];
  void *copy = upload(narrow, count * sizeof *narrow);
  free(narrow);
  return copy;
}

static int64_t offset_of(int block, int elements) {
  return 1 + (int64_t)block * elements + (block + 1) / 2;
}

/* Fractions are exact in single precision too. */
static double draw_real(const struct recipe *recipe, uint64_t *seed) {
  return recipe->has_fractions ? random_below(seed, 1 << 24) * 0x1p-23 - 1
                               : random_below(seed, 7) - 3;
}

static double complex *make_array(const struct recipe *recipe, uint64_t *seed, int blocks,
                                  int elements, double between) {
  const int64_t count = offset_of(blocks, elements);
  double complex *values = malloc((size_t)count * sizeof *values);
  for (int64_t i = 0; i < count; ++i) values[i] = between;
  for (int block = 0; block < blocks; ++block) {
    for (double complex *at = values + offset_of(block, elements), *end = at + elements; at < end;
         ++at) {
      *at = draw_real(recipe, seed);
      if (type_parts(recipe->type) == 2) *at += draw_real(recipe, seed) * I;
    }
  }
  return values;
}

struct task {
  int64_t m, n, k, a, b, c;
};

/* The specification. */
static void add_product(const struct recipe *recipe, struct task task, const double complex *a,
                        const double complex *b, double complex *c) {
  const bool is_transposed = recipe->layout == C_SMM_B_TRANSPOSED;
  for (int j = 0; j < task.n; ++j) {
    for (int k = 0; k < task.k; ++k) {
      const double complex factor =
          recipe->alpha * b[task.b + (is_transposed ? j + k * task.n : k + j * task.k)];
      for (int i = 0; i < task.m; ++i)
        c[task.c + i + j * task.m] += a[task.a + i + k * task.m] * factor;
    }
  }
}

static int next_c_block(const struct recipe *recipe, uint64_t *seed, int blocks, int latest) {
  if (recipe->order == ORDER_SHUFFLED) return random_below(seed, blocks);
  return recipe->order == ORDER_SORTED && latest + 1 < blocks ? latest + !random_below(seed, 4)
                                                              : latest;
}

/* In a mixed stack the first C block has the largest shape, and k may be zero. */
static struct task draw_task(const struct recipe *recipe, uint64_t *seed, int c_block) {
  struct task task = {recipe->m, recipe->n, recipe->k,
                      .c = offset_of(c_block, recipe->m * recipe->n)};
  task.a = offset_of(random_below(seed, BLOCKS), recipe->m * recipe->k);
  task.b = offset_of(random_below(seed, BLOCKS), recipe->n * recipe->k);
  if (!format_is_mixed(recipe->format)) return task;
  uint64_t of_block = recipe->seed + (uint64_t)c_block * 0x9e3779b97f4a7c15;
  task.k = random_below(seed, recipe->k + 1);
  if (c_block > 0) task.m = 1 + random_below(&of_block, recipe->m);
  if (c_block > 0) task.n = 1 + random_below(&of_block, recipe->n);
  return task;
}

void sample_create(struct sample *sample, struct recipe recipe) {
  if (!recipe.count) recipe.count = 37;
  if (recipe.alpha == 0) recipe.alpha = 1;
  if (type_parts(recipe.type) == 1) recipe.alpha = creal(recipe.alpha);
  uint64_t seed = recipe.seed + 1;
  const int c_blocks = recipe.count / 4 + 1;
  const int sizes[] = {recipe.m * recipe.k, recipe.n * recipe.k, recipe.m * recipe.n};
  double complex *a = make_array(&recipe, &seed, BLOCKS, sizes[0], NAN);
  double complex *b = make_array(&recipe, &seed, BLOCKS, sizes[1], NAN);
  *sample = (struct sample){.recipe = recipe, .c_count = (size_t)offset_of(c_blocks, sizes[2])};
  sample->c_before = make_array(&recipe, &seed, c_blocks, sizes[2], 42);
  sample->increase = calloc(sample->c_count, sizeof *sample->increase);
  store_value(recipe.type, &sample->alpha, 0, recipe.alpha);

  const size_t entry_bytes = format_entry_bytes(recipe.format) * (size_t)recipe.count;
  void *entries = malloc(entry_bytes);
  for (int i = 0, c_block = 0; i < recipe.count; ++i) {
    c_block = next_c_block(&recipe, &seed, c_blocks, c_block);
    const struct task task = draw_task(&recipe, &seed, c_block);
    const int base = recipe.index_base;
    const int64_t row[] = {task.m, task.n, task.k, task.a + base, task.b + base, task.c + base};
    format_write(recipe.format, entries, i, row);
    add_product(&recipe, task, a, b, sample->increase);
    sample->flops += (double)(task.m * task.n * task.k * type_flops(recipe.type));
  }
  sample->stack =
      (c_smm_stack){.size = sizeof sample->stack,
                    .count = recipe.count,
                    .entries = upload(entries, entry_bytes),
                    .a = upload_values(recipe.type, a, (size_t)offset_of(BLOCKS, sizes[0])),
                    .b = upload_values(recipe.type, b, (size_t)offset_of(BLOCKS, sizes[1])),
                    .c = upload_values(recipe.type, sample->c_before, sample->c_count),
                    .alpha = recipe.alpha == 1 ? NULL : &sample->alpha,
                    .m = recipe.m,
                    .n = recipe.n,
                    .k = recipe.k,
                    .type = recipe.type,
                    .layout = recipe.layout,
                    .format = recipe.format,
                    .index_base = recipe.index_base,
                    .plan = recipe.plan,
                    .flags = recipe.flags};
  free(entries);
  free(a);
  free(b);
}

void sample_destroy(struct sample *sample) {
  const void *arrays[] = {sample->stack.entries, sample->stack.a, sample->stack.b, sample->stack.c};
  for (size_t i = 0; i < COUNT_OF(arrays); ++i) OK(c_acc_memory_free((void *)arrays[i], NULL));
  free(sample->c_before);
  free(sample->increase);
}

void sample_expect(const struct sample *sample, int times, c_acc_stream stream) {
  const struct recipe *recipe = &sample->recipe;
  /* The terms have random signs, so the sums grow as the root of their number, as do the errors. */
  const double terms = (double)recipe->k * recipe->count * times + 1;
  const double epsilon = type_is_single(recipe->type) ? FLT_EPSILON : DBL_EPSILON;
  const double bound = recipe->has_fractions ? 16 * epsilon * terms * cabs(recipe->alpha) : 0;
  double complex *c = download_values(recipe->type, sample->stack.c, sample->c_count, stream);
  for (size_t i = 0; i < sample->c_count; ++i) {
    const double complex wanted = sample->c_before[i] + times * sample->increase[i];
    if (!(cabs(c[i] - wanted) <= bound))
      fail_msg("%dx%dx%d, %s, layout %d, format %d, plan %s: element %zu of C is %.17g%+gi, not "
               "%.17g%+gi",
               recipe->m, recipe->n, recipe->k, type_name(recipe->type), recipe->layout,
               recipe->format, recipe->plan ? recipe->plan : "default", i, creal(c[i]), cimag(c[i]),
               creal(wanted), cimag(wanted));
  }
  free(c);
}

void check_recipe(struct recipe recipe) {
  struct sample sample;
  sample_create(&sample, recipe);
  OK(c_smm_prepare(&sample.stack, C_ACC_SELECTED, NULL));
  OK(c_smm_multiply(&sample.stack, NULL));
  sample_expect(&sample, 1, NULL);
  sample_destroy(&sample);
}
