/* Keeps other threads out of the vendor's compiler and driver while the process exits. Their exit
 * handlers destroy what those threads use, which ends in a crash or a hang. */
#ifndef ACC_EXIT_H
#define ACC_EXIT_H

#include "c_acc.h"

#include <stdbool.h>

/* Guards each exit from now on. Once the other threads have stopped, the exit waits for a limited
 * time until `is_quiet` returns true. NULL ends the guard. */
void exit_guard(bool (*is_quiet)(void));

/* Every call starts with this. During an exit, it holds up all threads but the one that exits. */
void exit_admit_call(void);

/* If this thread is exiting, lets the others go on, so that it can join them. */
void exit_release_threads(void);

/* An exit waits for the threads that are between these two calls. Once it has begun, the first one
 * fails on all other threads. */
c_acc_status exit_enter_compiler(void);
void exit_leave_compiler(void);

/* Gets ahead of the handlers that a compiler has registered so far. Any thread may call it while
 * one is in the compiler. Each call takes 32 bytes, until that thread leaves. */
void exit_renew_handler(void);

#endif
