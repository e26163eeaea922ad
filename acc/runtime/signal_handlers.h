/* Undoes what a vendor's library does to the client's signal handlers. LLVM, for one, takes 15
 * signals, and then swallows SIGUSR1.
 *
 * Another of the client's threads may install a handler at any moment. So a change is undone only
 * if the new handler is in a library that came with a plugin, or is the old one with other flags.
 */
#ifndef ACC_SIGNAL_HANDLERS_H
#define ACC_SIGNAL_HANDLERS_H

#include <stddef.h>

/* Between these two, the vendor's code may run. Several threads may be there at once. */
void signal_handlers_guard(void);
void signal_handlers_release(void);

/* Undoes the changes so far, as the release does. Some thread must be guarding. */
void signal_handlers_restore(void);

/* Marks the libraries that were loaded since libraries_count returned `count` as the vendors'. */
size_t libraries_count(void);
void libraries_attribute_to_vendors(size_t count);

/* In OpenCL, a division of integers by zero must not end the program. A vendor whose kernels run in
 * this process needs its handler of SIGFPE for that, and has it between these two calls. */
void signal_handlers_lend(void);
void signal_handlers_reclaim(void);

#endif
