/* Defines the two matrices of C = A * transpose(B), which stand in for an application's. Any block
 * follows from its position. The elements are small integers, so the product is exact. */
#ifndef MODEL_H
#define MODEL_H

#include "c_acc.h"

#include <stdbool.h>

enum { MAX_BLOCKS = 2000 };

enum factor { FACTOR_A, FACTOR_B };

struct model {
  int blocks;  /* along each edge */
  int percent; /* of the blocks are present */
  int sizes[MAX_BLOCKS];
  int starts[MAX_BLOCKS + 1]; /* the element at which each block starts along an edge */
  int largest_size;
  bool is_mixed; /* whether the sizes differ */
};

/* Some block columns. */
struct range {
  int first, count;
};

/* Builds the model from the arguments [SIZES [BLOCKS [PERCENT]]]. Without BLOCKS, it chooses a size
 * that suits the kind of device. */
struct model model_from_arguments(int argc, char **argv, c_acc_device_kind kind);
void model_print(const struct model *model);

/* One of `parts` nearly equal parts of an edge. */
struct range model_part(const struct model *model, int part, int parts);

bool model_has_block(const struct model *model, enum factor factor, int row, int column);
void model_write_block(const struct model *model, enum factor factor, int row, int column,
                       double *block);

#endif
