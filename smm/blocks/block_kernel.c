#include "block_kernel.h"

#include "common/status.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;

static int compare(const void *left, const void *right) {
  const struct block_kernel *one = left, *other = right;
  if (one->device != other->device) return one->device - other->device;
  return memcmp(&one->variant, &other->variant, sizeof one->variant);
}

static struct block_kernel *find_or_add(const struct block_kernel *key) {
  struct block_kernel **found = tfind(key, &tree, compare);
  if (found) return *found;
  struct block_kernel *added = calloc(1, sizeof *added);
  if (!added) return NULL;
  added->device = key->device;
  added->variant = key->variant;
  pthread_mutex_init(&added->building, NULL);
  if (tsearch(added, &tree, compare)) return added;
  free(added);
  return NULL;
}

c_acc_status block_kernel_find(int device, const struct variant *variant,
                               struct block_kernel **kernel) {
  pthread_mutex_lock(&lock);
  *kernel = find_or_add(&(struct block_kernel){.device = device, .variant = *variant});
  pthread_mutex_unlock(&lock);
  return *kernel ? C_ACC_SUCCESS : FAIL_NO_HOST_MEMORY();
}

static c_acc_status build(struct block_kernel *kernel) {
  c_acc_device_info device = {.size = sizeof device};
  TRY(c_acc_device_query(kernel->device, &device));
  const struct target target = target_of(&device);
  c_acc_kernel_source source;
  TRY(variant_source(&kernel->variant, &target, &kernel->group, &source));
  const c_acc_status status = c_acc_kernel_create(kernel->device, &source, &kernel->compiled);
  free((char *)source.text);
  kernel->is_built = status == C_ACC_SUCCESS;
  return status;
}

c_acc_status block_kernel_get(int device, const struct variant *variant,
                              struct block_kernel **kernel) {
  TRY(block_kernel_find(device, variant, kernel));
  struct block_kernel *found = *kernel;
  if (found->is_built) return C_ACC_SUCCESS;
  pthread_mutex_lock(&found->building);
  const c_acc_status status = found->is_built ? C_ACC_SUCCESS : build(found);
  pthread_mutex_unlock(&found->building);
  return status;
}

c_acc_status block_kernels_clear(void) {
  c_acc_status result = C_ACC_SUCCESS;
  while (tree) {
    struct block_kernel *kernel = *(struct block_kernel **)tree;
    tdelete(kernel, &tree, compare);
    const c_acc_status status =
        kernel->is_built ? c_acc_kernel_destroy(kernel->compiled) : C_ACC_SUCCESS;
    if (status != C_ACC_SUCCESS) result = status;
    free(kernel);
  }
  return result;
}
