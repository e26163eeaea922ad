/* Puts c_bsm_dbcsr_multiply in the place of dbcsr_multiply, in a program that is already built. It
 * relies on how gfortran names and calls module procedures: each argument is an address, which is
 * NULL if it is absent, and the lengths of the strings follow. */
#include "bindings/relay/next.h"
#include "common/arithmetic.h"
#include "multiply.h"

#include <pthread.h>
#include <stdio.h>

#define PARAMETERS                                                                                 \
  void *transa, void *transb, void *alpha, void *a, void *b, void *beta, void *c, void *first_row, \
      void *last_row, void *first_column, void *last_column, void *first_k, void *last_k,          \
      void *retain_sparsity, void *filter_eps, void *flop, size_t transa_length,                   \
      size_t transb_length

#define ARGUMENTS                                                                                  \
  transa, transb, alpha, a, b, beta, c, first_row, last_row, first_column, last_column, first_k,   \
      last_k, retain_sparsity, filter_eps, flop, transa_length, transb_length

typedef void multiply_function(PARAMETERS);

static const char *const types[] = {"__dbcsr_api_MOD___vtab_dbcsr_api_Dbcsr_type",
                                    "__dbcsr_api_MOD___vtab_dbcsr_api_Dbcsr_iterator_type",
                                    "__dbcsr_api_MOD___vtab_dbcsr_api_Dbcsr_distribution_type"};

/* Gives the sizes of those types in the DBCSR that the binding was built against. */
void c_bsm_dbcsr_measure_types(size_t bytes[COUNT_OF(types)]);

/* The start of the table that gfortran exports for each derived type. */
struct type_table {
  int hash;
  size_t bytes;
};

static bool fits;

/* DBCSR's types differ between its releases, and between its builds with and without a GPU. */
static void check_fit(void) {
  size_t bytes[COUNT_OF(types)];
  c_bsm_dbcsr_measure_types(bytes);
  fits = true;
  for (size_t i = 0; i < COUNT_OF(types); ++i) {
    const struct type_table *table = dlsym(RTLD_DEFAULT, types[i]);
    fits = fits && table && table->bytes == bytes[i];
  }
  if (!fits)
    fputs("c_acc: DBCSR multiplies by itself: c_acc was built against another DBCSR than this "
          "program's; set DBCSR_ROOT to that one, and build c_acc again\n",
          stderr);
}

static multiply_function *choose(const char *name, multiply_function *ours, const void *caller) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  multiply_function *own = next_definition(name, caller);
  pthread_once(&once, check_fit);
  return fits && !c_bsm_dbcsr_is_relaying() ? ours : own;
}

#define REPLACE(theirs, ours)                                                                      \
  multiply_function ours;                                                                          \
  C_ACC_API void theirs(PARAMETERS) {                                                              \
    choose(#theirs, ours, __builtin_return_address(0))(ARGUMENTS);                                 \
  }

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are gfortran's */
REPLACE(__dbcsr_api_MOD_dbcsr_multiply_d, __c_bsm_dbcsr_MOD_multiply_double)
REPLACE(__dbcsr_api_MOD_dbcsr_multiply_s, __c_bsm_dbcsr_MOD_multiply_float)
REPLACE(__dbcsr_api_MOD_dbcsr_multiply_z, __c_bsm_dbcsr_MOD_multiply_complex_double)
REPLACE(__dbcsr_api_MOD_dbcsr_multiply_c, __c_bsm_dbcsr_MOD_multiply_complex_float)
/* NOLINTEND(bugprone-reserved-identifier) */
