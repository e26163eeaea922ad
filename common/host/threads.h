#ifndef COMMON_HOST_THREADS_H
#define COMMON_HOST_THREADS_H

/* How many threads a job of `shares` worthwhile shares should use: all cores, unless the caller is
 * parallel. It is, if OpenMP says so or if another of its threads is inside a job of the same
 * library. */
int threads_enter(double shares);

void threads_leave(void);

#endif
