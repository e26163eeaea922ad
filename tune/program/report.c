#include "report.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { NAME_WIDTH = 20, NUMBER_WIDTH = 10, SECONDS_BETWEEN_PROGRESS = 10 };

/* A name may come from a user's path, so it is made harmless: it must not act as a control code in
 * a terminal or as a formula in a spreadsheet. */
void print_name(FILE *file, const char *name, bool is_csv) {
  const bool is_formula = is_csv && *name && strchr("=+-@", *name);
  const bool is_quoted = is_formula || (is_csv && strpbrk(name, ",;\""));
  if (is_quoted) fputs(is_formula ? "\"'" : "\"", file);
  for (; *name; ++name) {
    if (is_quoted && *name == '"') fputc('"', file);
    fputc(iscntrl((unsigned char)*name) ? '?' : *name, file);
  }
  if (is_quoted) fputc('"', file);
}

static int width_of(const char *heading) { return MAX(NUMBER_WIDTH, (int)strlen(heading) + 2); }

static void print_first_cell(const struct report *report, const char *name) {
  print_name(stdout, name, report->is_csv);
  if (!report->is_csv) printf("%*s", MAX(0, NAME_WIDTH - (int)strlen(name)), "");
}

static void print_cell(const struct report *report, const char *heading, const char *text) {
  if (report->is_csv)
    putchar(',');
  else
    printf("%*s", MAX(1, width_of(heading) - (int)strlen(text)), "");
  print_name(stdout, text, report->is_csv);
}

static void print_number(const struct report *report, const char *heading, double value,
                         int decimals, const char *if_none) {
  char text[32];
  snprintf(text, sizeof text, "%.*f", decimals, value);
  print_cell(report, heading, value > 0 ? text : report->is_csv ? "" : if_none);
}

static bool has_peers(const struct report *report) {
  return report->contender_count > report->first_peer;
}

void report_begin(struct report *report, struct ceilings ceilings) {
  report->start = report->latest_progress = seconds_now();
  if (!report->is_csv) {
    const c_acc_device_info device = selected_device(NULL);
    printf(
        "%s (%s); ceilings: %.0f GFLOP/s, %.0f GB/s\nRates are GFLOP/s; speedup is over the best "
        "peer. Each result was checked.\n\n",
        device.name, device.backend, ceilings.gflops, ceilings.gigabytes_per_second);
  }
  print_first_cell(report, "workload");
  const char *const headings[] = {ours.name, "roof", "%_of_roof"};
  for (size_t i = 0; i < COUNT_OF(headings); ++i) print_cell(report, headings[i], headings[i]);
  for (int i = 1; i < report->contender_count; ++i)
    print_cell(report, report->contenders[i].name, report->contenders[i].name);
  if (has_peers(report)) print_cell(report, "speedup", "speedup");
  if (report->is_csv) print_cell(report, "", "flops/byte");
  putchar('\n');
  fflush(stdout);
}

static bool has_live_progress(void) { return isatty(STDERR_FILENO); }

void report_progress(struct report *report, int done, int total, const char *name) {
  const double now = seconds_now();
  if (!has_live_progress() && now - report->latest_progress < SECONDS_BETWEEN_PROGRESS) return;
  report->latest_progress = now;
  fprintf(stderr, "%s[%d/%d, %.0f s] ", has_live_progress() ? "\r\033[K" : "", done + 1, total,
          now - report->start);
  print_name(stderr, name, false);
  if (!has_live_progress()) fputc('\n', stderr);
}

void report_row(struct report *report, const char *name, const double *gflops,
                double flops_per_byte, double roof) {
  if (has_live_progress()) fputs("\r\033[K", stderr);
  print_first_cell(report, name);
  print_number(report, ours.name, gflops[0], 1, "");
  print_number(report, "roof", roof, 1, "");
  print_number(report, "%_of_roof", 100 * gflops[0] / roof, 1, "");
  double best_peer = 0;
  for (int i = 1; i < report->contender_count; ++i) {
    print_number(report, report->contenders[i].name, gflops[i], 1, "refused");
    if (i >= report->first_peer) best_peer = MAX(best_peer, gflops[i]);
  }
  const double speedup = best_peer > 0 ? gflops[0] / best_peer : 0;
  if (has_peers(report)) print_number(report, "speedup", speedup, 2, "-");
  if (report->is_csv) print_number(report, "", flops_per_byte, 3, "");
  if (speedup > 0) {
    report->log_speedups += log(speedup);
    ++report->speedup_count;
  }
  putchar('\n');
  fflush(stdout);
}

void report_end(const struct report *report) {
  if (!report->is_csv && report->speedup_count > 1)
    printf("\ngeometric mean of %d speedups: %.2f\n", report->speedup_count,
           exp(report->log_speedups / report->speedup_count));
}
