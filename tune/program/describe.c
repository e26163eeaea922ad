/* c_acc describe */
#include "arguments.h"
#include "commands.h"
#include "common/environment.h"
#include "smm/base/launchers.h"
#include "smm/base/settings.h"
#include "smm/planning/geometry.h"
#include "tune/base/program.h"

#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "usage: c_acc describe\n\n"
    "Prints the settings and limits that a tuner needs, and opens no device. Each line has a "
    "name,\n"
    "a tab and a value. Later releases may add lines.\n\n"
    "  table          the path of the user's tuning table, which need not exist\n"
    "  rank           of this process under an MPI launcher, or 0\n"
    "  rank_count     of the launcher, or 1\n"
    "  max_edge       the largest m, n or k\n"
    "  types          the names of the element types\n"
    "  element_bytes  the size of each of those\n"
    "  layouts        the names of the layouts of B\n"
    "  mma_fragment   the m, n and k that the mma tile multiplies at once";

static void print_ranks(void) {
  for (const struct launcher *at = launchers; at < launchers + COUNT_OF(launchers); ++at) {
    int rank = 0, count = 0;
    if (at->rank_count && environment_has_number(at->rank_count, INT_MAX, &count) &&
        environment_has_number(at->rank, count - 1, &rank)) {
      printf("rank\t%d\nrank_count\t%d\n", rank, count);
      return;
    }
  }
  puts("rank\t0\nrank_count\t1");
}

int describe_command(int argc, char **argv) {
  expect_no_arguments(argc, argv, usage);
  must(settings_read());
  printf("table\t%s\n", settings.table_path);
  print_ranks();
  printf("max_edge\t%d\ntypes", C_SMM_MAX_EDGE);
  for (int type = 0; type < TYPE_COUNT; ++type) printf("%c%s", type ? ' ' : '\t', type_name(type));
  printf("\nelement_bytes");
  for (int type = 0; type < TYPE_COUNT; ++type) printf("%c%d", type ? ' ' : '\t', type_bytes(type));
  printf("\nlayouts\t%s %s\n", layout_name(C_SMM_B_NORMAL), layout_name(C_SMM_B_TRANSPOSED));
  const struct fragment fragment = fragment_of(TILE_MMA);
  printf("mma_fragment\t%d %d %d\n", fragment.m, fragment.n, fragment.k);
  return EXIT_SUCCESS;
}
