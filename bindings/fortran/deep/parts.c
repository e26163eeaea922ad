#include "parts.h"

#include "common/arithmetic.h"
#include "common/status.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* The room doubles whenever the count reaches a power of two. */
static c_acc_status append(struct part **list, size_t *count, struct part part) {
  if ((*count & (*count - 1)) == 0) {
    struct part *longer = realloc(*list, MAX(1, 2 * *count) * sizeof *longer);
    if (!longer) return FAIL_NO_HOST_MEMORY();
    *list = longer;
  }
  (*list)[(*count)++] = part;
  return C_ACC_SUCCESS;
}

/* Fortran cannot name the descriptor of a component whose type it does not know. But a descriptor
 * holds the address of its data, so the owner's bytes are searched for that. */
static c_acc_status add_links(struct parts *parts, struct part owner, const char *target) {
  const size_t before = parts->link_count;
  for (size_t at = -(uintptr_t)owner.start % sizeof target; at + sizeof target <= owner.bytes;
       at += sizeof target)
    if (memcmp(owner.start + at, &target, sizeof target) == 0)
      TRY(append(&parts->links, &parts->link_count,
                 (struct part){owner.start + at, sizeof target}));
  if (parts->link_count > before || (uintptr_t)target - (uintptr_t)owner.start < owner.bytes)
    return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "a member is not a whole, contiguous component of its object");
}

c_acc_status c_acc_fortran_add_member(struct parts *parts, const struct part *owner,
                                      const struct part *member) {
  if (owner->start) TRY(add_links(parts, *owner, member->start));
  return append(&parts->ranges, &parts->range_count, *member);
}

static int compare_parts(const void *left, const void *right) {
  const struct part *a = left, *b = right;
  if (a->start != b->start) return (uintptr_t)a->start < (uintptr_t)b->start ? -1 : 1;
  return (a->bytes > b->bytes) - (a->bytes < b->bytes);
}

struct object {
  struct part part;
  size_t type_number;
};

static int compare_objects(const void *left, const void *right) {
  const struct object *a = left, *b = right;
  if (a->type_number != b->type_number) return a->type_number < b->type_number ? -1 : 1;
  return compare_parts(&a->part, &b->part);
}

c_acc_status c_acc_fortran_note_object(struct parts *parts, const struct part *object,
                                       size_t type_number, int *is_new) {
  struct object *copy = malloc(sizeof *copy), **found = NULL;
  if (copy) {
    *copy = (struct object){*object, type_number};
    found = tsearch(copy, &parts->seen, compare_objects);
  }
  *is_new = found && *found == copy;
  if (!*is_new) free(copy);
  return found ? C_ACC_SUCCESS : FAIL_NO_HOST_MEMORY();
}

static size_t join_overlaps(struct part *list, size_t count) {
  if (!count) return 0;
  qsort(list, count, sizeof *list, compare_parts);
  struct part *last = list;
  for (const struct part *at = list + 1; at < list + count; ++at) {
    const size_t offset = (uintptr_t)at->start - (uintptr_t)last->start;
    if (offset < last->bytes)
      last->bytes = MAX(last->bytes, offset + at->bytes);
    else
      *++last = *at;
  }
  return (size_t)(last + 1 - list);
}

void parts_settle(struct parts *parts) {
  parts->range_count = join_overlaps(parts->ranges, parts->range_count);
  parts->link_count = join_overlaps(parts->links, parts->link_count);
}

void c_acc_fortran_free_parts(struct parts *parts) {
  free(parts->ranges);
  free(parts->links);
  tdestroy(parts->seen, free);
}
