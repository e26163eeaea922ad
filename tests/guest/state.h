/* The state of the process and of the calling thread, as text with a line for each item. */
#ifndef TESTS_GUEST_STATE_H
#define TESTS_GUEST_STATE_H

#include <stdio.h>

/* All but SIGFPE, which an OpenCL device that is a CPU may have until finalize. */
void describe_handlers(FILE *output);

/* What no backend may change. */
void describe_settings(FILE *output);

/* Threads and descriptors, of which a vendor's driver keeps some for good. */
void describe_resources(FILE *output);

/* Keys for thread-specific data, of which the core and each library below it keep a few. */
void describe_keys(FILE *output);

/* The caller frees it. */
char *state_of(void (*describe)(FILE *output));

/* Fails with the first line that differs. */
void expect_state(void (*describe)(FILE *output), const char *wanted);

/* Seeds the C library's random numbers. The second fails if any was drawn or reseeded since. */
void seed_random_numbers(void);
void expect_no_random_number_drawn(void);

int count_mappings(void);

#endif
