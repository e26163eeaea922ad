#ifndef COMMON_HOST_THREADS_H
#define COMMON_HOST_THREADS_H

/* Begins a job that has enough work for `shares` threads, and returns how many it should use. That
 * is one if the caller is in a parallel region of OpenMP, or if another thread is inside a job of
 * the same library. */
int threads_enter(double shares);

/* Ends the job. */
void threads_leave(void);

#endif
