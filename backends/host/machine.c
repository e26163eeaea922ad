#include "machine.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { LINE_BYTES = 256 };

/* Reads the value of the first line "key : value". Leaves `value` alone if there is none. */
static void read_field(const char *path, const char *key, char value[LINE_BYTES]) {
  FILE *file = fopen(path, "re");
  if (!file) return;
  char line[LINE_BYTES];
  while (fgets(line, sizeof line, file))
    if (strncmp(line, key, strlen(key)) == 0 && sscanf(line, "%*[^:]: %255[^\n]", value) == 1)
      break;
  fclose(file);
}

static uint64_t bytes_of_pages(int name) {
  return (uint64_t)sysconf(name) * (uint64_t)sysconf(_SC_PAGESIZE);
}

static int usable_cores(void) {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

void machine_describe(c_acc_device_info *info) {
  static char name[LINE_BYTES] = "processor";
  static struct utsname system;
  read_field("/proc/cpuinfo", "model name", name);
  uname(&system);
  info->name = name;
  info->architecture = system.machine;
  info->kind = C_ACC_DEVICE_CPU;
  info->language = C_ACC_LANGUAGE_HOST;
  info->memory_bytes = bytes_of_pages(_SC_PHYS_PAGES);
  info->compute_units = usable_cores();
  info->features = C_ACC_FEATURE_DOUBLE | C_ACC_FEATURE_ATOMIC_DOUBLE | C_ACC_FEATURE_POINTERS;
  info->warp_threads = 1;
}

uint64_t machine_available_bytes(void) {
  char kibibytes[LINE_BYTES] = "";
  read_field("/proc/meminfo", "MemAvailable", kibibytes);
  return *kibibytes ? strtoull(kibibytes, NULL, 10) * 1024 : bytes_of_pages(_SC_AVPHYS_PAGES);
}
