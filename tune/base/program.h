/* What all of the c_acc program uses. Unlike the libraries, it ends at an error. */
#ifndef TUNE_PROGRAM_H
#define TUNE_PROGRAM_H

#include "c_smm.h"
#include "common/arithmetic.h"

#include <stdbool.h>

_Noreturn void die(const char *format, ...) C_ACC_PRINTF(1, 2);

/* Dies with the library's message unless the call succeeded. */
void must(c_acc_status status);

/* These never return NULL. Large arrays get huge pages, as the host backend gives them. */
void *allocate_zeroed(size_t count, size_t bytes_each);
void *allocate_array(size_t bytes);
void *resize(void *memory, size_t count, size_t bytes_each);

/* Dies, naming the library, if it lacks the function. Assigns to a function pointer. */
void load_function(void *library, const char *library_name, const char *name, void *function);

/* A whole number from `least` to `most`. */
long parse_number(const char *option, const char *text, long least, long most);

double seconds_now(void);

/* Sorts the values. */
double median(double *values, int count);

c_acc_device_info selected_device(int *index);

#endif
