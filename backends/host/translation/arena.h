/* The memory of one translation, which is freed as a whole, and the way out of a translation that
 * cannot go on. */
#ifndef HOST_ARENA_H
#define HOST_ARENA_H

#include <setjmp.h>
#include <stddef.h>

struct arena {
  struct allocation *newest;
  jmp_buf way_out;
  const char *obstacle; /* why the way out was taken; NULL for a lack of memory */
};

/* Returns zeroed memory, or takes the way out. */
void *arena_allocate(struct arena *arena, size_t count, size_t bytes_each);
#define NEW(arena, type) ((type *)arena_allocate(arena, 1, sizeof(type)))

/* Takes the way out. `obstacle` completes the words "the kernel has". */
_Noreturn void give_up(struct arena *arena, const char *obstacle);

void arena_free(struct arena *arena);

#endif
