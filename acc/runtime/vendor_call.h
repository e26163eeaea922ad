/* Runs the code that loads a vendor's library, starts its driver or calls its compiler. Such code
 * expects much of its thread, and changes what belongs to the client. */
#ifndef ACC_VENDOR_CALL_H
#define ACC_VENDOR_CALL_H

#include "c_acc.h"

/* `work` runs on this thread, with a large stack and the default floating-point environment, and a
 * write that fails raises no signal. Afterwards that environment, the thread's signal mask and
 * alternate stack, and the signal handlers are as they were. */
c_acc_status vendor_call(c_acc_status (*work)(void *context), void *context);

/* The same for the work that loads plugins. It also restores the environment variables. */
c_acc_status vendor_load(c_acc_status (*work)(void *context), void *context);

/* The same for the work that compiles and loads a kernel. An exit waits for it, and once an exit
 * has begun, this fails on all other threads. */
c_acc_status vendor_compile(c_acc_status (*work)(void *context), void *context);

#endif
