/* A small stand-in for CP2K's DBM on one rank: its functions, their rules about threads, and the
 * meaning of its product in plain loops. STAND_IN_LAYOUT chooses the struct of a distribution:
 * "narrow" as with MPICH, which is the default, "wide" as with Open MPI, or "unknown". */
#ifndef TESTS_CP2K_STAND_IN_H
#define TESTS_CP2K_STAND_IN_H

#include "bindings/dbm/dbm.h"

#define DECLARE(result, name, ...) C_ACC_API result name(__VA_ARGS__);
DBM_FUNCTIONS(DECLARE)

C_ACC_API dbm_multiply_function dbm_multiply;
C_ACC_API void dbm_distribution_new(struct dbm_distribution **distribution, int communicator,
                                    int block_rows, int block_columns, const int *row_coordinates,
                                    const int *column_coordinates);
C_ACC_API void dbm_distribution_release(const struct dbm_distribution *distribution);
C_ACC_API void dbm_put_block(struct dbm_matrix *matrix, int row, int column, bool adds,
                             const double *values);

/* The same as dbm_multiply, under a name that nothing takes over. */
C_ACC_API dbm_multiply_function stand_in_multiply;

/* How often its dbm_multiply has been called. */
C_ACC_API int stand_in_calls(void);

#endif
