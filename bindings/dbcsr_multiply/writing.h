/* Replaces the blocks of a DBCSR matrix by those of a download. */
#ifndef DBCSR_MULTIPLY_WRITING_H
#define DBCSR_MULTIPLY_WRITING_H

#include "bindings/relay/download.h"
#include "reading.h"

struct writing {
  void *matrix;
  char symmetry;
  /* The download's form if the matrix has a symmetry. Of AS_FULL, the upper triangle is taken. */
  enum unfolding unfolding;
  bool drops_empty_blocks;

  int32_t blocks, elements;
  int32_t *rows, *columns, *places; /* the new index, as c_bsm_dbcsr_rebuild takes it */
  char *spare_blocks;               /* one for each thread, to mirror blocks in */
  size_t spare_bytes;
};

/* The rank that stores a block of the download, or -1 if it is not taken. */
int writing_owner(const struct writing *writing, int32_t row, int32_t column);

/* Fills in the second group of members, and leaves the matrix as it is. */
c_acc_status writing_prepare(struct writing *writing, const struct download *download);

/* Only the download can fail. */
c_acc_status writing_store(const struct writing *writing, struct download *download);

/* Also after a failure, or with the second group zeroed. */
void writing_free(const struct writing *writing);

#endif
