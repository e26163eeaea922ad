/* The constants that the algebra's kernels share with their callers. It is C for both. */
#ifndef BSM_KERNELS_READING_H
#define BSM_KERNELS_READING_H

/* How stored blocks make up the matrix that an operation sees. A block is seen where it is stored,
 * or mirrored at the diagonal, or both. With both, a diagonal block is seen only as stored. */
enum reading {
  READS_STORED = 1,
  READS_MIRRORED = 2,
  CONJUGATES_STORED = 4,
  CONJUGATES_MIRRORED = 8
};

/* A link tells where the elements of a block are. It is an offset in a storage's values, perhaps
 * with these bits, or NO_LINK for a block of zeros. */
enum { NO_LINK = -1, LINK_CONJUGATED_BIT = 60, LINK_TRANSPOSED_BIT = 61 };

/* Which blocks of a matrix are listed, given another matrix. */
enum selection { SELECT_ALL, SELECT_UPPER, SELECT_SHARED, SELECT_UNSHARED };

enum reduction { REDUCE_DOT, REDUCE_SQUARES, REDUCE_MAXIMUM };

/* The elements that a group takes of a plain array. */
enum { ARRAY_SPAN = 4096 };

/* The rows that one of the host's threads sums at once. A device's thread sums one. */
enum { HOST_ROWS_AT_ONCE = 32 };

#endif
