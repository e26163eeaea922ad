#include "model.h"

#include "../example.h"

#include <string.h>

enum {
  MAX_SIZE = 1000,
  MAX_ROWS = 46340, /* so that 32 bits hold any offset */
  DEFAULT_BLOCKS = 256,
  DEFAULT_GPU_ROWS = 6000,
  DEFAULT_CPU_ROWS = 2300
};

static const char usage[] =
    "arguments: [SIZES [BLOCKS [PERCENT]]]\n"
    "  SIZES    of the blocks, from 1 to 1000, taken in turn: such as 5,13 (23, as for water)\n"
    "  BLOCKS   along an edge, from 1 to 2000 (what suits the device)\n"
    "  PERCENT  of the blocks that are present, from 0 to 100 (80)";

static void read_sizes(struct model *model, char *list) {
  int given = 0;
  while (list && given < MAX_BLOCKS)
    model->sizes[given++] = parse_number(strsep(&list, ","), 1, MAX_SIZE, usage);
  for (int i = 0; i < MAX_BLOCKS; ++i) {
    if (i >= given) model->sizes[i] = model->sizes[i - given];
    model->starts[i + 1] = model->starts[i] + model->sizes[i];
    model->is_mixed |= model->sizes[i] != model->sizes[0];
    if (model->sizes[i] > model->largest_size) model->largest_size = model->sizes[i];
  }
}

static int default_blocks(const struct model *model, c_acc_device_kind kind) {
  const int rows = kind == C_ACC_DEVICE_GPU ? DEFAULT_GPU_ROWS : DEFAULT_CPU_ROWS;
  int blocks = DEFAULT_BLOCKS;
  while (model->starts[blocks] > rows) --blocks;
  return blocks;
}

struct model model_from_arguments(int argc, char **argv, c_acc_device_kind kind) {
  if (argc > 4) die(usage);
  struct model model = {0};
  char water[] = "23";
  read_sizes(&model, argc > 1 ? argv[1] : water);
  model.blocks =
      argc > 2 ? parse_number(argv[2], 1, MAX_BLOCKS, usage) : default_blocks(&model, kind);
  model.percent = argc > 3 ? parse_number(argv[3], 0, 100, usage) : 80;
  if (model.starts[model.blocks] > MAX_ROWS) die("the blocks add up to more than 46340 rows");
  return model;
}

void model_print(const struct model *model) {
  printf("%d rows in %d blocks of %s%d, %d%% present\n", model->starts[model->blocks],
         model->blocks, model->is_mixed ? "up to " : "", model->largest_size, model->percent);
}

struct range model_part(const struct model *model, int part, int parts) {
  const int first = model->blocks * part / parts;
  return (struct range){first, model->blocks * (part + 1) / parts - first};
}

/* The finaliser of SplitMix64. */
static uint64_t scramble(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

static uint64_t seed_of(enum factor factor, int row, int column) {
  return scramble(1 + factor + 2 * ((uint64_t)row * MAX_BLOCKS + (uint64_t)column));
}

bool model_has_block(const struct model *model, enum factor factor, int row, int column) {
  return (int)(seed_of(factor, row, column) % 100) < model->percent;
}

void model_write_block(const struct model *model, enum factor factor, int row, int column,
                       double *block) {
  const uint64_t seed = seed_of(factor, row, column);
  for (int i = 0; i < model->sizes[row] * model->sizes[column]; ++i)
    block[i] = (int)(scramble(seed + (uint64_t)i) % 16) - 8;
}
