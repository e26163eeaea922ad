/* Helpers for the whole c_acc program. Unlike the libraries, the program exits at an error. */
#ifndef TUNE_PROGRAM_H
#define TUNE_PROGRAM_H

#include "c_smm.h"
#include "common/arithmetic.h"
#include "common/clock.h"

#include <stdbool.h>

_Noreturn void die(const char *format, ...) C_ACC_PRINTF(1, 2);

/* If it is set, die calls it instead of printing. */
extern void (*report_death)(const char *message);

/* Dies with the library's message unless the call succeeded. */
void must(c_acc_status status);

/* These never return NULL. Large arrays get huge pages, as the host backend gives them. */
void *allocate_zeroed(size_t count, size_t bytes_each);
void *allocate_array(size_t bytes);
void *resize(void *memory, size_t count, size_t bytes_each);

/* Stores a symbol's address in the function pointer that `function` points to. Dies, naming the
 * library, if the symbol is missing. */
void load_function(void *library, const char *library_name, const char *name, void *function);

/* Parses a whole number from `least` to `most`, or dies with a message that names `option`. */
long parse_number(const char *option, const char *text, long least, long most);

/* Sorts the values in place, and returns their median. */
double median(double *values, int count);

c_acc_device_info selected_device(int *index);

#endif
