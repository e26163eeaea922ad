/* A set of keys from 0 up to a limit, which a group builds in shared memory. It removes duplicates
 * and gives each key its rank, so it does the work of a sort.
 *
 * The set is a bitmap of KEY_WINDOW keys. For a wider range, the group goes through its keys once
 * for each window that holds some:
 *
 *   key_set set = key_set_of(&memory, first, limit);
 *   do {
 *     key_set_open(&set);
 *     for each key: key_set_add(&set, key);
 *     key_set_close(&set);
 *     for each key: if (key_set_covers(&set, key)) use key_set_rank(&set, key);
 *   } while (key_set_has_more(&set));
 *
 * All threads of the group must open and close it together. The including file defines KEY_WINDOW,
 * and KEY_THREADS as the most threads that a group has. */
#ifndef BSM_KERNELS_KEY_SET_H
#define BSM_KERNELS_KEY_SET_H

#include "basics.h"

typedef struct {
  unsigned bits[KEY_WINDOW / 32];
  int ranks[KEY_WINDOW / 32]; /* of the first key of each word */
  int next;                   /* the least key beyond the window */
  int scratch[C_ACC_GROUP_SCRATCH(KEY_THREADS)];
} key_memory;

typedef struct {
  C_ACC_LOCAL key_memory *memory;
  int first, width; /* of the window */
  int next, limit;
  int count; /* of the keys in all windows that were closed */
} key_set;

C_ACC_FUNCTION key_set key_set_of(C_ACC_LOCAL key_memory *memory, int first, int limit) {
  const key_set set = {memory, first, 0, first, limit, 0};
  return set;
}

C_ACC_FUNCTION bool key_set_has_more(const key_set *set) { return set->next < set->limit; }

/* Moves on to the next window. */
C_ACC_FUNCTION void key_set_open(key_set *set) {
  set->first = set->next;
  set->width = MIN(KEY_WINDOW, set->limit - set->first);
  set->next = set->limit;
  c_acc_barrier();
  FOR_EACH_IN_GROUP(word, 0, DIVIDE_UP(set->width, 32)) set->memory->bits[word] = 0;
  if (c_acc_thread_index(0) == 0) set->memory->next = set->limit;
  c_acc_barrier();
}

C_ACC_FUNCTION bool key_set_covers(const key_set *set, int key) {
  return (unsigned)(key - set->first) < (unsigned)set->width;
}

/* Returns true for exactly one of the calls that add the same key. */
C_ACC_FUNCTION bool key_set_add(key_set *set, int key) {
  if (!key_set_covers(set, key)) {
    if (key > set->first) set->next = MIN(set->next, key);
    return false;
  }
  const unsigned at = key - set->first, bit = 1u << at % 32;
  return !(c_acc_shared_atomic_or_uint(&set->memory->bits[at / 32], bit) & bit);
}

C_ACC_FUNCTION void key_set_close(key_set *set) {
  C_ACC_LOCAL key_memory *const memory = set->memory;
  if (set->next < set->limit) c_acc_shared_atomic_min_int(&memory->next, set->next);
  c_acc_barrier();
  const int words = DIVIDE_UP(set->width, 32);
  const int share = DIVIDE_UP(words, c_acc_thread_count(0)) | 1; /* odd, to spread over the banks */
  const int first = c_acc_thread_index(0) * share, end = MIN(first + share, words);
  int own = 0, total = 0;
  for (int word = first; word < end; ++word) own += c_acc_popcount(memory->bits[word]);
  int rank = set->count + c_acc_group_scan_int(own, memory->scratch, &total);
  for (int word = first; word < end; ++word) {
    memory->ranks[word] = rank;
    rank += c_acc_popcount(memory->bits[word]);
  }
  set->count += total;
  set->next = memory->next;
  c_acc_barrier();
}

/* The number of smaller keys in the whole set. */
C_ACC_FUNCTION int key_set_rank(const key_set *set, int key) {
  const unsigned at = key - set->first;
  return set->memory->ranks[at / 32] +
         c_acc_popcount(set->memory->bits[at / 32] & ((1u << at % 32) - 1));
}

#endif
