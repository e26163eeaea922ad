#include "arena.h"

#include <stdlib.h>

struct allocation {
  struct allocation *older;
  max_align_t data[];
};

void *arena_allocate(struct arena *arena, size_t count, size_t bytes_each) {
  struct allocation *allocation = calloc(1, sizeof *allocation + count * bytes_each);
  if (!allocation) give_up(arena, NULL);
  allocation->older = arena->newest;
  arena->newest = allocation;
  return allocation->data;
}

void give_up(struct arena *arena, const char *obstacle) {
  arena->obstacle = obstacle;
  longjmp(arena->way_out, 1);
}

void arena_free(struct arena *arena) {
  while (arena->newest) {
    struct allocation *older = arena->newest->older;
    free(arena->newest);
    arena->newest = older;
  }
}
