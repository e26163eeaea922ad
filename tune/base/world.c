#include "world.h"

#include "common/environment.h"
#include "common/mpi_library.h"
#include "program.h"
#include "smm/base/launchers.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct world world = {.count = 1};

static struct mpi_library mpi;
static int communicator;

/* MPI must not start without a launcher: that can take seconds, or fail on a login node. */
static int launched_ranks(void) {
  int count = 1;
  for (const struct launcher *at = launchers; at < launchers + COUNT_OF(launchers); ++at)
    if (at->rank_count && environment_has_number(at->rank_count, INT_MAX, &count)) break;
  return count;
}

/* The other ranks fail in their next call, and so come here too. */
static void share_death(const char *message) {
  c_bsm_ranks_agree(world.ranks, c_acc_error_set(C_ACC_ERROR_ARGUMENT, "%s", message));
  if (world.rank == 0) fprintf(stderr, "c_acc: %s\n", c_acc_error_message());
  mpi.stop();
}

void world_start(bool is_alone) {
  const int launched = is_alone ? 1 : launched_ranks();
  if (launched > 1) {
    if (mpi_library_load(&mpi) != C_ACC_SUCCESS)
      die("%s; with --alone, each rank works by itself", c_acc_error_message());
    must(mpi.start(&communicator));
  }
  must(c_bsm_init());
  if (launched <= 1) return;
  c_bsm_ranks_info info = {.size = sizeof info};
  must(mpi.ranks(communicator, &world.ranks));
  must(c_bsm_ranks_query(world.ranks, &info));
  if (info.count != launched)
    die("the launcher has started %d ranks, but MPI sees %d; use the launcher of the MPI that "
        "c_acc was built with",
        launched, info.count);
  world.rank = info.rank;
  world.count = info.count;
  report_death = share_death;
  if (world.rank && !freopen("/dev/null", "w", stdout)) die("cannot open /dev/null");
}

void world_stop(void) {
  must(c_bsm_ranks_agree(world.ranks, C_ACC_SUCCESS));
  report_death = NULL;
  must(c_bsm_finalize());
  if (world.ranks) must(mpi.stop());
}

/* A rank that is dying does not join a sum, so the others must hear of that first. */
void world_sum(double *values, int count) {
  must(c_bsm_ranks_agree(world.ranks, C_ACC_SUCCESS));
  if (world.ranks) must(mpi.sum(communicator, values, count));
}

double world_maximum(double value) {
  double *values = allocate_zeroed((size_t)world.count, sizeof *values);
  values[world.rank] = value;
  world_sum(values, world.count);
  for (int rank = 0; rank < world.count; ++rank) value = fmax(value, values[rank]);
  free(values);
  return value;
}
