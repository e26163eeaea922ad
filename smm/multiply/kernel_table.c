#include "kernel_table.h"

#include "common/status.h"
#include "smm/base/fibonacci_hash.h"

#include <stdlib.h>
#include <string.h>

enum { BUCKET_BITS = 14 };

/* A new row is pushed onto its bucket's front and never changes place, so readers need no lock. */
static struct row *_Atomic buckets[1 << BUCKET_BITS];

static struct row *_Atomic *bucket_of(const struct problem *problem) {
  return &buckets[fibonacci_hash(problem_shape_key(problem), BUCKET_BITS)];
}

static struct row *find(struct row *row, int device, const struct problem *problem,
                        const char *plan) {
  while (row &&
         (row->device != device || memcmp(&row->problem, problem, sizeof row->problem) != 0 ||
          strcmp(row->plan, plan) != 0))
    row = row->next;
  return row;
}

static struct row *find_or_add(int device, const struct problem *problem, const char *plan) {
  struct row *_Atomic *bucket = bucket_of(problem);
  struct row *front = *bucket, *found = find(front, device, problem, plan);
  if (found) return found;

  const size_t plan_bytes = strlen(plan) + 1;
  struct row *row = calloc(1, sizeof *row + plan_bytes);
  if (!row) return NULL;
  row->device = device;
  row->problem = *problem;
  memcpy(row->plan, plan, plan_bytes);
  pthread_mutex_init(&row->building, NULL);
  do {
    row->next = front;
    if (atomic_compare_exchange_strong(bucket, &front, row)) return row;
  } while (!(found = find(front, device, problem, plan)));
  free(row);
  return found;
}

c_acc_status kernel_table_find(int device, const struct problem *problem, const char *plan,
                               struct row **row) {
  *row = find_or_add(device, problem, plan);
  return *row ? C_ACC_SUCCESS : FAIL_NO_HOST_MEMORY();
}

c_acc_status row_build(struct row *row, bool is_only_if_cached) {
  c_acc_status status = C_ACC_SUCCESS;
  if (row->is_built) return status;
  pthread_mutex_lock(&row->building);
  if (!row->is_built) {
    status = kernel_build(
        &(struct request){row->device, &row->problem, row->plan, is_only_if_cached}, &row->kernel);
    row->is_built = status == C_ACC_SUCCESS;
  }
  pthread_mutex_unlock(&row->building);
  return status;
}

c_acc_status kernel_table_get(int device, const struct problem *problem, const char *plan,
                              const struct kernel **kernel) {
  struct row *row = NULL;
  TRY(kernel_table_find(device, problem, plan, &row));
  *kernel = &row->kernel;
  return row_build(row, false);
}

c_acc_status kernel_table_clear(void) {
  c_acc_status result = C_ACC_SUCCESS;
  for (size_t i = 0; i < 1 << BUCKET_BITS; ++i) {
    for (struct row *row = buckets[i], *next; row; row = next) {
      next = row->next;
      const c_acc_status status = kernel_destroy(&row->kernel);
      if (status != C_ACC_SUCCESS) result = status;
      free(row);
    }
    /* Storing into an untouched bucket would make the system allocate its page. */
    if (buckets[i]) buckets[i] = NULL;
  }
  return result;
}
