/* Finds a vendor's BLAS at run time. A library is never closed: a graph may still call it. */
#ifndef SMM_DENSE_LIBRARY_H
#define SMM_DENSE_LIBRARY_H

#include "c_acc.h"

/* Opens the library that C_SMM_BLAS names, or else the first of `names`, which end with NULL. One
 * that the process has already comes first, and then one in the folder of a loaded library whose
 * name begins with `neighbour`, unless that is NULL. */
c_acc_status library_open(const char *const *names, const char *neighbour, void **library);

/* Stores a symbol's address in the function pointer that `function` points to. */
c_acc_status library_function(void *library, const char *name, void *function);

#endif
