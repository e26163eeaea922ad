/* Which rank a block goes to. It is C for both the host and the kernels. docs/mpi.md explains the
 * terms. */
#ifndef BSM_KERNELS_ROUTING_H
#define BSM_KERNELS_ROUTING_H

#ifdef C_ACC_FUNCTION
#  define ROUTING_FUNCTION C_ACC_FUNCTION
#else
#  define ROUTING_FUNCTION static inline
#endif

/* The index of a block whose owner, or whose owner's team, gets the block. */
enum leader { LED_BY_ROW, LED_BY_COLUMN, LED_BY_TURN };

typedef struct {
  int rank, ranks;
  int leader;
  int lines; /* of the distribution */
  /* The other index falls into a stripe of so many places. The stripes are dealt out to the members
   * of a team, and each member's to the stages of a product. */
  int teams, stripe, stages, stage;
} routing;

/* What one rank wants of another's block row: the block in one column, or all whose norm times a
 * weight passes the filter. The weight is given as its level, which routes.cl describes. */
typedef struct {
  int row, column_or_level;
} block_request;

enum { LONGEST_RUN = 32 };

/* The places in a run, of which each rank should own several. */
ROUTING_FUNCTION int run_of(int lines, int ranks) {
  const int short_run = 1 + lines / (8 * ranks);
  return short_run < LONGEST_RUN ? short_run : LONGEST_RUN;
}

/* A block of a triangle lies with whichever of its row and column has the earlier turn, and a
 * product computes it there. The turns go up the order through its even runs, and back down through
 * the odd ones. So any two ranks each get about half of the blocks between them. */
ROUTING_FUNCTION int turn_of(routing plan, int place) {
  return place / run_of(plan.lines, plan.ranks) % 2 ? 2 * plan.lines - 1 - place : place;
}

/* The teams are consecutive ranks, and their sizes differ by at most one. */
typedef struct {
  int first, size;
} rank_team;

ROUTING_FUNCTION rank_team team_of_rank(routing plan, int rank) {
  const int size = plan.ranks / plan.teams, larger = plan.ranks % plan.teams * (size + 1);
  rank_team found = {rank / (size + 1) * (size + 1), size + 1};
  if (rank < larger) return found;
  found.first = larger + (rank - larger) / size * size;
  found.size = size;
  return found;
}

ROUTING_FUNCTION int member_for(routing plan, rank_team members, int place) {
  return members.first + place / plan.stripe % members.size;
}

ROUTING_FUNCTION int stage_for(routing plan, rank_team members, int place) {
  return place / plan.stripe / members.size % plan.stages;
}

/* A rank lists what it sends by key: the next rank has the first, and it has the last itself. */
ROUTING_FUNCTION int key_of_rank(routing plan, int rank) {
  return (rank + plan.ranks - 1 - plan.rank) % plan.ranks;
}

ROUTING_FUNCTION int rank_of_key(routing plan, int key) {
  return (plan.rank + 1 + key) % plan.ranks;
}

#endif
