/* The memory of a derived type with all its members, which walk.f90 finds and hands in. */
#ifndef FORTRAN_DEEP_PARTS_H
#define FORTRAN_DEEP_PARTS_H

#include "c_acc.h"

struct part {
  const char *start;
  size_t bytes;
};

/* It starts as zeros, and walk.f90 has the same members. */
struct parts {
  struct part *ranges; /* that hold data */
  struct part *links;  /* the pointers among them */
  size_t range_count, link_count;
  void *seen; /* a tree of the objects that were noted, for tsearch */
};

/* Notes a member's memory, and each pointer to it that `owner` holds. The root has no owner. */
c_acc_status c_acc_fortran_add_member(struct parts *parts, const struct part *owner,
                                      const struct part *member);

/* Sets *is_new to whether this is the first call for that memory with that type. */
c_acc_status c_acc_fortran_note_object(struct parts *parts, const struct part *object,
                                       size_t type_number, int *is_new);

/* Sorts both lists, drops repeated links, and joins the ranges that overlap. */
void parts_settle(struct parts *parts);

void c_acc_fortran_free_parts(struct parts *parts);

#endif
