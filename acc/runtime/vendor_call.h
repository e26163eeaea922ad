/* Runs the code that loads a vendor's library, starts its driver or calls its compiler. Such code
 * expects much of its thread, and changes what belongs to the client. */
#ifndef ACC_VENDOR_CALL_H
#define ACC_VENDOR_CALL_H

#include "c_acc.h"

/* In each of these, `work` runs on this thread, with a large stack and the default floating-point
 * environment, and a write that fails raises no signal. Afterwards that environment, the thread's
 * signal mask and alternate stack, and the signal handlers are as they were.
 *
 * This one is for the work that starts a device. It also restores the state of rand. */
c_acc_status vendor_start(c_acc_status (*work)(void *context), void *context);

/* For the work that loads plugins. It restores rand too, and the environment variables. */
c_acc_status vendor_load(c_acc_status (*work)(void *context), void *context);

/* For the work that compiles and loads a kernel. An exit waits for it, and once an exit
 * has begun, this fails on all other threads. */
c_acc_status vendor_compile(c_acc_status (*work)(void *context), void *context);

#endif
