/* print_recording PATH: what c_acc reads from a recording, in the recording's own plain form. */
#include "tune/workloads/recording.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  if (argc != 2) die("usage: print_recording PATH");
  struct recording recording;
  recording_read(argv[1], false, &recording);
  for (int s = 0; s < recording.stack_count; ++s) {
    const struct stack *stack = &recording.stacks[s];
    printf("stack %s %d\n", stack->is_mixed ? "mixed" : "uniform", stack->count);
    for (const struct task *at = stack->tasks; at < stack->tasks + stack->count; ++at)
      printf("%d %d %d %d %d %d\n", at->m, at->n, at->k, at->a, at->b, at->c);
  }
  recording_free(&recording);
  return EXIT_SUCCESS;
}
