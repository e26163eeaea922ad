/* c_acc bench --liquid and --product: whole products, with c_bsm. */
#include "products.h"

#include "algebra.h"
#include "arguments.h"
#include "distributed_timing.h"
#include "product_timing.h"
#include "report.h"
#include "tune/workloads/liquid.h"
#include "tune/workloads/recorded_product.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One workload of the command line. */
struct request {
  const char *text;
  bool is_liquid;
  struct liquid liquid;
  struct recorded_product *recorded;
  char name[200];
};

struct command {
  struct request *requests;
  int count;
  c_smm_type type;
  struct timing_options timing;
  bool is_symmetric, is_algebra, is_csv, is_alone;
};

struct cell {
  const char *heading;
  int width, decimals; /* with SCIENTIFIC decimals or more, it has an exponent */
  double value;        /* NaN if it was not measured */
};

enum { SCIENTIFIC = 12 };

bool asks_for_products(int argc, char **argv) {
  for (int i = 1; i < argc; ++i)
    if (strncmp(argv[i], "--liquid", 8) == 0 || strncmp(argv[i], "--product", 9) == 0) return true;
  return false;
}

static struct command parse(int argc, char **argv) {
  static const struct option known[] = {{"liquid", required_argument, NULL, 'l'},
                                        {"product", required_argument, NULL, 'p'},
                                        {"type", required_argument, NULL, 't'},
                                        {"runs", required_argument, NULL, 'n'},
                                        {"resident", no_argument, NULL, 'r'},
                                        {"csv", no_argument, NULL, 'c'},
                                        {"symmetric", no_argument, NULL, 's'},
                                        {"algebra", no_argument, NULL, 'a'},
                                        {"alone", no_argument, NULL, '1'},
                                        {"help", no_argument, NULL, 'h'},
                                        {0}};
  struct command command = {.requests = allocate_zeroed((size_t)argc, sizeof(struct request)),
                            .timing.runs = 3};
  for (int letter = 0; (letter = next_option(argc, argv, ":h", known, "whole products")) != -1;) {
    switch (letter) {
    case 'l':
    case 'p':
      command.requests[command.count++] =
          (struct request){.text = optarg, .is_liquid = letter == 'l'};
      break;
    case 't': command.type = parse_type(optarg); break;
    case 'n': command.timing.runs = (int)parse_number("--runs", optarg, 1, 1000); break;
    case 'r': command.timing.is_resident_only = true; break;
    case 's': command.is_symmetric = true; break;
    case 'a': command.is_algebra = true; break;
    case 'c': command.is_csv = true; break;
    case '1': command.is_alone = true; break;
    case 'h': fputs(PRODUCTS_HELP, stdout); exit(EXIT_SUCCESS);
    default: break;
    }
  }
  if (optind < argc) die("\"%s\" needs a --liquid or --product of its own", argv[optind]);
  for (int i = 0; i < command.count; ++i)
    if ((command.is_symmetric || command.is_algebra) && !command.requests[i].is_liquid)
      die("%s is for liquids; it cannot go with --product",
          command.is_algebra ? "--algebra" : "--symmetric");
  if (command.is_symmetric && command.is_algebra) die("--algebra cannot go with --symmetric");
  return command;
}

/* Refuses a bad workload before any is timed. */
static void prepare(struct request *request, c_smm_type type) {
  const char *slash = strrchr(request->text, '/'), *name = slash ? slash + 1 : request->text;
  const char *ending = strstr(name, ".txt");
  snprintf(request->name, sizeof request->name, "%.*s",
           (int)(ending && ending > name ? (size_t)(ending - name) : strlen(name)), name);
  if (request->is_liquid) {
    const char *fault = liquid_parse_divided(request->text, type, world.count, &request->liquid);
    if (fault) die("--liquid is \"%s\"; %s", request->text, fault);
  } else {
    request->recorded = recorded_product_read(request->text, type);
  }
}

static void print_line(const struct command *command, const char *name, const struct cell *cells,
                       size_t count, bool is_heading) {
  int name_width = (int)strlen("workload");
  for (int i = 0; i < command->count; ++i)
    name_width = MAX(name_width, (int)strlen(command->requests[i].name));
  print_name(stdout, name, command->is_csv);
  if (!command->is_csv) printf("%*s", name_width - (int)strlen(name), "");
  for (const struct cell *cell = cells; cell < cells + count; ++cell) {
    const int width = command->is_csv ? 0 : MAX(cell->width, (int)strlen(cell->heading));
    fputs(command->is_csv ? "," : "  ", stdout);
    if (is_heading)
      printf("%*s", width, cell->heading);
    else if (isnan(cell->value))
      printf("%*s", width, command->is_csv ? "" : "-");
    else
      printf(cell->decimals >= SCIENTIFIC ? "%*.*e" : "%*.*f", width, cell->decimals, cell->value);
  }
  putchar('\n');
}

/* The terminal gets two tables, since one would be too wide for it. */
enum part { PART_ALL, PART_RESULTS, PART_DETAILS };

static void print_part(const struct command *command, enum part part, int index,
                       const struct cell *cells, size_t cell_count) {
  enum { RESULT_COLUMNS = 6 };
  const size_t first = part == PART_DETAILS ? RESULT_COLUMNS : 0;
  const size_t count = (part == PART_RESULTS ? RESULT_COLUMNS : cell_count) - first;
  if (index == 0) print_line(command, "workload", cells + first, count, true);
  print_line(command, command->requests[index].name, cells + first, count, false);
  fflush(stdout);
}

static void print_row(const struct command *command, enum part part, int index,
                      const struct product_timing *timing) {
  const c_bsm_report *phases = &timing->phases;
  const struct cell cells[] = {{"blocks", 8, 0, (double)timing->blocks},
                               {"flops", 13, 0, (double)phases->flops},
                               {"sum_of_squares", 18, SCIENTIFIC, timing->sum_of_squares},
                               {"resident_ms", 0, 3, 1e3 * timing->resident_seconds},
                               {"host_to_host_ms", 0, 3, 1e3 * timing->host_to_host_seconds},
                               {"first_ms", 9, 3, 1e3 * timing->first_seconds},
                               {"order_ms", 0, 3, 1e3 * phases->order_seconds},
                               {"pack_ms", 8, 3, 1e3 * phases->pack_seconds},
                               {"pattern_ms", 0, 3, 1e3 * phases->pattern_seconds},
                               {"arithmetic_ms", 0, 3, 1e3 * phases->arithmetic_seconds},
                               {"filter_ms", 0, 3, 1e3 * phases->filter_seconds},
                               {"computed_flops", 0, 0, (double)phases->computed_flops},
                               {"peak_MB", 0, 1, 1e-6 * timing->peak_bytes},
                               {"data_MB", 0, 1, 1e-6 * timing->data_bytes}};
  print_part(command, part, index, cells, COUNT_OF(cells));
}

static void print_distributed_row(const struct command *command, enum part part, int index,
                                  const struct distributed_timing *timing) {
  const struct cell cells[] = {{"blocks", 8, 0, timing->blocks},
                               {"flops", 13, 0, timing->flops},
                               {"sum_of_squares", 18, SCIENTIFIC, timing->sum_of_squares},
                               {"resident_ms", 0, 3, 1e3 * timing->resident_seconds},
                               {"first_ms", 9, 3, 1e3 * timing->first_seconds},
                               {"set_ms", 9, 3, 1e3 * timing->set_seconds},
                               {"exchange_ms", 0, 3, 1e3 * timing->exchange_seconds},
                               {"arithmetic_ms", 0, 3, 1e3 * timing->arithmetic_seconds},
                               {"sent_MB", 9, 2, 1e-6 * timing->sent_bytes},
                               {"cannon_MB", 0, 2, 1e-6 * timing->cannon_bytes},
                               {"set_MB", 9, 2, 1e-6 * timing->set_bytes},
                               {"rank_sent_MB", 0, 2, 1e-6 * timing->most_sent_bytes},
                               {"rank_peak_MB", 0, 1, 1e-6 * timing->peak_bytes}};
  print_part(command, part, index, cells, COUNT_OF(cells));
}

static struct whole_product make(const struct command *command, const struct request *request) {
  struct whole_product product;
  if (!request->is_liquid)
    recorded_product_make(request->recorded, &product);
  else if (!liquid_make(&request->liquid, &product))
    die("out of host memory for %s", request->name);
  if (command->is_symmetric) {
    block_matrix_keep_triangle(&product.a);
    block_matrix_keep_triangle(&product.c);
  }
  return product;
}

static void run_products(const struct command *command) {
  struct product_timing *timings = allocate_zeroed((size_t)command->count, sizeof *timings);
  for (int i = 0; i < command->count; ++i) {
    const struct whole_product product = make(command, &command->requests[i]);
    timings[i] = time_product(command->requests[i].name, &product, command->timing);
    whole_product_free(&product);
    print_row(command, command->is_csv ? PART_ALL : PART_RESULTS, i, &timings[i]);
  }
  if (!command->is_csv) putchar('\n');
  for (int i = 0; i < command->count && !command->is_csv; ++i)
    print_row(command, PART_DETAILS, i, &timings[i]);
  free(timings);
}

static void run_distributed(const struct command *command) {
  struct distributed_timing *timings = allocate_zeroed((size_t)command->count, sizeof *timings);
  for (int i = 0; i < command->count; ++i) {
    const struct request *request = &command->requests[i];
    timings[i] = time_distributed(request->name, request->liquid, command->timing.runs);
    print_distributed_row(command, command->is_csv ? PART_ALL : PART_RESULTS, i, &timings[i]);
  }
  if (!command->is_csv) putchar('\n');
  for (int i = 0; i < command->count && !command->is_csv; ++i)
    print_distributed_row(command, PART_DETAILS, i, &timings[i]);
  free(timings);
}

static void run_algebra(const struct command *command) {
  for (int i = 0; i < command->count; ++i) {
    const struct whole_product product = make(command, &command->requests[i]);
    bench_algebra(command->requests[i].name, &product.a,
                  (struct algebra_options){command->timing.runs, command->is_csv, i == 0});
    whole_product_free(&product);
  }
}

int products_command(int argc, char **argv) {
  const struct command command = parse(argc, argv);
  world_start(command.is_alone);
  for (int i = 0; i < command.count; ++i) {
    if (world.ranks &&
        (command.is_symmetric || command.is_algebra || !command.requests[i].is_liquid))
      die("several ranks time only plain liquids together; with --alone, each works by itself");
    prepare(&command.requests[i], command.type);
  }
  const c_acc_device_info device = selected_device(NULL);
  if (!command.is_csv && world.ranks) printf("%d ranks, the first on ", world.count);
  if (!command.is_csv)
    printf("%s (%s), in %s. Each result was checked.\n\n", device.name, device.backend,
           type_name(command.type));

  (world.ranks ? run_distributed : command.is_algebra ? run_algebra : run_products)(&command);
  free(command.requests);
  world_stop();
  return EXIT_SUCCESS;
}
