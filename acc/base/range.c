#include "range.h"

#include "error.h"

#include <stdlib.h>
#include <string.h>

/* Nodes are split when full and freed when empty, but never merged. A level still takes HALF times
 * as many insertions as the one below, so no process lives to see MAX_HEIGHT. */
enum { WIDTH = 32, HALF = WIDTH / 2, MAX_HEIGHT = 16 };

struct range_node {
  int count;
  struct branch {
    uintptr_t end; /* the highest under the child */
    void *child;   /* a node or, in a leaf, a range */
  } branches[WIDTH];
};

/* The way from the root to a place in a leaf. */
struct step {
  struct range_node *node;
  int place;
};

/* Counts instead of bisecting, so that the loads wait neither for each other nor for a branch. */
static int ends_up_to(const struct range_node *node, uintptr_t address) {
  int count = 0;
  for (int i = 0; i < node->count; ++i) count += node->branches[i].end <= address;
  return count;
}

static uintptr_t last_end(const struct range_node *node) {
  return node->branches[node->count - 1].end;
}

static void move_branches(struct range_node *to, int at, const struct range_node *from, int first) {
  const int count = from->count - first;
  memmove(&to->branches[at], &from->branches[first], (size_t)count * sizeof *to->branches);
  to->count = at + count;
}

static void add_branch(struct range_node *node, int place, void *child, uintptr_t end) {
  move_branches(node, place + 1, node, place);
  node->branches[place] = (struct branch){end, child};
}

static c_acc_status add_root(struct range_set *set) {
  struct range_node *root = calloc(1, sizeof *root);
  if (!root) return FAIL_NO_HOST_MEMORY();
  if (set->root) add_branch(root, 0, set->root, last_end(set->root));
  *set = (struct range_set){root, set->height + 1};
  return C_ACC_SUCCESS;
}

static c_acc_status split_child(struct range_node *parent, int place) {
  struct range_node *lower = parent->branches[place].child, *upper = malloc(sizeof *upper);
  if (!upper) return FAIL_NO_HOST_MEMORY();
  move_branches(upper, 0, lower, HALF);
  lower->count = HALF;
  add_branch(parent, place + 1, upper, parent->branches[place].end);
  parent->branches[place].end = last_end(lower);
  return C_ACC_SUCCESS;
}

/* After a change in the node at `level`. */
static void update_ends(const struct step *path, int level) {
  for (; level > 0; --level)
    path[level - 1].node->branches[path[level - 1].place].end = last_end(path[level].node);
}

/* Splits full nodes on the way down, so that the set is whole whenever an allocation fails. */
c_acc_status range_insert(struct range_set *set, struct range *range) {
  if (!set->root || set->root->count == WIDTH) TRY(add_root(set));
  struct step path[MAX_HEIGHT];
  struct range_node *node = set->root;
  int level = 0;
  for (; level < set->height - 1; ++level) {
    int place = range->start < last_end(node) ? ends_up_to(node, range->start) : node->count - 1;
    if (((struct range_node *)node->branches[place].child)->count == WIDTH) {
      TRY(split_child(node, place));
      place += node->branches[place].end <= range->start;
    }
    path[level] = (struct step){node, place};
    node = node->branches[place].child;
  }
  add_branch(node, ends_up_to(node, range->start), range, range->end);
  path[level].node = node;
  update_ends(path, level);
  return C_ACC_SUCCESS;
}

static void drop_root(struct range_set *set) {
  struct range_node *root = set->root;
  *set = set->height > 1 && root->count
             ? (struct range_set){root->branches[0].child, set->height - 1}
             : (struct range_set){0};
  free(root);
}

void range_remove(struct range_set *set, const struct range *range) {
  struct step path[MAX_HEIGHT];
  int level = 0;
  for (struct range_node *node = set->root;; node = node->branches[path[level++].place].child) {
    path[level] = (struct step){node, ends_up_to(node, range->start)};
    if (level == set->height - 1) break;
  }
  for (; level > 0 && path[level].node->count == 1; --level) free(path[level].node);
  move_branches(path[level].node, path[level].place, path[level].node, path[level].place + 1);
  update_ends(path, level);
  while (set->root && set->root->count < (set->height > 1 ? 2 : 1)) drop_root(set);
}

struct range *range_find(const struct range_set *set, struct range wanted) {
  if (!set->root || last_end(set->root) <= wanted.start) return NULL;
  void *found = set->root;
  for (int level = 0; level < set->height; ++level) {
    const struct range_node *node = found;
    found = node->branches[ends_up_to(node, wanted.start)].child;
  }
  return ((struct range *)found)->start < wanted.end ? found : NULL;
}
