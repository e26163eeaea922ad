/* OpenMP's runtime ends the process if the system denies it a thread, as a limit on processes or on
 * address space can. So the threads are tried out before OpenMP is asked for them. */
#ifndef COMMON_HOST_THREAD_LIMIT_H
#define COMMON_HOST_THREAD_LIMIT_H

#include <stdbool.h>

/* The size of a team, from 1 to `wanted`, that the calling thread can start. This costs time only
 * if the thread wants more than it ever has. */
int thread_limit_allows(int wanted);

/* The team for a loop: OpenMP's usual one as far as it is allowed, or one thread for a short loop.
 */
int thread_limit_team(bool is_long);

#endif
