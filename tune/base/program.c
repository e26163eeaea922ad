#include "program.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

void die(const char *format, ...) {
  va_list values;
  va_start(values, format);
  fflush(stdout);
  fputs("c_acc: ", stderr);
  vfprintf(stderr, format, values);
  fputc('\n', stderr);
  va_end(values);
  exit(EXIT_FAILURE);
}

void must(c_acc_status status) {
  if (status != C_ACC_SUCCESS) die("%s", c_acc_error_message());
}

static void *granted(void *memory, size_t count, size_t bytes_each) {
  if (!memory) die("out of host memory for %.0f bytes", (double)count * (double)bytes_each);
  return memory;
}

void *allocate_zeroed(size_t count, size_t bytes_each) {
  return granted(calloc(MAX(count, 1), bytes_each), count, bytes_each);
}

void *allocate_array(size_t bytes) {
  const size_t huge_page = 2 << 20, rounded = (bytes / huge_page + 1) * huge_page;
  void *memory = granted(aligned_alloc(huge_page, rounded), bytes, 1);
  madvise(memory, rounded, MADV_HUGEPAGE);
  return memory;
}

void *resize(void *memory, size_t count, size_t bytes_each) {
  return granted(reallocarray(memory, MAX(count, 1), bytes_each), count, bytes_each);
}

void load_function(void *library, const char *library_name, const char *name, void *function) {
  void *address = dlsym(library, name);
  if (!address) die("%s does not export %s", library_name, name);
  memcpy(function, &address, sizeof address);
}

long parse_number(const char *option, const char *text, long least, long most) {
  char *end = NULL;
  const long number = strtol(text, &end, 10);
  if (end == text || *end || number < least || number > most)
    die("%s is \"%s\"; use a whole number from %ld to %ld", option, text, least, most);
  return number;
}

double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int compare_doubles(const void *left, const void *right) {
  const double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

double median(double *values, int count) {
  qsort(values, (size_t)count, sizeof *values, compare_doubles);
  return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

c_acc_device_info selected_device(int *index) {
  int device = 0;
  c_acc_device_info info = {.size = sizeof info};
  must(c_acc_device_selected(&device));
  must(c_acc_device_query(device, &info));
  if (index) *index = device;
  return info;
}
