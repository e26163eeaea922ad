#include "statistics.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { MAX_REASONS = 24 }; /* more than the bindings have */

struct side {
  int64_t products;
  double flops, seconds;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct side served, handed_back;
static double phase_seconds[PHASES];
static int64_t checked, unequal;
static struct {
  const char *text;
  int64_t products;
} reasons[MAX_REASONS];

void statistics_add_served(int64_t flops, const double seconds[PHASES]) {
  pthread_mutex_lock(&lock);
  ++served.products;
  served.flops += (double)flops;
  for (int phase = 0; phase < PHASES; ++phase) {
    served.seconds += seconds[phase];
    phase_seconds[phase] += seconds[phase];
  }
  pthread_mutex_unlock(&lock);
}

void statistics_add_handed_back(const char *reason, int64_t flops, double seconds) {
  pthread_mutex_lock(&lock);
  ++handed_back.products;
  handed_back.flops += (double)flops;
  handed_back.seconds += seconds;
  int at = 0;
  while (at < MAX_REASONS - 1 && reasons[at].text && strcmp(reasons[at].text, reason) != 0) ++at;
  reasons[at].text = reason;
  ++reasons[at].products;
  pthread_mutex_unlock(&lock);
}

void statistics_add_checked(bool is_equal) {
  pthread_mutex_lock(&lock);
  ++checked;
  unequal += !is_equal;
  pthread_mutex_unlock(&lock);
}

static void print_side(const char *library, const char *name, const struct side *side) {
  const double all = served.flops + handed_back.flops;
  fprintf(stderr, "c_acc: %s: %s took %" PRId64 " products, %.0f flops (%.1f%%), %.3f s\n", library,
          name, side->products, side->flops, all > 0 ? 100 * side->flops / all : 0, side->seconds);
}

void statistics_print(const char *library, const char *device) {
  pthread_mutex_lock(&lock);
  print_side(library, "c_bsm", &served);
  if (served.products)
    fprintf(stderr, "c_acc: %s:   %.3f s in, %.3f s to multiply, %.3f s out, on %s\n", library,
            phase_seconds[PHASE_IN], phase_seconds[PHASE_MULTIPLY], phase_seconds[PHASE_OUT],
            device);
  print_side(library, library, &handed_back);
  for (int at = 0; at < MAX_REASONS && reasons[at].text; ++at)
    fprintf(stderr, "c_acc: %s:   %" PRId64 " because %s\n", library, reasons[at].products,
            reasons[at].text);
  if (checked)
    fprintf(stderr, "c_acc: %s: %" PRId64 " products were checked, and %" PRId64 " differ\n",
            library, checked, unequal);
  pthread_mutex_unlock(&lock);
}
