#include "program.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void (*report_death)(const char *message);

void die(const char *format, ...) {
  static _Thread_local char message[16 << 10];
  va_list values;
  va_start(values, format);
  /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it errs on a file that is built twice */
  vsnprintf(message, sizeof message, format, values);
  va_end(values);
  fflush(stdout);
  if (report_death)
    report_death(message);
  else
    fprintf(stderr, "c_acc: %s\n", message);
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
