#include "commands.h"
#include "tune/base/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
  const char *name, *summary;
  int (*run)(int argc, char **argv);
} commands[] = {
    {"info", "show the backends, their devices, and why one was passed over", info_command},
    {"multiply", "multiply the matrices in two files", multiply_command},
    {"density", "find a Hamiltonian's density matrix and band energy", density_command},
    {"bench", "check and time stacks, whole products or density matrices", bench_command},
    {"blocks", "check and time transposes and norms, beside a copy", blocks_command},
    {"latency", "time first stacks, submissions and the pool", latency_command},
    {"shapes", "list a trace's shapes, with their flops", shapes_command},
    {"merge", "add the rows of tuning tables to yours", merge_command},
    {"describe", "print the settings and limits that a tuner needs", describe_command},
    {"moves", "propose plans to try, for tuning", moves_command},
    {"trial", "check and time the plans on standard input, for tuning", trial_command},
};

static void print_help(FILE *file) {
  fputs("usage: c_acc COMMAND [--help | ARGUMENTS]\n\n", file);
  for (size_t i = 0; i < COUNT_OF(commands); ++i)
    fprintf(file, "  %-10s%s\n", commands[i].name, commands[i].summary);
  fputs("\nC_ACC_BACKEND and C_ACC_DEVICE choose the device.\n", file);
}

static int run(int argc, char **argv) {
  if (argc < 2) {
    print_help(stderr);
    return EXIT_FAILURE;
  }
  for (size_t i = 0; i < COUNT_OF(commands); ++i)
    if (strcmp(argv[1], commands[i].name) == 0) return commands[i].run(argc - 1, argv + 1);
  if (strcmp(argv[1], "--version") == 0)
    printf("c_acc %d.%d.%d\n", C_ACC_VERSION_MAJOR, C_ACC_VERSION_MINOR, C_ACC_VERSION_PATCH);
  else if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
    print_help(stdout);
  else
    die("there is no command \"%s\"; see c_acc --help", argv[1]);
  return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
  const int status = run(argc, argv);
  if (fflush(stdout) != 0 || ferror(stdout)) die("cannot write to standard output");
  return status;
}
