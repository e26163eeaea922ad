#include "distribution.h"

#include "common/status.h"

/* The struct of CP2K 2023.1 and later. Its layout depends on the type of a communicator, which is
 * an int in MPICH and without MPI, and a pointer in Open MPI. */
#define DISTRIBUTION_WITH(communicator_type)                                                       \
  struct {                                                                                         \
    int references;                                                                                \
    struct {                                                                                       \
      int length;                                                                                  \
      const int *coordinates;                                                                      \
      int local_count;                                                                             \
      const int *local_indices;                                                                    \
      communicator_type communicator;                                                              \
      int ranks, rank, shards;                                                                     \
    } rows, columns;                                                                               \
    communicator_type communicator;                                                                \
    int ranks, rank;                                                                               \
  }

typedef DISTRIBUTION_WITH(int) narrow_layout;
typedef DISTRIBUTION_WITH(intptr_t) wide_layout;

/* What DBM's functions tell about the rows or the columns. */
struct axis {
  int length;
  const int *coordinates;
};

#define AXIS_FITS(theirs, known)                                                                   \
  ((theirs).length == (known).length && (theirs).coordinates == (known).coordinates)

#define GRID_FITS(theirs)                                                                          \
  ((theirs)->rows.ranks > 0 && (theirs)->columns.ranks > 0 &&                                      \
   (theirs)->ranks == (int64_t)(theirs)->rows.ranks * (theirs)->columns.ranks &&                   \
   (theirs)->rank ==                                                                               \
       (int64_t)(theirs)->rows.rank * (theirs)->columns.ranks + (theirs)->columns.rank &&          \
   (theirs)->rows.shards > 0 && (theirs)->columns.shards > 0)

/* The first members are tested first, so that a wrong layout fails before a read past its end. */
#define FITS(theirs, known_rows, known_columns)                                                    \
  (AXIS_FITS((theirs)->rows, known_rows) && AXIS_FITS((theirs)->columns, known_columns) &&         \
   GRID_FITS(theirs))

#define DISTRIBUTION_OF(theirs)                                                                    \
  ((struct distribution){{(theirs)->ranks, found.communicator_to_fortran((theirs)->communicator)}, \
                         (theirs)->rows.shards,                                                    \
                         (theirs)->columns.shards})

c_acc_status distribution_read(const struct dbm_matrix *matrix, struct distribution *distribution) {
  const void *theirs = found.dbm_get_distribution(matrix);
  struct axis rows, columns;
  found.dbm_distribution_row_dist(theirs, &rows.length, &rows.coordinates);
  found.dbm_distribution_col_dist(theirs, &columns.length, &columns.coordinates);
  const narrow_layout *narrow = theirs;
  const wide_layout *wide = theirs;
  if (FITS(narrow, rows, columns))
    *distribution = DISTRIBUTION_OF(narrow);
  else if (FITS(wide, rows, columns))
    *distribution = DISTRIBUTION_OF(wide);
  else
    return FAIL(C_ACC_ERROR_UNSUPPORTED,
                "libc_acc_dbm does not fit this DBM, whose distributions have another layout");
  return C_ACC_SUCCESS;
}
