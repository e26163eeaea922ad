#include "recording.h"

#include "acc/base/error.h"
#include "acc/memory/memory.h"
#include "acc/memory/pool.h"
#include "common/arithmetic.h"
#include "kept_command.h"

#include <stdlib.h>

struct use {
  struct range range; /* the allocation's first byte */
  uint64_t epoch;
  struct block *kept; /* if the client has freed it into the recording */
  size_t kept_bytes;
  bool is_scratch;
  struct use *next_spare;
};

static void forget_use(struct recording *recording, struct use *use) {
  range_remove(&recording->uses, &use->range);
  if (use->kept) {
    fence_place_on_all(&use->kept->fence); /* work from before the recording may still touch it */
    memory_return(use->kept, use->kept_bytes);
  }
  free(use);
}

void recording_delete(struct recording *recording) {
  for (size_t i = 0; i < recording->count; ++i) command_discard(&recording->commands[i]);
  for (struct range *first; (first = range_next(&recording->uses, 0));)
    forget_use(recording, RANGE_ITEM(first, struct use, range));
  free(recording->commands);
  free(recording);
}

static struct use *find_use(const struct recording *recording, const void *base) {
  return RANGE_ITEM(range_find(&recording->uses, range_of(base, 1)), struct use, range);
}

static c_acc_status note_use(struct recording *recording, const void *pointer) {
  const struct span span = block_find(pointer);
  if (!span.bytes) return C_ACC_SUCCESS; /* not ours, so its life cannot be followed */
  struct use *use = find_use(recording, span.base);
  if (use) {
    if (use->epoch != span.epoch) recording->freed = span.base;
    return C_ACC_SUCCESS;
  }
  use = malloc(sizeof *use);
  if (!use) return FAIL_NO_HOST_MEMORY();
  *use = (struct use){.range = range_of(span.base, 1), .epoch = span.epoch};
  const c_acc_status status = range_insert(&recording->uses, &use->range);
  if (status != C_ACC_SUCCESS) free(use);
  return status;
}

static c_acc_status note_uses(struct recording *recording, const struct command *command) {
  const void *pointers[C_ACC_MAX_ARGUMENTS];
  const int count = command_pointers(command, pointers);
  for (int i = 0; i < count; ++i) TRY(note_use(recording, pointers[i]));
  return C_ACC_SUCCESS;
}

static c_acc_status add(struct recorder *recorder, const struct command *command) {
  struct recording *recording = recording_of(recorder);
  if (recording->count == recording->capacity) {
    const size_t capacity = 2 * recording->capacity + 16;
    struct command *commands = realloc(recording->commands, capacity * sizeof *commands);
    if (!commands) return FAIL_NO_HOST_MEMORY();
    recording->commands = commands;
    recording->capacity = capacity;
  }
  struct command *kept = &recording->commands[recording->count];
  *kept = *command;
  TRY(command_keep(kept));
  const c_acc_status status = note_uses(recording, kept);
  if (status == C_ACC_SUCCESS)
    ++recording->count;
  else
    command_discard(kept);
  return status;
}

static c_acc_status keep_memory(struct recorder *recorder, void *pointer) {
  struct recording *recording = recording_of(recorder);
  struct block *block = NULL;
  size_t bytes = 0;
  const bool was_used = find_use(recording, pointer);
  if (block_find(pointer).base == pointer) TRY(note_use(recording, pointer));
  struct use *use = find_use(recording, pointer);
  const c_acc_status status = block_retire(pointer, &block, &bytes);
  if (status != C_ACC_SUCCESS) {
    if (use && !was_used) forget_use(recording, use);
    return status;
  }
  use->kept = block;
  use->kept_bytes = bytes;
  recording->kept_bytes += bytes;
  if (use->is_scratch) {
    use->next_spare = recording->spare_scratch;
    recording->spare_scratch = use;
  }
  return C_ACC_SUCCESS;
}

static void *reuse_scratch(struct recording *recording, struct use **spare) {
  struct use *use = *spare;
  struct block *block = use->kept;
  *spare = use->next_spare;
  recording->kept_bytes -= use->kept_bytes;
  block_make_live(block, use->kept_bytes);
  use->epoch = block->epoch;
  use->kept = NULL;
  return block_base(block);
}

c_acc_status recording_allocate_scratch(struct recording *recording, struct device *device,
                                        size_t bytes, void **pointer) {
  size_t largest = 0;
  for (struct use **spare = &recording->spare_scratch; *spare; spare = &(*spare)->next_spare) {
    largest = MAX(largest, (*spare)->kept_bytes);
    if (largest < bytes) continue;
    *pointer = reuse_scratch(recording, spare);
    return C_ACC_SUCCESS;
  }
  /* Doubling bounds the sum of the scratch that is outgrown, which the graph must keep too. */
  void *scratch = NULL;
  TRY(pool_allocate(device, C_ACC_MEMORY_DEVICE, MAX(bytes, 2 * largest), NULL, &scratch));
  const c_acc_status status = note_use(recording, scratch);
  if (status != C_ACC_SUCCESS) {
    memory_free(scratch, NULL);
    return status;
  }
  find_use(recording, scratch)->is_scratch = true;
  *pointer = scratch;
  return C_ACC_SUCCESS;
}

static void destroy(struct recorder *recorder) { recording_delete(recording_of(recorder)); }

c_acc_status recording_new(struct recording **recording) {
  *recording = malloc(sizeof **recording);
  if (!*recording) return FAIL_NO_HOST_MEMORY();
  **recording = (struct recording){.recorder = {add, keep_memory, destroy}};
  return C_ACC_SUCCESS;
}

c_acc_status recording_check_memory(struct recording *recording) {
  const uint64_t epoch = block_epoch();
  if (epoch != recording->checked_epoch) {
    for (struct range *range = range_next(&recording->uses, 0); range;
         range = range_next(&recording->uses, range->end)) {
      const struct use *use = RANGE_ITEM(range, struct use, range);
      const void *base = (const void *)range->start;
      if (!use->kept && !block_is_live(base, use->epoch)) recording->freed = base;
    }
    recording->checked_epoch = epoch;
  }
  if (!recording->freed) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT,
              "the graph uses the allocation at %p, which was freed or unmapped; record it anew",
              recording->freed);
}
