#include "matrix.h"

#include "common/handle_table.h"
#include "common/status.h"

static struct handle_slot slots[MAX_HANDLES];
static struct handle_table table = {.lock = PTHREAD_MUTEX_INITIALIZER, .slots = slots};

/* A free fails only if the device is lost or the host is out of memory. The last finalize then
 * takes the allocation back. */
static void free_storage(const struct storage *storage, c_acc_stream stream) {
  const struct storage_arrays arrays = storage_arrays(storage);
  for (int i = 0; i < STORAGE_ARRAYS; ++i) c_acc_memory_free((void *)arrays.pointers[i], stream);
}

void matrix_free_bandings(struct matrix *matrix, c_acc_stream stream) {
  for (struct banding *at = atomic_exchange(&matrix->bandings, NULL), *next; at; at = next) {
    next = at->next;
    c_acc_memory_free(at->bands, stream); /* which holds the other arrays too */
    free(at);
  }
}

void matrix_delete(struct matrix *matrix) {
  matrix_free_bandings(matrix, NULL);
  free_storage(&matrix->storage, NULL);
  partition_destroy(&matrix->rows);
  partition_destroy(&matrix->columns);
  order_release(matrix->order);
  distribution_release(matrix->distribution);
  ranks_release(matrix->ranks);
  free(matrix);
}

c_acc_status matrix_publish(struct matrix *matrix, c_bsm_matrix *handle) {
  c_bsm_matrix added = handle_table_add(&table, HANDLE_MATRIX, matrix);
  if (!added) {
    matrix_delete(matrix);
    return FAIL(C_ACC_ERROR_OUT_OF_MEMORY, "%d matrices are live, which is the limit", MAX_HANDLES);
  }
  *handle = added;
  return C_ACC_SUCCESS;
}

c_acc_status matrix_get(struct call *call, const char *name, c_bsm_matrix handle,
                        enum access access, struct matrix **matrix) {
  if (!handle) return FAIL(C_ACC_ERROR_HANDLE, "%s is NULL", name);
  struct matrix *found = handle_table_find(&table, handle);
  if (!found)
    return FAIL(C_ACC_ERROR_HANDLE,
                "%s (%p) is not a live matrix: it was destroyed, or never created", name,
                (void *)handle);
  if (call && call->device != found->device)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s is on device %d, but the stream is of device %d", name,
                found->device, call->device);
  if (call && call->ranks && call->ranks != found->ranks)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s is not on the same ranks as the call's other matrices",
                name);
  if (call && call->ranks) SIGN(call, found->number);
  const int views = found->views;
  if ((access == ACCESS_REPLACE && views) || (access == ACCESS_READ && views == WRITING_VIEW))
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s has an open view; call c_bsm_view_close first", name);
  *matrix = found;
  return C_ACC_SUCCESS;
}

struct ranks *ranks_among(c_bsm_matrix one, c_bsm_matrix other, c_bsm_matrix third) {
  const void *const handles[] = {one, other, third};
  for (size_t i = 0; i < COUNT_OF(handles); ++i) {
    const struct matrix *found = handle_table_find(&table, handles[i]);
    if (found && found->ranks) return found->ranks;
  }
  return NULL;
}

void matrix_withdraw(c_bsm_matrix handle) {
  struct matrix *matrix = handle_table_take(&table, handle);
  if (matrix) matrix_delete(matrix);
}

static void delete_object(void *matrix) { matrix_delete(matrix); }

void matrices_withdraw_all(void) {
  const size_t leaked = handle_table_clear(&table, HANDLE_MATRIX, delete_object);
  if (leaked) c_acc_log(1, "leaked: %zu matrix handle(s)", leaked);
}

struct order *matrix_inherited_order(const struct matrix *matrix, const struct storage *result,
                                     struct order *one, struct order *other) {
  struct order *best = order_is_better(other, one) ? other : one;
  if (!best || matrix_full_blocks(matrix, result->blocks) > 4 * best->blocks) return NULL;
  return partitions_are_equal(&matrix->rows, &matrix->columns) ? best : NULL;
}

void matrix_replace(struct call *call, struct matrix *matrix, const struct storage *storage,
                    struct order *order) {
  const struct storage_arrays arrays = storage_arrays(storage);
  for (int i = 0; i < STORAGE_ARRAYS; ++i) call_keep(call, arrays.pointers[i]);
  free_storage(&matrix->storage, call->stream);
  matrix->storage = *storage;
  matrix->all_blocks = storage->blocks;
  matrix->all_elements = storage->elements;
  if (order != matrix->order) matrix_free_bandings(matrix, call->stream);
  order_release(atomic_exchange(&matrix->order, order_share(order)));
}
