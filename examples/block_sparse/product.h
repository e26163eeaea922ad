/* Sums C = A * transpose(B) on the device, a panel at a time. A panel is some block
 * columns of A, and the same of B. */
#ifndef PRODUCT_H
#define PRODUCT_H

#include "matrix.h"
#include "stacks.h"

struct product {
  const struct model *model;
  struct matrix c; /* gains blocks as the panels come, and their values at the download */
  double *c_on_device;
  c_acc_stream copies;
  struct stacks stacks;
  double flops;
};

struct panel {
  const struct matrix *a, *b;
  double *a_on_device, *b_on_device;
  c_acc_event uploaded;
};

struct product product_create(const struct model *model);
void product_destroy(struct product *product);

/* Starts from a C without blocks. */
void product_begin(struct product *product);

/* Enqueues the upload of a panel. */
struct panel product_upload(struct product *product, const struct matrix *a,
                            const struct matrix *b);

/* Submits the panel's stacks, and releases the panel. */
void product_add(struct product *product, struct panel panel);

/* Blocks until `c` holds the sum. */
void product_download(struct product *product);

#endif
