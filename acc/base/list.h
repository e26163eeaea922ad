/* An intrusive, circular, doubly linked list. Its head is a link that belongs to no item. */
#ifndef ACC_LIST_H
#define ACC_LIST_H

#include <stdbool.h>
#include <stddef.h>

struct link {
  struct link *previous, *next;
};

#define LIST_ITEM(link, type, member) ((type *)((char *)(link)-offsetof(type, member)))

static inline void list_init(struct link *head) { head->previous = head->next = head; }

static inline bool list_is_empty(const struct link *head) { return head->next == head; }

static inline void list_append(struct link *head, struct link *link) {
  *link = (struct link){head->previous, head};
  head->previous->next = link;
  head->previous = link;
}

static inline void list_remove(struct link *link) {
  link->previous->next = link->next;
  link->next->previous = link->previous;
}

#endif
