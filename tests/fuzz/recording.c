/* A recording is refused by name, or else all of its entries are within the limits. */
#include "tune/workloads/recording.h"
#include "fuzzer.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

static jmp_buf refusal;
static FILE *input;

/* The linker puts these in the place of die and input_open, so that a refusal ends only one input.
 * Like the program at its end, they do not free the memory. */
void refuse(const char *format, ...) __asm__("__wrap_die");
FILE *open_input(const char *path) __asm__("__wrap_input_open");

void refuse(const char *format, ...) {
  char message[4096];
  va_list values;
  va_start(values, format);
  vsnprintf(message, sizeof message, format, values);
  va_end(values);
  HOLDS(strstr(message, "fuzzed.stacks"));
  if (input) fclose(input);
  longjmp(refusal, 1);
}

static int forget_input(void *cookie) {
  input = NULL;
  return fclose(cookie);
}

static ssize_t read_input(void *cookie, char *text, size_t capacity) {
  return (ssize_t)fread(text, 1, capacity, cookie);
}

FILE *open_input(const char *path) {
  (void)path;
  return input;
}

static bool fits(struct block block) {
  return block.rows >= 0 && block.rows <= C_SMM_MAX_EDGE && block.columns >= 0 &&
         block.columns <= C_SMM_MAX_EDGE && block.offset >= 0 &&
         block.offset + (int64_t)block.rows * block.columns < INT32_MAX;
}

static void check_stack(const struct stack *stack) {
  HOLDS(stack->count > 0);
  const struct shape bounds = stack_bounds(stack);
  for (const struct task *at = stack->tasks; at < stack->tasks + stack->count; ++at) {
    for (enum array array = 0; array < ARRAY_COUNT; ++array) HOLDS(fits(task_block(at, array)));
    HOLDS(stack->is_mixed || (at->m == bounds.m && at->n == bounds.n && at->k == bounds.k));
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
  input = fopencookie(fmemopen((void *)data, bytes, "r"), "r",
                      (cookie_io_functions_t){.read = read_input, .close = forget_input});
  if (setjmp(refusal)) return 0;
  struct recording recording;
  recording_read("fuzzed.stacks", false, &recording);
  HOLDS(recording.stack_count > 0 || recording.total_count > 0);
  for (int i = 0; i < recording.stack_count; ++i) check_stack(&recording.stacks[i]);
  for (int i = 0; i < recording.total_count; ++i) HOLDS(recording.totals[i].flops >= 0);
  recording_free(&recording);
  return 0;
}
