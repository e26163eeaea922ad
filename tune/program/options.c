#include "options.h"

#include "arguments.h"
#include "tune/peers/contender.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char standard_shapes[] = "4,5,6,9,13,5x13x13,13x5x5,16,19,23,26,32,37,45,57,64,78,96";

static const char help[] =
    "A WORKLOAD is product, random, sparse, mixed, or the path of a trace\n"
    "(.xz too; - is standard input). The default is product.\n\n"
    "  --shapes LIST  such as 23,5x13x13, in which 23 is a cube. So 13,5,5 is three cubes, and\n"
    "                 not c_acc-tune's block sizes (default: 18 from edge 4 to 96). Of a trace,\n"
    "                 it takes each shape's stacks by themselves\n"
    "  --entries N    in a generated stack (default 30000)\n"
    "  --stacks N     different ones, taken in turn (default 8)\n"
    "  --type TYPE    double (default), float, complex-double or complex-float\n"
    "  --layout WORD  of B for c_smm: transposed (default) or normal\n"
    "  --apart        keep c_smm from overlapping a stack with the one before\n"
    "  --seed N       of the stacks and the values (default 1)\n";

/* The options that apply to all workloads. NULL stands for the default. */
struct common {
  const char *shapes, *type, *layout;
  struct source source;
};

/* A k of 0 stands for a trace's mixed stacks. */
static struct shape parse_shape(char *text, int least_k) {
  char *edges[4] = {0}, *rest = text;
  int count = 0;
  while (rest && count < 4) edges[count++] = strsep(&rest, "xX");
  if (count != 1 && count != 3) die("--shapes takes edges such as 23, and triples such as 5x13x13");
  int32_t sizes[3];
  for (int i = 0; i < 3; ++i)
    sizes[i] = (int32_t)parse_number("an edge in --shapes", edges[i % count], i == 2 ? least_k : 1,
                                     C_SMM_MAX_EDGE);
  return (struct shape){sizes[0], sizes[1], sizes[2]};
}

static void add_source(struct options *options, struct source source) {
  options->sources = resize(options->sources, (size_t)options->source_count + 1, sizeof source);
  options->sources[options->source_count++] = source;
}

static void add_shapes(struct options *options, const char *shapes, struct source source) {
  char *list = strdup(shapes);
  if (!list) die("out of host memory");
  for (char *rest = list; rest;) {
    source.recipe.shape = parse_shape(strsep(&rest, ","), source.recording ? 0 : 1);
    add_source(options, source);
  }
  free(list);
}

static void add_workload(struct options *options, const char *word, const struct common *common) {
  struct source source = common->source;
  source.generate = generator_named(word);
  if (!source.generate) {
    struct recording *recording = &options->recordings[options->recording_count++];
    recording_read(word, false, recording);
    source.recording = recording;
    if (recording->stack_count) {
      source.recipe.type = recording->stacks->type;
      source.layout = recording->stacks->layout;
    }
  }
  if (common->type) source.recipe.type = parse_type(common->type);
  if (common->layout && !layout_named(common->layout, &source.layout))
    die("--layout is \"%s\"; use normal or transposed", common->layout);
  if (common->shapes || source.generate)
    add_shapes(options, common->shapes ? common->shapes : standard_shapes, source);
  else
    add_source(options, source);
}

struct options options_parse(int argc, char **argv, const char *usage, const char *more_options) {
  static const struct option known[] = {
      {"shapes", required_argument, NULL, 's'}, {"entries", required_argument, NULL, 'e'},
      {"stacks", required_argument, NULL, 'n'}, {"seed", required_argument, NULL, 'r'},
      {"peer", required_argument, NULL, 'p'},   {"plan", required_argument, NULL, 'l'},
      {"type", required_argument, NULL, 't'},   {"csv", no_argument, NULL, 'c'},
      {"layout", required_argument, NULL, 'b'}, {"apart", no_argument, NULL, 'a'},
      {"untuned", no_argument, NULL, 'u'},      {"callers", required_argument, NULL, 'j'},
      {"help", no_argument, NULL, 'h'},         {0}};
  struct options options = {.recordings = allocate_zeroed((size_t)argc, sizeof(struct recording))};
  struct common common = {.source = {.recipe = {.stacks = 8, .entries = 30000, .seed = 1},
                                     .layout = C_SMM_B_TRANSPOSED}};
  struct recipe *recipe = &common.source.recipe;
  for (int letter = 0; (letter = next_option(argc, argv, ":h", known, "stacks")) != -1;) {
    switch (letter) {
    case 's': common.shapes = optarg; break;
    case 'e': recipe->entries = (int)parse_number("--entries", optarg, 1, 10000000); break;
    case 'n': recipe->stacks = (int)parse_number("--stacks", optarg, 1, 64); break;
    case 'r': recipe->seed = (uint64_t)parse_number("--seed", optarg, 0, INT32_MAX); break;
    case 't': common.type = optarg; break;
    case 'b': common.layout = optarg; break;
    case 'a': common.source.is_apart = true; break;
    case 'l': options.plan = optarg; break;
    case 'j': options.callers = (int)parse_number("--callers", optarg, 1, MAX_CALLERS); break;
    case 'u': options.has_untuned = true; break;
    case 'c': options.is_csv = true; break;
    case 'p':
      if (options.peer_count == MAX_PEERS) die("there are more than %d peers", MAX_PEERS);
      options.peers[options.peer_count++] = optarg;
      break;
    case 'h': printf("%s\n%s%s", usage, help, more_options); exit(EXIT_SUCCESS);
    default: break;
    }
  }
  if (optind == argc) add_workload(&options, "product", &common);
  for (int i = optind; i < argc; ++i) add_workload(&options, argv[i], &common);
  return options;
}

void options_refuse_those_of_bench(const struct options *options) {
  if (options->peer_count || options->callers || options->plan || options->has_untuned ||
      options->is_csv)
    die("--peer, --callers, --plan, --untuned and --csv belong to c_acc bench");
}

void options_free(const struct options *options) {
  for (int i = 0; i < options->recording_count; ++i) recording_free(&options->recordings[i]);
  free(options->recordings);
  free(options->sources);
}
