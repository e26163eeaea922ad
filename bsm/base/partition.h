/* How the rows, or the columns, of a matrix are cut into blocks. */
#ifndef BSM_PARTITION_H
#define BSM_PARTITION_H

#include "call.h"

struct partition {
  int32_t count;
  int32_t *sizes;           /* in host memory */
  int32_t *sizes_on_device; /* the same */
  int32_t smallest, largest;
  int64_t total;
  int64_t quads; /* the sum of the sizes, each divided by 4 and rounded up */
  /* Of the sizes divided by 8 and rounded up: their sum, and their greatest common divisor. */
  int64_t octets;
  int32_t common_octets;
};

/* Checks and copies the client's sizes, and blocks for the stream. `name` is the argument's. */
c_acc_status partition_create(struct call *call, const char *name, const int32_t *sizes,
                              int32_t count, struct partition *partition);

/* A zeroed partition may be destroyed too. */
void partition_destroy(struct partition *partition);

static inline uint64_t partition_hash(const struct partition *partition) {
  return hash_of(0, partition->sizes, (size_t)partition->count * sizeof *partition->sizes);
}

/* `part` has some of the blocks of `whole`. Makes a product choose the same kernels for both. */
static inline void partition_pose_as(struct partition *part, const struct partition *whole) {
  part->smallest = whole->smallest;
  part->largest = whole->largest;
  part->common_octets = whole->common_octets;
}

bool partitions_are_equal(const struct partition *one, const struct partition *other);

/* The error names the first difference. The names are such as "the rows of C". */
c_acc_status partitions_check_equal(const char *one_name, const struct partition *one,
                                    const char *other_name, const struct partition *other);

#endif
