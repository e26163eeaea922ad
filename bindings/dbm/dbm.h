/* The DBM in this process: its public functions, which CP2K exports without installing their
 * headers. The library takes them from the program, so that one build serves every CP2K. */
#ifndef DBM_DBM_H
#define DBM_DBM_H

#include "c_acc.h"

#include <stdbool.h>

struct dbm_matrix;
struct dbm_iterator;
struct dbm_distribution;

typedef void dbm_multiply_function(bool is_a_transposed, bool is_b_transposed, double alpha,
                                   const struct dbm_matrix *a, const struct dbm_matrix *b,
                                   double beta, struct dbm_matrix *c, bool retains_sparsity,
                                   double eps, int64_t *flops);

/* Rows and columns count from 0. All threads of a parallel region must call dbm_reserve_blocks and
 * use an iterator together. dbm_create needs *matrix to be NULL. */
#define DBM_FUNCTIONS(X)                                                                           \
  X(void, dbm_create, struct dbm_matrix **matrix, const struct dbm_distribution *distribution,     \
    const char *name, int block_rows, int block_columns, const int *row_sizes,                     \
    const int *column_sizes)                                                                       \
  X(void, dbm_release, struct dbm_matrix *matrix)                                                  \
  X(void, dbm_copy, struct dbm_matrix *to, const struct dbm_matrix *from)                          \
  X(void, dbm_clear, struct dbm_matrix *matrix)                                                    \
  X(void, dbm_reserve_blocks, struct dbm_matrix *matrix, int count, const int *rows,               \
    const int *columns)                                                                            \
  X(void, dbm_get_block_p, struct dbm_matrix *matrix, int row, int column, double **values,        \
    int *row_size, int *column_size)                                                               \
  X(void, dbm_iterator_start, struct dbm_iterator **iterator, const struct dbm_matrix *matrix)     \
  X(int, dbm_iterator_num_blocks, const struct dbm_iterator *iterator)                             \
  X(void, dbm_iterator_next_block, struct dbm_iterator *iterator, int *row, int *column,           \
    double **values, int *row_size, int *column_size)                                              \
  X(void, dbm_iterator_stop, struct dbm_iterator *iterator)                                        \
  X(int, dbm_get_num_blocks, const struct dbm_matrix *matrix)                                      \
  X(void, dbm_get_row_sizes, const struct dbm_matrix *matrix, int *count, const int **sizes)       \
  X(void, dbm_get_col_sizes, const struct dbm_matrix *matrix, int *count, const int **sizes)       \
  X(int, dbm_get_stored_coordinates, const struct dbm_matrix *matrix, int row, int column)         \
  X(const struct dbm_distribution *, dbm_get_distribution, const struct dbm_matrix *matrix)        \
  X(void, dbm_distribution_row_dist, const struct dbm_distribution *distribution, int *count,      \
    const int **coordinates)                                                                       \
  X(void, dbm_distribution_col_dist, const struct dbm_distribution *distribution, int *count,      \
    const int **coordinates)

#define DBM_MEMBER(result, name, ...) result (*name)(__VA_ARGS__);

struct dbm_functions {
  DBM_FUNCTIONS(DBM_MEMBER)
  int (*communicator_to_fortran)(intptr_t communicator);
};

extern struct dbm_functions found;

/* Fills in `found`. The error names a function that this DBM lacks. */
c_acc_status find_functions(void);

#endif
