/* An entry of a stack, as the client has written it.
 *
 * The host defines OFFSET, the entries' integer type; MIXED, which is 1 if each entry has a
 * shape of its own; and COMPACT, which is 1 if that shape is one integer.
 *
 * A block may begin at the largest offset that the type can hold. So an offset is always added to a
 * pointer, and never to an index within the block. Such an index fits an int, because no edge is
 * longer than C_SMM_MAX_EDGE. */
#ifndef SMM_KERNELS_ENTRY_H
#define SMM_KERNELS_ENTRY_H

typedef OFFSET offset;

typedef struct {
#if COMPACT
  offset shape;
#elif MIXED
  offset m, n, k;
#endif
  offset a, b, c;
} entry;

/* An entry with its shape, for the kernels that take any. */
typedef struct {
  offset m, n, k, a, b, c;
} task;

#endif
