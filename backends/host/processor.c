#include "processor.h"

#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>

void processor_identify(char text[PROCESSOR_BYTES]) {
  static const char *const keys[] = {"vendor_id", "cpu family",      "model",    "flags",
                                     "Features",  "CPU implementer", "CPU part", "cpu\t"};
  /* On x86-64, these bits are a summary; elsewhere they are the features that code may use. */
  size_t length = (size_t)snprintf(text, PROCESSOR_BYTES, "%lx %lx\n", getauxval(AT_HWCAP),
                                   getauxval(AT_HWCAP2));
  FILE *file = fopen("/proc/cpuinfo", "re");
  if (!file) return;
  /* The first processor's lines end with an empty one. */
  for (char *line = text + length;
       length < PROCESSOR_BYTES - 1 && fgets(line, (int)(PROCESSOR_BYTES - length), file) &&
       *line != '\n';
       line = text + length)
    for (size_t i = 0; i < sizeof keys / sizeof *keys; ++i)
      if (strncmp(line, keys[i], strlen(keys[i])) == 0) length += strlen(line);
  text[length] = '\0';
  fclose(file);
}
