/* c_acc blocks */
#include "commands.h"
#include "options.h"
#include "tune/peers/roof.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  SAMPLES = 5,
  ROUNDS = 4,
  ARRAY_BYTES = 512 << 20 /* far beyond any cache */,
  BLOCKS_CHECKED = 64
};

static const char usage[] =
    "usage: c_acc blocks [--shapes LIST] [--type TYPE]\n\n"
    "Checks and times transposes and norms of m x n blocks, which fill 512 MiB in\n"
    "random order, beside a copy. The options are those of c_acc bench:";

struct subject {
  c_smm_blocks blocks;
  size_t elements; /* of a block */
  void *values;    /* as uploaded */
  int32_t *offsets;
  double *norms;
};

static struct subject create_subject(const struct recipe *recipe) {
  const size_t elements = (size_t)recipe->shape.m * (size_t)recipe->shape.n;
  const size_t block_bytes = elements * (size_t)type_bytes(recipe->type),
               count = MAX(1, ARRAY_BYTES / block_bytes);
  struct subject subject = {.elements = elements,
                            .values = random_array(recipe->type, count * elements, recipe->seed),
                            .offsets = allocate_zeroed(count, sizeof(int32_t))};
  int32_t *lengths = allocate_zeroed(count, sizeof *lengths);
  for (size_t i = 0; i < count; ++i) {
    const size_t other = (size_t)(random_at(recipe->seed, i) * (double)(i + 1));
    subject.offsets[i] = subject.offsets[other];
    subject.offsets[other] = (int32_t)(i * elements);
    lengths[i] = (int32_t)elements;
  }
  subject.blocks = (c_smm_blocks){.size = sizeof subject.blocks,
                                  .count = (int64_t)count,
                                  .data = upload(subject.values, count * block_bytes, NULL),
                                  .offsets = upload(subject.offsets, count * sizeof(int32_t), NULL),
                                  .lengths = upload(lengths, count * sizeof *lengths, NULL),
                                  .rows = recipe->shape.m,
                                  .columns = recipe->shape.n,
                                  .type = recipe->type};
  free(lengths);
  must(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, count * sizeof(double), NULL,
                             (void **)&subject.norms));
  return subject;
}

static void destroy_subject(const struct subject *subject) {
  const void *arrays[] = {subject->blocks.data, subject->blocks.offsets, subject->blocks.lengths,
                          subject->norms};
  for (size_t i = 0; i < COUNT_OF(arrays); ++i) must(c_acc_memory_free((void *)arrays[i], NULL));
  free(subject->values);
  free(subject->offsets);
}

static void transpose(const struct subject *subject) {
  must(c_smm_transpose(&subject->blocks, NULL));
}

static void find_norms(const struct subject *subject) {
  must(c_smm_norms(&subject->blocks, C_SMM_DOUBLE, subject->norms, NULL));
}

static bool is_block_right(const struct subject *subject, int64_t index) {
  const c_smm_type type = subject->blocks.type;
  const size_t element = (size_t)type_bytes(type),
               start = (size_t)subject->offsets[index] * element;
  const size_t m = (size_t)subject->blocks.rows, n = (size_t)subject->blocks.columns;
  const char *before = (char *)subject->values + start;
  char *after = allocate_zeroed(subject->elements, element);
  double found = 0, wanted = 0;
  must(c_acc_copy_to_host(after, (char *)subject->blocks.data + start, subject->elements * element,
                          NULL));
  must(c_acc_copy_to_host(&found, subject->norms + index, sizeof found, NULL));
  bool is_right = true;
  for (size_t i = 0; i < subject->elements; ++i)
    is_right &= memcmp(after + (i / m + i % m * n) * element, before + i * element, element) == 0;
  for (size_t i = 0; i < subject->elements * (size_t)type_parts(type); ++i)
    wanted += pow(real_at(type, before, i), 2);
  free(after);
  return is_right && fabs(found - wanted) <= 1e-9 * wanted;
}

static double gigabytes_per_second(void (*run)(const struct subject *),
                                   const struct subject *subject, int passes) {
  const double bytes =
      (double)subject->blocks.count * (double)subject->elements * type_bytes(subject->blocks.type);
  double samples[SAMPLES];
  for (int i = 0; i < SAMPLES; ++i) {
    const double start = seconds_now();
    for (int round = 0; round < ROUNDS; ++round) run(subject);
    must(c_acc_stream_synchronize(NULL));
    samples[i] = 1e-9 * bytes * passes * ROUNDS / (seconds_now() - start);
  }
  return median(samples, SAMPLES);
}

int blocks_command(int argc, char **argv) {
  const struct options options = options_parse(argc, argv, usage, "");
  options_refuse_those_of_bench(&options);
  if (options.recording_count) die("blocks takes only --shapes, --type and --seed");
  must(c_smm_init());
  const double copy = copy_gigabytes_per_second();
  printf("%s; a copy moves %.0f GB/s\n\n%-12s%16s%10s%12s%10s\n", selected_device(NULL).name, copy,
         "block", "transpose_GB/s", "%_of_copy", "norms_GB/s", "%_of_copy");
  for (int i = 0; i < options.source_count; ++i) {
    const struct subject subject = create_subject(&options.sources[i].recipe);
    char name[32];
    snprintf(name, sizeof name, "%dx%d", subject.blocks.rows, subject.blocks.columns);
    transpose(&subject);
    find_norms(&subject);
    for (int64_t j = 0; j < BLOCKS_CHECKED; ++j)
      if (!is_block_right(&subject, (subject.blocks.count - 1) * j / (BLOCKS_CHECKED - 1)))
        die("a result for %s is wrong", name);
    const double moved = gigabytes_per_second(transpose, &subject, 2),
                 read = gigabytes_per_second(find_norms, &subject, 1);
    printf("%-12s%16.0f%10.0f%12.0f%10.0f\n", name, moved, 100 * moved / copy, read,
           100 * read / copy);
    fflush(stdout);
    destroy_subject(&subject);
  }
  options_free(&options);
  must(c_smm_finalize());
  return EXIT_SUCCESS;
}
