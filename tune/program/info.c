/* c_acc info */
#include "arguments.h"
#include "commands.h"
#include "tune/base/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: c_acc info\n\nShows the backend in use, then the others, each with its devices.";

struct known_backend {
  char *name, *reason;
  c_acc_backend_state state;
  bool is_installed;
};

static void print_devices(bool is_in_use) {
  static const char *const kinds[] = {"CPU", "GPU", "accelerator"};
  int count = 0, selected = 0;
  must(c_acc_device_count(&count));
  must(c_acc_device_selected(&selected));
  for (int i = 0; i < count; ++i) {
    c_acc_device_info info = {.size = sizeof info};
    must(c_acc_device_query(i, &info));
    printf("  device %d%s: %s\n    %s, %s, %d compute units, %.1f GiB%s%s\n", i,
           is_in_use && i == selected ? " (selected)" : "", info.name, kinds[info.kind],
           info.architecture, info.compute_units, (double)info.memory_bytes / (1 << 30),
           *info.compiler ? ", " : "", info.compiler);
  }
}

/* Copies the core's list of backends, since its strings are valid only until finalize. */
static struct known_backend *list_backends(int *count) {
  must(c_acc_backend_count(count));
  struct known_backend *backends = allocate_zeroed((size_t)*count, sizeof *backends);
  for (int i = 0; i < *count; ++i) {
    c_acc_backend_info info = {.size = sizeof info};
    must(c_acc_backend_query(i, &info));
    backends[i] =
        (struct known_backend){strdup(info.name), strdup(info.reason), info.state, *info.path};
    if (!backends[i].name || !backends[i].reason) die("out of host memory");
  }
  return backends;
}

/* Only one backend is active between an init and its finalize, so each of the others is listed in
 * an init of its own. */
static void print_other(const struct known_backend *backend) {
  if (!backend->is_installed) {
    printf("%s: not installed\n", backend->name);
    return;
  }
  setenv("C_ACC_BACKEND", backend->name, 1);
  const bool is_usable = c_acc_init() == C_ACC_SUCCESS;
  if (backend->state == C_ACC_BACKEND_PASSED_OVER)
    printf("%s: passed over: %s\n", backend->name, backend->reason);
  else if (is_usable)
    printf("%s: usable, with C_ACC_BACKEND=%s\n", backend->name, backend->name);
  else
    printf("%s: unusable: %s\n", backend->name, c_acc_error_message());
  if (!is_usable) return;
  print_devices(false);
  must(c_acc_finalize());
}

int info_command(int argc, char **argv) {
  expect_no_arguments(argc, argv, usage);
  int count = 0;
  must(c_acc_init());
  struct known_backend *backends = list_backends(&count);
  printf("%s: in use\n", selected_device(NULL).backend);
  print_devices(true);
  must(c_acc_finalize());

  unsetenv("C_ACC_DEVICE");
  for (int i = 0; i < count; ++i) {
    if (backends[i].state != C_ACC_BACKEND_ACTIVE) print_other(&backends[i]);
    free(backends[i].name);
    free(backends[i].reason);
  }
  free(backends);
  return EXIT_SUCCESS;
}
