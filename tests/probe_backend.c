/* probe_backend BACKEND: choose_backend, for the tests that are not written in C. */
#include "support.h"

int main(int argc, char **argv) { return argc == 2 ? choose_backend(argv[1]) : EXIT_FAILURE; }
