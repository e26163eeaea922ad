/* A tour of the API that checks its results. It is a module, so that a program which does not link
 * the libraries can look at itself before it loads them, and can unload them. */
#ifndef TESTS_GUEST_TOUR_H
#define TESTS_GUEST_TOUR_H

#include <stdio.h>

/* The module exports one of these, named guest_tour. A check that fails aborts. */
struct tour {
  int (*choose_backend)(const char *name); /* as in support.h */
  void (*init)(void);
  void (*finalize)(void);
  /* These three need an init. */
  void (*multiply)(void);  /* one stack, with work for all of OpenMP's threads */
  void (*compile)(void);   /* a kernel that no cache has, if the backend compiles any */
  void (*visit_all)(void); /* writes files in the working directory */
  /* Starts OpenMP's threads, as a client would, and prints its settings. */
  void (*describe_openmp)(FILE *output);
};

#endif
