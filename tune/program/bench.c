/* c_acc bench */
#include "commands.h"
#include "options.h"
#include "products.h"
#include "purifications.h"
#include "report.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_CONTENDERS = MAX_PEERS + 2, MOST_SAMPLES = 7, LEAST_SAMPLES = 3 };
#define SAMPLE_SECONDS 0.02
/* After this time, sampling stops as soon as there are enough samples. */
#define SAMPLING_SECONDS 3.0

static const char usage[] = "usage: c_acc bench [OPTIONS] [WORKLOAD...]\n\n"
                            "Checks each workload's result, then times c_smm and its peers.";
static const char more_options[] =
    "  --peer PEER    cublas, blas, libxsmm, none, or the path of a shared library with DBCSR's\n"
    "                 accelerator interface; repeatable (default: all that suit the device)\n"
    "  --callers N    threads that call such a library, each with its stream (default 1)\n"
    "  --plan TEXT    kernel parameters for c_smm, instead of its own choice\n"
    "  --untuned      also time c_smm without its tuning tables\n"
    "  --csv          print CSV\n\n" PRODUCTS_HELP "\n" PURIFICATIONS_HELP;

static const struct {
  const char *name;
  bool (*load)(struct contender *peer);
  bool is_on_host;
} named_peers[] = {
    {"cublas", peer_cublas, false}, {"blas", peer_blas, true}, {"libxsmm", peer_libxsmm, true}};

/* Returns the number of peers added. */
static int add_peer(const char *name, int callers, struct contender *peer) {
  if (strcmp(name, "none") == 0) return 0;
  if (strchr(name, '/')) {
    peer_dbcsr(name, callers, peer);
    return 1;
  }
  for (size_t i = 0; i < COUNT_OF(named_peers); ++i) {
    if (strcmp(name, named_peers[i].name) != 0) continue;
    if (named_peers[i].load(peer)) return 1;
    die("peer %s is not installed, or does not suit backend %s", name,
        selected_device(NULL).backend);
  }
  die("--peer is \"%s\"; use cublas, blas, libxsmm, none, or a path with a slash in it", name);
}

static int gather_contenders(const struct options *options, struct contender *contenders) {
  int count = 0;
  contenders[count++] = ours;
  if (options->has_untuned) contenders[count++] = untuned;
  for (int i = 0; i < options->peer_count; ++i)
    count += add_peer(options->peers[i], MAX(1, options->callers), &contenders[count]);
  const bool is_on_host = selected_device(NULL).kind == C_ACC_DEVICE_CPU;
  for (size_t i = 0; i < COUNT_OF(named_peers) && !options->peer_count; ++i)
    if (named_peers[i].is_on_host == is_on_host) count += named_peers[i].load(&contenders[count]);
  return count;
}

/* Opens the workload and checks the result. Returns NULL if the contender refuses the workload. */
static struct run *open_checked(const struct contender *contender, const struct workload *workload,
                                const struct oracle *oracle, const char *plan) {
  struct run *run = contender->open(contender, workload);
  if (!run) return NULL;
  if (plan) ours_use_plan(run, plan);
  const enum verdict verdict = contender->check(run, oracle);
  if (verdict == VERDICT_WRONG)
    die("%s gives a wrong result on %s", contender->name, workload->name);
  if (verdict == VERDICT_RIGHT) return run;
  contender->close(run);
  return NULL;
}

/* The contenders take turns, so that a drift in the machine's speed hits all of them alike. */
static void time_runs(struct run *const *runs, int count, double *gflops) {
  int rounds[MAX_CONTENDERS] = {0}, taken = 0;
  double samples[MAX_CONTENDERS][MOST_SAMPLES] = {{0}};
  for (int i = 0; i < count; ++i)
    if (runs[i]) rounds[i] = rounds_lasting(runs[i], SAMPLE_SECONDS);
  const double deadline = seconds_now() + SAMPLING_SECONDS;
  for (; taken < LEAST_SAMPLES || (taken < MOST_SAMPLES && seconds_now() < deadline); ++taken)
    for (int i = 0; i < count; ++i)
      if (runs[i]) samples[i][taken] = measure_gflops(runs[i], rounds[i]);
  for (int i = 0; i < count; ++i) gflops[i] = median(samples[i], taken);
}

static void compete(const struct contender *contenders, int count, const struct workload *workload,
                    const char *plan, double *gflops) {
  struct run *runs[MAX_CONTENDERS];
  struct oracle *oracle = oracle_create(workload);
  for (int i = 0; i < count; ++i)
    runs[i] = open_checked(&contenders[i], workload, oracle, i == 0 ? plan : NULL);
  oracle_destroy(oracle);
  time_runs(runs, count, gflops);
  for (int i = 0; i < count; ++i)
    if (runs[i]) contenders[i].close(runs[i]);
}

int bench_command(int argc, char **argv) {
  if (asks_for_purifications(argc, argv)) return purifications_command(argc, argv);
  if (asks_for_products(argc, argv)) return products_command(argc, argv);
  const struct options options = options_parse(argc, argv, usage, more_options);
  must(c_smm_init());
  /* Static: peers stay loaded, and what they hold stays reachable, until the program ends. */
  static struct contender contenders[MAX_CONTENDERS];
  const int count = gather_contenders(&options, contenders);
  struct report report = {.is_csv = options.is_csv,
                          .contenders = contenders,
                          .contender_count = count,
                          .first_peer = 1 + options.has_untuned};
  struct ceilings ceilings = {0};

  for (int i = 0; i < options.source_count; ++i) {
    struct workload workload;
    source_load(&options.sources[i], &workload);
    /* This waits for the first workload to load, so that a bad file is refused at once. */
    if (i == 0) {
      ceilings = ceilings_measure(contenders, count, workload.type);
      report_begin(&report, ceilings);
    }
    double gflops[MAX_CONTENDERS];
    report_progress(&report, i, options.source_count, workload.name);
    compete(contenders, count, &workload, options.plan, gflops);
    const double intensity = workload.flops / workload_least_bytes(&workload);
    report_row(&report, workload.name, gflops, intensity, roof_gflops(ceilings, intensity));
    workload_free(&workload);
  }
  report_end(&report);
  options_free(&options);
  must(c_smm_finalize());
  return EXIT_SUCCESS;
}
