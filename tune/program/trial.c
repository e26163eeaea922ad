/* c_acc trial */
#include "commands.h"
#include "options.h"
#include "tune/base/reader.h"
#include "tune/peers/contender.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SAMPLE_SECONDS 0.0008

static const char usage[] =
    "usage: c_acc trial [OPTIONS] [WORKLOAD...]\n\n"
    "Checks and times plans, for c_acc-tune. Fields are separated by tabs. It begins with a line\n"
    "of \"ready\", language, architecture, name, cpu or gpu, and the number of devices. It then\n"
    "reads lines of a workload's number, from 0, and a plan; \"default\" is c_smm's own choice.\n"
    "An empty line ends a batch, whose plans are compiled in parallel. Each gets a line: \"ok\",\n"
    "the plan in full, its GFLOP/s, and those with --apart; or \"wrong\" or \"refused\",\n"
    "and the reason.";

struct subject {
  struct workload workload;
  struct oracle *oracle;
  struct run *run;
  /* The rounds in one timing, with overlap and without. Each is 0 until it is first needed. */
  int rounds[2];
  char (*right_plans)[C_SMM_MAX_PLAN_BYTES];
  size_t right_count;
};

struct candidate {
  struct subject *subject;
  char asked[C_SMM_MAX_PLAN_BYTES], in_full[C_SMM_MAX_PLAN_BYTES], refusal[256];
};

static const char *plan_of(const struct candidate *candidate) {
  return strcmp(candidate->asked, "default") == 0 ? NULL : candidate->asked;
}

static void parse_line(char *line, struct subject *subjects, int subject_count,
                       struct candidate *candidate) {
  const char *number = strsep(&line, "\t");
  if (!line) die("expected a workload's number, a tab and a plan, but got \"%s\"", number);
  *candidate = (struct candidate){
      .subject = &subjects[parse_number("the workload", number, 0, subject_count - 1)]};
  if (snprintf(candidate->asked, C_SMM_MAX_PLAN_BYTES, "%s", line) >= C_SMM_MAX_PLAN_BYTES)
    die("a plan is longer than %d characters", C_SMM_MAX_PLAN_BYTES - 1);
}

/* Reads all of a batch, however long. A tuner reads no answer until it has written the batch, so
 * answering earlier would leave both waiting on full pipes. */
static int read_batch(struct subject *subjects, int subject_count, struct candidate **batch) {
  char line[2 * C_SMM_MAX_PLAN_BYTES];
  int count = 0;
  while (fgets(line, sizeof line, stdin)) {
    line[strcspn(line, "\r\n")] = '\0';
    if (*line) {
      *batch = with_room(*batch, count, sizeof **batch);
      parse_line(line, subjects, subject_count, &(*batch)[count++]);
    } else if (count) {
      break;
    }
  }
  return count;
}

static void compile(struct candidate *candidate) {
  if (ours_prepare(candidate->subject->run, plan_of(candidate), candidate->in_full) ==
      C_ACC_SUCCESS)
    return;
  const char *message = c_acc_error_message();
  snprintf(candidate->refusal, sizeof candidate->refusal, "%.*s", (int)strcspn(message, "\t\n"),
           message);
}

static bool has_same_kernel(const struct candidate *one, const struct candidate *other) {
  return strcmp(one->asked, other->asked) == 0 &&
         memcmp(one->subject->workload.stacks->tasks, other->subject->workload.stacks->tasks,
                sizeof(struct shape)) == 0;
}

/* A check takes longer than a timing, so each plan is checked only once on a workload. */
static bool is_right(struct subject *subject, const char plan[C_SMM_MAX_PLAN_BYTES]) {
  for (size_t i = 0; i < subject->right_count; ++i)
    if (strcmp(subject->right_plans[i], plan) == 0) return true;
  if (ours.check(subject->run, subject->oracle) != VERDICT_RIGHT) return false;
  subject->right_plans =
      resize(subject->right_plans, subject->right_count + 1, C_SMM_MAX_PLAN_BYTES);
  memcpy(subject->right_plans[subject->right_count++], plan, C_SMM_MAX_PLAN_BYTES);
  return true;
}

/* Returns the better of two samples, since a disturbance can only slow a sample down. */
static double time_briefly(struct subject *subject, bool is_apart) {
  int *const rounds = &subject->rounds[is_apart];
  ours_keep_apart(subject->run, is_apart);
  if (!*rounds) *rounds = rounds_lasting(subject->run, SAMPLE_SECONDS);
  const double first = measure_gflops(subject->run, *rounds),
               second = measure_gflops(subject->run, *rounds);
  ours_keep_apart(subject->run, subject->workload.is_apart);
  return MAX(first, second);
}

static void answer(const struct candidate *candidate) {
  struct subject *subject = candidate->subject;
  ours_use_plan(subject->run, plan_of(candidate));
  if (*candidate->refusal) {
    printf("refused\t%s\n", candidate->refusal);
  } else if (!is_right(subject, candidate->in_full)) {
    puts("wrong\tits result is wrong");
  } else {
    const double gflops = time_briefly(subject, subject->workload.is_apart);
    const bool may_differ = selected_device(NULL).language == C_ACC_LANGUAGE_CUDA;
    printf("ok\t%s\t%.6g\t%.6g\n", candidate->in_full, gflops,
           may_differ ? time_briefly(subject, true) : gflops);
  }
  fflush(stdout);
}

static void say_ready(void) {
  const c_acc_device_info device = selected_device(NULL);
  int count = 0;
  must(c_acc_device_count(&count));
  printf("ready\t%s\t%s\t%s\t%s\t%d\n", language_name(device.language), device.architecture,
         device.name, device.kind == C_ACC_DEVICE_CPU ? "cpu" : "gpu", count);
  fflush(stdout);
}

int trial_command(int argc, char **argv) {
  const struct options options = options_parse(argc, argv, usage, "");
  options_refuse_those_of_bench(&options);
  must(c_smm_init());
  const int count = options.source_count;
  struct subject *subjects = allocate_zeroed((size_t)count, sizeof *subjects);
  /* With only a few workloads, it is faster to run the loops inside each one in parallel. */
#pragma omp parallel for schedule(dynamic) if (count > 3)
  for (int i = 0; i < count; ++i) {
    source_load(&options.sources[i], &subjects[i].workload);
    subjects[i].oracle = oracle_create(&subjects[i].workload);
    subjects[i].run = ours.open(&ours, &subjects[i].workload);
  }
  say_ready();

  struct candidate *batch = NULL;
  for (int size = 0; (size = read_batch(subjects, count, &batch));) {
    /* Consecutive candidates often need the same kernel. Only the first is compiled here, since a
     * second thread would just wait for it. */
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < size; ++i)
      if (i == 0 || !has_same_kernel(&batch[i - 1], &batch[i])) compile(&batch[i]);
    for (int i = 0; i < size; ++i) {
      if (!*batch[i].in_full && !*batch[i].refusal) compile(&batch[i]);
      answer(&batch[i]);
    }
  }

  for (int i = 0; i < count; ++i) {
    ours.close(subjects[i].run);
    oracle_destroy(subjects[i].oracle);
    workload_free(&subjects[i].workload);
    free(subjects[i].right_plans);
  }
  free(batch);
  free(subjects);
  options_free(&options);
  must(c_smm_finalize());
  return EXIT_SUCCESS;
}
