#include "signal_handlers.h"

#include "common/loaded_library.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Places in the loader's list, which is in the order of loading. Only an init changes them. */
static size_t first_of_vendors, end_of_vendors;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int guards;
static struct sigaction clients[NSIG]; /* while there is a guard */

static struct sigaction vendors_division, clients_division; /* the handlers of SIGFPE */
static bool is_lent;

struct search {
  uintptr_t address;
  size_t place;
};

static int pass_unless_it_holds(struct dl_phdr_info *library, size_t size, void *context) {
  (void)size;
  struct search *search = context;
  if (library_holds(library, search->address)) return 1;
  ++search->place;
  return 0;
}

/* That of the library which holds the address, or else the length of the list. */
static size_t place_of(uintptr_t address) {
  struct search search = {address, 0};
  dl_iterate_phdr(pass_unless_it_holds, &search);
  return search.place;
}

size_t libraries_count(void) { return place_of(0); }

void libraries_attribute_to_vendors(size_t count) {
  const size_t now = libraries_count();
  if (now <= count) return;
  if (!end_of_vendors || count < first_of_vendors) first_of_vendors = count;
  end_of_vendors = now;
}

static bool is_vendors(const struct sigaction *action) {
  if (action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN) return false;
  const size_t place = place_of((uintptr_t)action->sa_handler);
  return first_of_vendors <= place && place < end_of_vendors;
}

/* The C library refuses the numbers that it keeps for itself, which then read as SIG_DFL. */
static struct sigaction handler_of(int number) {
  struct sigaction action = {.sa_handler = SIG_DFL};
  sigaction(number, NULL, &action);
  return action;
}

/* NVRTC ignores SIGXFSZ for a while, and puts handlers back by signal(), without their flags. */
static bool is_vendors_change(int number, const struct sigaction *now) {
  const int flags = SA_NODEFER | SA_ONSTACK | SA_RESETHAND | SA_RESTART | SA_SIGINFO;
  const struct sigaction *before = &clients[number];
  if (now->sa_handler == before->sa_handler)
    return ((now->sa_flags ^ before->sa_flags) & flags) ||
           memcmp(&now->sa_mask, &before->sa_mask, (NSIG - 1) / 8) != 0;
  return now->sa_handler == SIG_IGN ? number == SIGXFSZ : is_vendors(now);
}

void signal_handlers_guard(void) {
  pthread_mutex_lock(&lock);
  if (guards++ == 0)
    for (int number = 1; number < NSIG; ++number) clients[number] = handler_of(number);
  pthread_mutex_unlock(&lock);
}

void signal_handlers_restore(void) {
  pthread_mutex_lock(&lock);
  for (int number = 1; number < NSIG; ++number) {
    const struct sigaction now = handler_of(number);
    if (is_vendors_change(number, &now)) {
      sigaction(number, &clients[number], NULL);
      if (number == SIGFPE && !vendors_division.sa_handler && is_vendors(&now))
        vendors_division = now;
    } else if (now.sa_handler != SIG_IGN) {
      clients[number] = now;
    }
  }
  pthread_mutex_unlock(&lock);
}

void signal_handlers_release(void) {
  signal_handlers_restore();
  pthread_mutex_lock(&lock);
  --guards;
  pthread_mutex_unlock(&lock);
}

void signal_handlers_lend(void) {
  is_lent =
      vendors_division.sa_handler && sigaction(SIGFPE, &vendors_division, &clients_division) == 0;
}

void signal_handlers_reclaim(void) {
  if (is_lent && handler_of(SIGFPE).sa_handler == vendors_division.sa_handler)
    sigaction(SIGFPE, &clients_division, NULL);
  is_lent = false;
}
