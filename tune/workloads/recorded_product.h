/* A whole product that was recorded as patterns and block norms. docs/program.md has the format. */
#ifndef TUNE_RECORDED_PRODUCT_H
#define TUNE_RECORDED_PRODUCT_H

#include "block_matrix.h"

/* Dies, naming the line, if the file is bad. It takes no memory for the values yet. */
struct recorded_product *recorded_product_read(const char *path, c_smm_type type);

/* Gives each block random values with its recorded norm, and frees `recorded`. */
void recorded_product_make(struct recorded_product *recorded, struct whole_product *product);

#endif
