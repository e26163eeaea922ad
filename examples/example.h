/* Helpers for the C examples. Unlike the libraries, the examples exit at an error. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include "c_acc.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static inline _Noreturn void die(const char *message) {
  fprintf(stderr, "%s\n", message);
  exit(EXIT_FAILURE);
}

static inline void must(c_acc_status status) {
  if (status != C_ACC_SUCCESS) die(c_acc_error_message());
}

static inline void *allocate_zeroed(size_t count, size_t bytes_each) {
  void *memory = calloc(count, bytes_each);
  if (!memory) die("out of host memory");
  return memory;
}

static inline int parse_number(const char *text, int least, int most, const char *usage) {
  char *end = NULL;
  const long number = text ? strtol(text, &end, 10) : 0;
  if (!text || end == text || *end || number < least || number > most) die(usage);
  return (int)number;
}

static inline c_acc_device_info selected_device(void) {
  c_acc_device_info device = {.size = sizeof device};
  must(c_acc_device_query(C_ACC_SELECTED, &device));
  return device;
}

static inline double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
