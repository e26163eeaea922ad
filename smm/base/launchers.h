/* The environment variables in which MPI launchers give a process its rank. */
#ifndef SMM_LAUNCHERS_H
#define SMM_LAUNCHERS_H

#include <stddef.h>

/* The first that is set counts. Slurm comes last because, under mpirun inside a Slurm job, all the
 * ranks of a node inherit the same values from it. */
static const struct launcher {
  const char *rank;
  const char *rank_count; /* NULL if the launcher has no such variable */
} launchers[] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                 {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
                 {"PMIX_RANK", NULL},
                 {"PMI_RANK", "PMI_SIZE"},
                 {"PALS_RANKID", NULL},
                 {"MPT_MPI_RANK", NULL},
                 {"FLUX_TASK_RANK", "FLUX_JOB_SIZE"},
                 {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};

#endif
