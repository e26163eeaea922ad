/* OpenMP's runtime ends the process if the system denies it a thread, as a limit on processes or on
 * address space can. So the threads are tried out before OpenMP is asked for them. */
#ifndef COMMON_HOST_THREAD_LIMIT_H
#define COMMON_HOST_THREAD_LIMIT_H

/* The size of a team, from 1 to `wanted`, that the calling thread can start. This costs time only
 * if the thread wants more than it ever has. */
int thread_limit_allows(int wanted);

#endif
